"""A Gymnasium environment: two jets that are to lower the drag of a cylinder.

    import gymnasium
    import ninefold.gym

    env = gymnasium.make("ninefold/CylinderJets-v0")
    envs = gymnasium.make_vec("ninefold/CylinderJets-v0", num_envs=256)

The flow is the benchmark 2D-2 of Schäfer and Turek (1996), at Re 100. The jets and the reward follow Rabault, Kuchta,
Jensen, Réglade and Cerardi (2019), J. Fluid Mech. 865, 281. This file uses only Ninefold's public API, so copy it to
make an environment of your own.
"""

import math
import numbers
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, TypeAlias

import gymnasium
import numpy as np
from gymnasium.spaces import Box
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

import ninefold

Floats: TypeAlias = NDArray[np.float64]
Flags: TypeAlias = NDArray[np.bool_]
Signals: TypeAlias = NDArray[np.float32]
Info: TypeAlias = dict[str, Any]

DIAMETER = 0.1
RADIUS = DIAMETER / 2
CENTRE = 0.2
"""The cylinder's x, and its y."""
LENGTH = 2.2
HEIGHT = 0.41
CELLS = 20
"""Across the cylinder."""
FEWEST_CELLS = 6

JET_ANGLE = math.radians(10)
"""The arc that each jet covers, about the top and the bottom of the cylinder."""
JET_SHARE = 0.06
"""The most that a jet carries, of the flow that the cylinder blocks."""

ACTION_TIME = 0.028
ACTIONS_A_PERIOD = 12
"""Of the shedding, which takes a time of about 0.33."""
EPISODE_ACTIONS = 400
SETTLING_TIME = 8.0
"""By then the flow sheds evenly."""

LIFT_COST = 0.2
"""It keeps a controller from lowering the drag by blowing one way."""
BLOW_UP_REWARD = -100.0
PRESSURE_BOUND = 100.0
"""Of an observation. The flow's own pressures are a few units."""


def probe_points() -> list[list[float]]:
    """Two rings of 36 round the cylinder, then 10 columns of 8 in its wake."""
    angles = np.radians(np.arange(5, 360, 10))
    rings = [CENTRE + radius * np.array([np.cos(a), np.sin(a)]) for radius in (0.06, 0.075) for a in angles]
    wake = [[x, y] for x in np.linspace(0.3, 0.66, 10) for y in np.linspace(0.095, 0.305, 8)]
    return [[float(x), float(y)] for x, y in [*rings, *wake]]


def jet_velocity(height: float) -> list[str]:
    """A cosine across each jet. With `jet` at 1, the upper one blows its most, and the lower one sucks as much."""

    def flow_below(y: float) -> float:
        return (3 * height - 2 * y) * y**2 / height**2

    blocked = flow_below(CENTRE + RADIUS) - flow_below(CENTRE - RADIUS)
    peak = JET_SHARE * blocked * math.pi / (2 * JET_ANGLE * RADIUS)
    angle = f"atan2(x - {CENTRE}, abs(y - {CENTRE}))"
    profile = f"if(abs({angle}) < {JET_ANGLE / 2}, cos(pi * {angle} / {JET_ANGLE}), 0)"
    outward = f"jet * {peak} * sign(y - {CENTRE}) * {profile}"
    return [f"{outward} * ({axis} - {CENTRE}) / {RADIUS}" for axis in "xy"]


def cylinder_case(cells: int = CELLS) -> ninefold.Case:
    """The channel, whose height is rounded to whole cells unless `cells` is a multiple of 10."""
    if not isinstance(cells, numbers.Integral) or cells < FEWEST_CELLS:
        raise ninefold.InputError(f"`cells` cannot be {cells!r}\nhelp: give a whole number from {FEWEST_CELLS} up")
    spacing = DIAMETER / cells
    height = round(HEIGHT / spacing) * spacing
    inflow = [f"6 * y * ({height} - y) / {height}^2", 0]
    cylinder = {"name": "cylinder", "shape": "circle", "center": [CENTRE, CENTRE], "radius": RADIUS}
    keys = {
        "parameters": {"jet": {"value": 0, "min": -1, "max": 1}},
        "domain": {"size": [LENGTH, height], "spacing": spacing},
        "fluid": {"reynolds": 100},
        "reference": {"length": DIAMETER, "velocity": 1},
        "boundary": {"left": {"type": "inlet", "velocity": inflow}, "right": "outlet", "all": "wall"},
        "initial": {"velocity": inflow},
        "body": [{**cylinder, "surface_velocity": jet_velocity(height)}],
        "probe": [{"name": f"p{index}", "at": point} for index, point in enumerate(probe_points())],
        "run": {"time": SETTLING_TIME},
        # A flow is read this often on its way, and here every action reads it anyway.
        "output": {"series_every": SETTLING_TIME},
    }
    return ninefold.Case(keys, name="cylinder with jets")


