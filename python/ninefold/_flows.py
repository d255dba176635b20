"""What a `Simulation` and a `Batch` share."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import _ninefold
from ._arguments import MAX_STEPS, Floats, cell_arrays, finite_array, real_number, refusal, whole_number
from ._case import Case, native_case
from ._errors import warn
from ._fields import Fields
from ._progress import progress_bar


def _velocity_arrays(velocity: Any, count: int | None) -> list[list[Floats]]:
    """The arrays of ux, and those of uy."""
    if velocity is None:
        return [[], []]
    try:
        ux, uy = velocity
    except (TypeError, ValueError):
        raise refusal("`velocity` is not a pair", "give (ux, uy), with two arrays indexed [y, x]") from None
    return [cell_arrays("ux", ux, count), cell_arrays("uy", uy, count)]


def _centres(count: int, start: float, dx: float) -> Floats:
    return start + (np.arange(count, dtype=np.float64) + 0.5) * dx


def _block_fields(block: "_ninefold.BlockArrays") -> Fields:
    ny, nx = block["arrays"]["solid"].shape
    x = _centres(nx, block["origin"][0], block["dx"])
    y = _centres(ny, block["origin"][1], block["dx"])
    return Fields(**block["arrays"], x=x, y=y, level=block["level"], _backdrops=[])


class Flows:
    """Flows of one case on one device. `count` is None for a lone one."""

    def __init__(
        self, case: Case, count: int | None, solid: ArrayLike | None, velocity: Any, pressure: ArrayLike | None
    ) -> None:
        ux, uy = _velocity_arrays(velocity, count)
        arrays: _ninefold.GivenArrays = {
            "solid": [] if solid is None else [mask != 0 for mask in cell_arrays("solid", solid, count)],
            "ux": ux,
            "uy": uy,
            "pressure": [] if pressure is None else cell_arrays("pressure", pressure, count),
        }
        self._count = count or 1
        self._native = _ninefold.Flows(native_case(case), self._count, arrays)
        self._name = case.name
        self._first_layout = self._native.layout()
        self._first_names = {kind: self._native.names(kind) for kind in ("bodies", "probes", "sides")}
        self._has_been_viewed = False
        self._warned: set[str] = set()
        self._warn(calls_below_user=2)

    @property
    def _layout(self) -> "_ninefold.Layout":
        # Only a view can change it, or the names.
        return self._native.layout() if self._has_been_viewed else self._first_layout

    def _names(self, kind: str) -> "_ninefold.PlaceNames":
        return self._native.names(kind) if self._has_been_viewed else self._first_names[kind]

    def _named_values(self, kind: str) -> tuple["_ninefold.PlaceNames", Floats]:
        """The values are indexed `[flow, place, quantity]`."""
        while True:
            names = self._names(kind)
            values = self._native.values(kind)
            if names == self._names(kind):
                return names, values

    @property
    def dt(self) -> float:
        """The time step."""
        return self._layout["dt"]

    @property
    def shape(self) -> tuple[int, int]:
        """That of an array over the cells: (ny, nx)."""
        nx, ny = self._layout["cells"]
        return ny, nx

    @property
    def x(self) -> Floats:
        """The centres of the columns."""
        return self._centres(axis=0)

    @property
    def y(self) -> Floats:
        """The centres of the rows."""
        return self._centres(axis=1)

    def _centres(self, axis: int) -> Floats:
        return _centres(self._layout["cells"][axis], self._layout["origin"][axis], self._layout["dx"])

    @property
    def warnings(self) -> list[str]:
        """Why the results may be wrong. Each is also given once as a `FlowWarning`."""
        return self._native.warnings()

    def _warn(self, calls_below_user: int) -> None:
        new = [text for text in self.warnings if text not in self._warned]
        self._warned.update(new)
        warn(new, calls_below_user=calls_below_user + 1)

    def _count_steps(self, steps: int | None, time: float | None) -> int:
        if (steps is None) == (time is None):
            raise refusal("advance needs one of `steps` and `time`", "write advance(1000) or advance(time=0.5)")
        if steps is not None:
            return whole_number("steps", steps, 0, MAX_STEPS)
        duration = real_number("time", time)
        if not 0 <= duration <= MAX_STEPS * self.dt:
            raise refusal(f"a flow cannot advance by a time of {duration:g}", "give 0 or more, in the case's units")
        # A loop that waits for a time must get there.
        return max(round(duration / self.dt), int(duration > 0))

    def _turns(self, steps: int, *, progress: bool) -> Iterator[None]:
        """Take `steps`, and pause after each moment of work. Python hears a Ctrl-C there."""
        with progress_bar(is_shown=progress) as show:
            taken = 0
            while True:
                taken += self._native.advance(steps - taken)
                if show is not None:
                    show(taken, steps, "")
                yield
                if taken == steps:
                    return

    def _set(self, values: Mapping[str, ArrayLike], ramp: float) -> None:
        of_flows = []
        for name, value in values.items():
            array = finite_array(name, value)
            if array.shape not in {(), (self._count,)}:
                for_each = f", or an array of the shape ({self._count},)" if self._count > 1 else ""
                raise refusal(f"`{name}` has the shape {array.shape}", f"give one number{for_each}")
            of_flows.append((name, array.tolist() if array.ndim else [array.item()] * self._count))
        self._native.set(of_flows, real_number("ramp", ramp))

    def _probe_array(self, quantity: str) -> Floats:
        names, values = self._named_values("probes")
        known = names["quantities"]
        if quantity not in known:
            raise refusal(f"a probe has no {quantity!r}", f"the choices are: {', '.join(known)}")
        return values[:, :, known.index(quantity)]

    def _fields_of(self, flow: int) -> Fields:
        whole = self._native.fields(flow)
        blocks = tuple(_block_fields(block) for block in whole["blocks"])
        return Fields(**whole["arrays"], x=self.x, y=self.y, blocks=blocks, _backdrops=[self._native.backdrop(flow)])

    def __reduce__(self) -> str:
        raise TypeError("a running flow cannot be copied or pickled, but its Case and its saved State can")


def require_state(state: object) -> _ninefold.State:
    """Refuse anything but what `save` gives."""
    if not isinstance(state, _ninefold.State):
        raise refusal(f"a saved state is needed, and not a {type(state).__name__}", "give what save() has returned")
    return state
