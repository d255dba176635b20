"""Times the Python API: `advance` against a whole run, and the environment's actions. Each checks its result."""

import argparse
import statistics
import tempfile
import time
import warnings
from pathlib import Path

import gymnasium
import numpy as np

import ninefold
import ninefold.gym

BLOCK = 1000
REPEATS = 3
TIMED_SECONDS = 2
ENVIRONMENT = "ninefold/CylinderJets-v0"


def whole_run(case: ninefold.Case, steps: int) -> ninefold.Document:
    """With the series as its only output."""
    quiet = case.copy().set("run", {"steps": steps})
    quiet.set("output", {"fields": False, "image": [], "checkpoint": False, "report": False})
    with tempfile.TemporaryDirectory() as folder:
        return ninefold.run(quiet, folder)


def time_advance(case: ninefold.Case) -> None:
    trial = whole_run(case, 10 * BLOCK)
    blocks = max(1, round(10 * TIMED_SECONDS / trial["stepping_seconds"]))
    case.set("run", {"steps": blocks * BLOCK})
    shares = []
    for _ in range(REPEATS):
        summary = whole_run(case, blocks * BLOCK)
        flow = ninefold.Simulation(case)
        start = time.perf_counter()
        for _ in range(blocks):
            flow.advance(BLOCK)
        shares.append(summary["stepping_seconds"] / (time.perf_counter() - start))
        np.testing.assert_allclose(flow.fields().ux.mean(), summary["mean_velocity"][0], rtol=1e-4, atol=1e-6)
    speed = f"{statistics.median(shares):.1%} of a run's {summary['mlups']:.0f} MLUPS"
    print(f"{case.name}, {flow.shape[1]} x {flow.shape[0]}: advance({BLOCK}) has {speed}")


def time_actions(count: int) -> None:
    """Whole episodes of random actions, each with its reset."""
    env = gymnasium.make(ENVIRONMENT) if count == 1 else gymnasium.make_vec(ENVIRONMENT, num_envs=count)
    env.action_space.seed(0)
    rates = []
    for seed in range(REPEATS):
        start = time.perf_counter()
        env.reset(seed=seed)
        drags = [env.step(env.action_space.sample())[4]["cd"] for _ in range(ninefold.gym.EPISODE_ACTIONS)]
        rates.append(np.size(drags) / (time.perf_counter() - start))
        assert 3 < np.mean(drags) < 4, f"the mean drag coefficient is {np.mean(drags)}"
    print(f"{count} environment(s): {statistics.median(rates):.0f} actions a second")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", type=Path, help="case files to time `advance` on")
    parser.add_argument("--envs", nargs="*", type=int, default=[], help="numbers of environments to time")
    options = parser.parse_args()
    # Runs this short have not settled.
    warnings.simplefilter("ignore", ninefold.FlowWarning)
    for path in options.cases:
        time_advance(ninefold.Case.load(path))
    for count in options.envs:
        time_actions(count)


if __name__ == "__main__":
    main()