@dataclass(frozen=True)
class Shedding:
    """One period of the flow without jets, an action apart."""

    states: list[ninefold.State]
    mean_cd: float


@lru_cache(maxsize=4)
def settled_shedding(case_text: str) -> Shedding:
    """It is kept, so that only a process's first environment waits for it."""
    flow = ninefold.Simulation(ninefold.Case.from_toml(case_text))
    flow.advance(time=SETTLING_TIME)
    states = []
    drags = []
    for _ in range(ACTIONS_A_PERIOD):
        flow.advance(time=ACTION_TIME)
        states.append(flow.save())
        drags.append(flow.bodies()["cylinder"]["cd"])
    return Shedding(states, float(np.mean(drags)))


@dataclass(frozen=True)
class Sight:
    """What is seen of each flow. The coefficients include the thrust of the jets."""

    observations: Signals
    """Those of a flow that has blown up are zero."""
    cd: Floats
    cl: Floats
    diverged: Flags

    def info_of_first(self) -> Info:
        """For a single environment."""
        return {"cd": float(self.cd[0]), "cl": float(self.cl[0])}

    def info_of_all(self) -> Info:
        """For a vector of them. Gymnasium marks which of the environments have each value."""
        return {"cd": self.cd, "cl": self.cl, "_cd": np.ones_like(self.diverged), "_cl": np.ones_like(self.diverged)}


class JetFlows:
    """The flows behind both kinds of environment, with the coefficients of their last period."""

    def __init__(self, count: int, cells: int, solver: Mapping[str, Any] | None) -> None:
        case = cylinder_case(cells).set("solver", solver or {})
        self.shedding = settled_shedding(case.to_toml())
        self.batch = ninefold.Batch(case, count)
        self.recent_cd = np.zeros((count, ACTIONS_A_PERIOD))
        self.recent_cl = np.zeros((count, ACTIONS_A_PERIOD))
        self.action_space = Box(-1, 1, shape=(1,), dtype=np.float32)
        self.observation_space = Box(-PRESSURE_BOUND, PRESSURE_BOUND, shape=(len(probe_points()),), dtype=np.float32)

    def restart(self, flow: int, random: np.random.Generator) -> None:
        """At a random phase of the shedding."""
        self.batch.restore(self.shedding.states[random.integers(ACTIONS_A_PERIOD)], index=flow)
        self.recent_cd[flow] = self.shedding.mean_cd
        self.recent_cl[flow] = 0

    def act(self, actions: ArrayLike) -> None:
        """Move the jets evenly to the actions."""
        self.batch.set(jet=np.ravel(actions).clip(-1, 1), ramp=ACTION_TIME)
        self.batch.advance(time=ACTION_TIME)

    def rewards(self, seen: Sight) -> Floats:
        """For the action after which the flows were `seen`."""
        for recent, now in [(self.recent_cd, seen.cd), (self.recent_cl, seen.cl)]:
            recent[:, :-1] = recent[:, 1:]
            recent[:, -1] = now
        costs = self.recent_cd.sum(axis=1) + LIFT_COST * np.abs(self.recent_cl.sum(axis=1))
        return np.where(seen.diverged, BLOW_UP_REWARD, self.shedding.mean_cd - costs / ACTIONS_A_PERIOD)

    def look(self) -> Sight:
        """At all the flows, as they are now."""
        cylinder = self.batch.bodies()["cylinder"]
        diverged = self.batch.diverged
        observations = self.batch.probe_array("pressure").clip(-PRESSURE_BOUND, PRESSURE_BOUND).astype(np.float32)
        observations[diverged] = 0
        return Sight(observations, cylinder["cd"], cylinder["cl"], diverged)


