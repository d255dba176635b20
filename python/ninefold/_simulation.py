"""One flow under a script's control."""

from collections.abc import Sequence

from numpy.typing import ArrayLike

from ._arguments import Floats, whole_number
from ._case import Case
from ._errors import Diverged
from ._fields import Fields
from ._flows import Flows, require_state
from ._ninefold import State
from ._view import View


class Simulation(Flows):
    """A flow that your code steps, steers and reads. It writes no files, and runs on the back end that the case names.

    Arrays are indexed `[y, x]` with row 0 at the lowest y, and may have any real type:

    - `solid` adds a body named `"solid"`, of the cells that are not zero.
    - `velocity`, a pair `(ux, uy)`, and `pressure` take the place of the case's initial ones.
    """

    def __init__(
        self,
        case: Case,
        *,
        solid: ArrayLike | None = None,
        velocity: Sequence[ArrayLike] | Floats | None = None,
        pressure: ArrayLike | None = None,
    ) -> None:
        super().__init__(case, None, solid, velocity, pressure)
        self._view: View | None = None

    @property
    def step(self) -> int:
        """The number of steps taken."""
        return self._native.steps()[0]

    @property
    def time(self) -> float:
        """The time reached, in the case's units."""
        return self._native.times()[0]

    @property
    def parameters(self) -> dict[str, float]:
        """The present value of each parameter, and of `viscosity`."""
        return {name: values[0] for name, values in self._native.parameters()}

    def advance(self, steps: int | None = None, *, time: float | None = None, progress: bool = False) -> None:
        """Take `steps` more steps, or as many as come nearest to `time`, whatever the case's own end is.

        Raises `Diverged` if the flow blows up, and again until `restore` or `reset`. After a Ctrl-C the flow is whole,
        at the step that it had reached.
        """
        for _ in self._turns(self._count_steps(steps, time), progress=progress):
            divergence = self._native.divergence(0)
            if divergence is not None:
                raise Diverged(**divergence)
        self._warn(calls_below_user=1)

    def set(self, /, *, ramp: float = 0.0, **values: float) -> None:
        """Change parameters, or the `viscosity`: from the next step on, or along a line that takes the time `ramp`."""
        self._set(values, ramp)

    def fields(self) -> Fields:
        """Velocity and pressure now, and the scalar and the viscosity where the case has them."""
        return self._fields_of(0)

    def bodies(self) -> dict[str, dict[str, float]]:
        """`fx`, `fy`, `torque`, `cd` and `cl` of each body now, its motion, and what it exchanges of a scalar."""
        return self._places("bodies")

    def probes(self) -> dict[str, dict[str, float]]:
        """`ux`, `uy`, `pressure` and any `scalar` or `viscosity` at each probe now."""
        return self._places("probes")

    def sides(self) -> dict[str, dict[str, float]]:
        """`flow_rate` into the domain, and the mean `pressure`, of each open side now.

        With a scalar, walls are listed too, and a quantity that a side does not have is NaN.
        """
        return self._places("sides")

    def probe_array(self, quantity: str) -> Floats:
        """One quantity, such as `ux`, at all the probes, in the case's order."""
        values: Floats = self._probe_array(quantity)[0]
        return values

    def _places(self, kind: str) -> dict[str, dict[str, float]]:
        names, table = self._named_values(kind)
        rows = zip(names["places"], table[0].tolist(), strict=True)
        return {place: dict(zip(names["quantities"], row, strict=True)) for place, row in rows}

    def save(self) -> State:
        """A copy of the flow as it is now, with its time, its parameters and their ramps."""
        return self._native.save(0)

    def restore(self, state: State) -> None:
        """Go back to a state of this case. The same calls then give the same flow as before, bit for bit."""
        self._native.restore(0, require_state(state))

    def reset(self) -> None:
        """Go back to step 0, and to the case's own parameters."""
        self._native.reset(0)

    def view(self, *, paused: bool = False, port: int | None = None, height: int = 720) -> View:
        """Show this very flow in the live view: in a notebook's cell, or in a browser at the view's `url`.

        While a page is open, it steps the flow and may change it. With `paused`, the page starts paused, and shows the
        steps that your code takes. `height` is that of the cell, in pixels. An earlier view of this flow is closed.
        """
        number = None if port is None else whole_number("port", port, 0, 65535)
        pixels = whole_number("height", height, 1, 100_000)
        if self._view is not None:
            self._view.close()
        self._has_been_viewed = True
        self._view = View(self._native.view(number, bool(paused)), pixels)
        return self._view

    def __repr__(self) -> str:
        ny, nx = self.shape
        return f"<ninefold.Simulation of {self._name!r}, {nx} x {ny} cells, at step {self.step}>"
