"""Finds a feedback law that lowers the drag in `ninefold/CylinderJets-v0`, and checks it on a finer grid.

The law is linear in two modes of the pressure. An evolution strategy searches for its gains, with one candidate in
each of many environments. It needs `ninefold[gym]`, and a GPU for the default sizes.
"""

import argparse
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import gymnasium
import numpy as np
from gymnasium.vector import VectorEnv
from numpy.typing import NDArray

from ninefold.gym import ACTIONS_A_PERIOD, CENTRE, probe_points

Floats = NDArray[np.float64]

MODES = 2
"""Of the pressure, which the law sees. The first two tell the phase of the shedding and its strength."""
ELITE_SHARE = 0.1
"""Of the candidates: those that the next generation is drawn around."""
MEMORY = 0.4
"""The share of its spread that a generation keeps from the one before, so that the search does not narrow too soon."""
FIRST_SPREAD = 0.3
LIFT_COST = 0.2
ROUGHNESS_COST = 0.5
"""Of the mean square change between actions. A law that chatters would ring the channel, and suit only one grid."""


@dataclass(frozen=True)
class Episode:
    """Each array is indexed by the action, and then by the environment."""

    observations: Floats
    actions: Floats
    cd: Floats
    cl: Floats


def make_envs(count: int, cells: int) -> VectorEnv:
    """Their episodes last for as long as they are stepped."""
    return gymnasium.make_vec("ninefold/CylinderJets-v0", num_envs=count, cells=cells, max_episode_steps=10**9)


def play(envs: VectorEnv, law: Callable[[Floats], Floats], periods: int, seed: int) -> Episode:
    """One episode of all environments."""
    observation, _ = envs.reset(seed=seed)
    rows = []
    for _ in range(periods * ACTIONS_A_PERIOD):
        action = np.clip(law(observation), -1, 1)
        observation, _, _, _, info = envs.step(action[:, None])
        rows.append((observation, action, info["cd"], info["cl"]))
    return Episode(*(np.array(column) for column in zip(*rows, strict=True)))


def odd_modes(observations: Floats) -> Floats:
    """The strongest patterns in which the pressure differs from its mirror image, each scaled to a spread of 1.

    The jets push up or down, so those are what they can answer. The mean flow changes as the drag falls, but it is
    nearly its own mirror image, and so does not disturb them.
    """
    points = np.array(probe_points())
    mirrored = points * [1, -1] + [0, 2 * CENTRE]
    twins = np.linalg.norm(points[:, None] - mirrored[None], axis=2).argmin(axis=1)
    samples = observations.reshape(-1, len(points)).astype(np.float64)
    odd = (samples - samples[:, twins]) / 2
    variances, modes = np.linalg.eigh(odd.T @ odd / len(odd))
    return modes[:, -MODES:] / np.sqrt(variances[-MODES:])


def linear_law(modes: Floats, gains: Floats) -> Callable[[Floats], Floats]:
    """`gains` has a row for each environment: one gain for each mode, and an offset."""
    return lambda observation: np.sum(observation @ modes * gains[:, :-1], axis=1) + gains[:, -1]


def costs(episode: Episode) -> Floats:
    """Of each environment, over the later half of the episode. One that blew up costs the most."""
    late = slice(len(episode.cd) // 2, None)
    roughness = np.mean(np.diff(episode.actions[late], axis=0) ** 2, axis=0)
    lift = np.abs(episode.cl[late].mean(axis=0))
    return np.nan_to_num(episode.cd[late].mean(axis=0) + LIFT_COST * lift + ROUGHNESS_COST * roughness, nan=np.inf)


def search(envs: VectorEnv, modes: Floats, periods: int, deadline: float, random: np.random.Generator) -> Floats:
    """The cross-entropy method. It starts no generation that would end after the deadline, except the first."""
    mean = np.zeros(MODES + 1)
    covariance = FIRST_SPREAD**2 * np.eye(MODES + 1)
    while True:
        began = time.monotonic()
        gains = random.multivariate_normal(mean, covariance, size=envs.num_envs)
        cost = costs(play(envs, linear_law(modes, gains), periods, seed=int(random.integers(2**31))))
        elite = gains[np.argsort(cost)[: max(2, int(ELITE_SHARE * len(cost)))]]
        # Measured from the old mean, the spread stays wide along the way that the search is moving.
        steps = elite - mean
        covariance = MEMORY * covariance + (1 - MEMORY) * steps.T @ steps / len(elite)
        mean = elite.mean(axis=0)
        print(f"cost: least {cost.min():.4f}, median {np.median(cost):.4f}", flush=True)
        if 2 * time.monotonic() - began > deadline:
            return mean


def check(modes: Floats, gains: Floats, cells: int, periods: int) -> None:
    """Compare the law with no jets, over `periods` that follow twice as many to settle in."""
    law = linear_law(modes, np.stack([gains, np.zeros_like(gains)]))
    episode = play(make_envs(2, cells), law, 3 * periods, seed=0)
    settled = slice(-periods * ACTIONS_A_PERIOD, None)
    with_jets, without = episode.cd[settled].mean(axis=0)
    print(
        f"{cells} cells: mean cd {with_jets:.4f} against {without:.4f}, {1 - with_jets / without:.1%} less;"
        f" mean cl {episode.cl[settled, 0].mean():+.3f}; jets up to {np.abs(episode.actions[settled, 0]).max():.2f}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=60, help="the time for the search, with its set-up")
    parser.add_argument("--envs", type=int, default=256, help="the candidates in a generation")
    parser.add_argument("--cells", type=int, default=20, help="across the cylinder")
    parser.add_argument("--periods", type=int, default=20, help="of shedding, in an episode and in the check")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--output", type=Path, default=Path("controller.npz"))
    options = parser.parse_args()

    began = time.monotonic()
    random = np.random.default_rng(options.seed)
    envs = make_envs(options.envs, options.cells)
    without_jets = play(envs, lambda _: np.zeros(options.envs), periods=1, seed=0)
    modes = odd_modes(without_jets.observations)
    gains = search(envs, modes, options.periods, began + options.seconds, random)

    np.savez(options.output, weights=modes @ gains[:-1], offset=gains[-1])
    print(f"found in {time.monotonic() - began:.0f} s: action = observation @ weights + offset, in {options.output}")
    for cells in (options.cells, 2 * options.cells):
        check(modes, gains, cells, options.periods)


if __name__ == "__main__":
    main()