class CylinderJets(gymnasium.Env[Signals, Signals]):
    """The action, from -1 to 1, is the flow of the jets, and the observation is the pressure at 152 probes.

    The reward is the mean drag coefficient that was saved over the last period, less 0.2 times the size of the mean
    lift coefficient. `info` has `cd` and `cl`. `cells` are those across the cylinder, and `solver` has keys of a case's
    `[solver]`, such as `{"backend": "cpu"}`.
    """

    def __init__(self, cells: int = CELLS, solver: Mapping[str, Any] | None = None, render_mode: None = None) -> None:
        self.render_mode = render_mode
        self.flows = JetFlows(1, cells, solver)
        self.action_space = self.flows.action_space
        self.observation_space = self.flows.observation_space

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Signals, Info]:
        """Start from a shedding flow, with the jets off."""
        super().reset(seed=seed)
        self.flows.restart(0, self.np_random)
        seen = self.flows.look()
        return seen.observations[0], seen.info_of_first()

    def step(self, action: Signals) -> tuple[Signals, float, bool, bool, Info]:
        """It terminates only if the flow blows up."""
        self.flows.act(action)
        seen = self.flows.look()
        reward = float(self.flows.rewards(seen)[0])
        return seen.observations[0], reward, bool(seen.diverged[0]), False, seen.info_of_first()


class CylinderJetsVector(VectorEnv[Signals, Signals, NDArray[Any]]):
    """`num_envs` of `CylinderJets` in one `Batch`. One that has ended starts again in its next step."""

    metadata = {"autoreset_mode": AutoresetMode.NEXT_STEP}  # noqa: RUF012 (Gymnasium declares it so)

    def __init__(
        self,
        num_envs: int = 1,
        max_episode_steps: int = EPISODE_ACTIONS,
        cells: int = CELLS,
        solver: Mapping[str, Any] | None = None,
        render_mode: None = None,
    ) -> None:
        self.num_envs = num_envs
        self.max_episode_steps = max_episode_steps
        self.render_mode = render_mode
        self.flows = JetFlows(num_envs, cells, solver)
        self.single_action_space = self.flows.action_space
        self.single_observation_space = self.flows.observation_space
        self.action_space = batch_space(self.single_action_space, num_envs)
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self._actions_taken = np.zeros(num_envs, dtype=np.int64)
        self._has_ended = np.ones(num_envs, dtype=np.bool_)

    def _restart(self, chosen: Flags) -> None:
        for flow in np.flatnonzero(chosen).tolist():
            self.flows.restart(flow, self.np_random)
        self._actions_taken[chosen] = 0
        self._has_ended[chosen] = False

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Signals, Info]:
        """Start all again, or those that are true in `options["reset_mask"]`."""
        super().reset(seed=seed)
        self._restart((options or {}).get("reset_mask", np.ones(self.num_envs, dtype=np.bool_)))
        seen = self.flows.look()
        return seen.observations, seen.info_of_all()

    def step(self, actions: Signals) -> tuple[Signals, Floats, Flags, Flags, Info]:
        """`actions` has the shape `(num_envs, 1)`."""
        self.flows.act(actions)
        seen = self.flows.look()
        rewards = np.where(self._has_ended, 0.0, self.flows.rewards(seen))
        self._actions_taken += 1
        if self._has_ended.any():
            self._restart(self._has_ended.copy())
            seen = self.flows.look()
        truncated = self._actions_taken >= self.max_episode_steps
        self._has_ended = seen.diverged | truncated
        return seen.observations, rewards, seen.diverged, truncated, seen.info_of_all()


gymnasium.register(
    "ninefold/CylinderJets-v0",
    entry_point="ninefold.gym:CylinderJets",
    vector_entry_point="ninefold.gym:CylinderJetsVector",
    max_episode_steps=EPISODE_ACTIONS,
)
