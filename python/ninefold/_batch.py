"""Many flows of one case."""

from collections.abc import Sequence
from typing import overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._arguments import Flags, Floats, refusal, whole_number
from ._case import Case
from ._fields import Fields, stacked
from ._flows import Flows, require_state
from ._ninefold import State

MAX_FLOWS = 1 << 16
"""The library's own limit."""


class Batch(Flows):
    """`count` flows of one case, stepped together on one GPU or across the CPU's threads.

    It has the methods of a `Simulation`, and its values and results have a first axis for the flow. Each flow has its
    own parameters and its own time. `solid`, `velocity` and `pressure` may have that first axis too.

    An `index` is a number, a list of numbers, or a bool for each flow.
    """

    def __init__(
        self,
        case: Case,
        count: int,
        *,
        solid: ArrayLike | None = None,
        velocity: Sequence[ArrayLike] | Floats | None = None,
        pressure: ArrayLike | None = None,
    ) -> None:
        super().__init__(case, whole_number("count", count, 1, MAX_FLOWS), solid, velocity, pressure)

    def __len__(self) -> int:
        return self._count

    @property
    def step(self) -> NDArray[np.int64]:
        """The step of each flow."""
        return np.array(self._native.steps(), dtype=np.int64)

    @property
    def time(self) -> Floats:
        """The time of each flow, in the case's units."""
        return np.array(self._native.times())

    @property
    def parameters(self) -> dict[str, Floats]:
        """The present values of each parameter, and of `viscosity`."""
        return {name: np.array(values) for name, values in self._native.parameters()}

    @property
    def diverged(self) -> Flags:
        """Whether each flow has blown up. Its results are then NaN, until it is restored or reset."""
        return self._native.diverged()

    def divergence(self, index: int) -> str | None:
        """When and where one flow blew up, if it has."""
        found = self._native.divergence(self._one(index))
        return None if found is None else found["message"]

    def advance(self, steps: int | None = None, *, time: float | None = None, progress: bool = False) -> None:
        """Take `steps` more steps, or as many as come nearest to `time`. A flow that blows up leaves the rest alone."""
        for _ in self._turns(self._count_steps(steps, time), progress=progress):
            pass
        self._warn(calls_below_user=1)

    def set(self, /, *, ramp: float = 0.0, **values: ArrayLike) -> None:
        """Change parameters, or the `viscosity`, to one number for all flows or to an array with one for each."""
        self._set(values, ramp)

    def fields(self, index: int | None = None) -> Fields:
        """The fields now, of all flows or of one."""
        if index is not None:
            return self._fields_of(self._one(index))
        return stacked((self._fields_of(flow) for flow in range(self._count)), self._count)

    def bodies(self) -> dict[str, dict[str, Floats]]:
        """`fx`, `fy`, `torque`, `cd` and `cl` of each body now, its motion, and what it exchanges of a scalar."""
        return self._places("bodies")

    def probes(self) -> dict[str, dict[str, Floats]]:
        """`ux`, `uy`, `pressure` and any `scalar` or `viscosity` at each probe now."""
        return self._places("probes")

    def sides(self) -> dict[str, dict[str, Floats]]:
        """`flow_rate` into the domain, and the mean `pressure`, of each open side now.

        With a scalar, walls are listed too, and a quantity that a side does not have is NaN.
        """
        return self._places("sides")

    def probe_array(self, quantity: str) -> Floats:
        """One quantity, such as `ux`, at all the probes, indexed `[flow, probe]` in the case's order."""
        return self._probe_array(quantity)

    def _places(self, kind: str) -> dict[str, dict[str, Floats]]:
        names, table = self._named_values(kind)
        by_place = zip(names["places"], table.transpose(1, 2, 0), strict=True)
        return {place: dict(zip(names["quantities"], values, strict=True)) for place, values in by_place}

    @overload
    def save(self) -> list[State]: ...
    @overload
    def save(self, index: int) -> State: ...
    def save(self, index: int | None = None) -> State | list[State]:
        """A copy of each flow as it is now, or of one."""
        if index is not None:
            return self._native.save(self._one(index))
        return [self._native.save(flow) for flow in range(self._count)]

    def restore(self, state: State | Sequence[State], index: ArrayLike | None = None) -> None:
        """Put all flows, or those at `index`, into one state, or each into its own of a list with one for every flow.

        A state may come from any `Simulation` or `Batch` of this case. If one does not fit, no flow changes.
        """
        states = list(state) if isinstance(state, list | tuple) else [require_state(state)] * self._count
        if len(states) != self._count:
            raise refusal(
                f"there are {len(states)} states for {self._count} flows", "give one state, or one for every flow"
            )
        flows = self._chosen(index)
        for flow in flows:
            self._native.require_fit(flow, require_state(states[flow]))
        for flow in flows:
            self._native.restore(flow, states[flow])

    def reset(self, index: ArrayLike | None = None) -> None:
        """Take all flows, or those at `index`, back to step 0 and to the case's own parameters."""
        for flow in self._chosen(index):
            self._native.reset(flow)

    def _one(self, index: int) -> int:
        return whole_number("index", index, -self._count, self._count - 1) % self._count

    def _chosen(self, index: ArrayLike | None) -> list[int]:
        if index is None:
            return list(range(self._count))
        array = np.asarray(index)
        if array.dtype != np.bool_:
            return [self._one(each) for each in array.ravel().tolist()]
        if array.shape != (self._count,):
            raise refusal(f"`index` has bools of the shape {array.shape}", f"give one for each of {self._count} flows")
        return np.flatnonzero(array).tolist()

    def __repr__(self) -> str:
        ny, nx = self.shape
        return f"<ninefold.Batch of {self._count} flows of {self._name!r}, {nx} x {ny} cells>"
