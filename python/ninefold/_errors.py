"""What can go wrong."""

import warnings
from collections.abc import Iterable, Sequence


class InputError(ValueError):
    """The case, an array or an argument is wrong. The message names the cause and the fix."""

    def __init__(self, message: str, key: str | None = None) -> None:
        super().__init__(message)
        self.key = key
        """The dotted key that is at fault, such as `body.0.radius`, if there is one."""


class MachineError(RuntimeError):
    """The machine failed: its disk, its memory or its GPU."""


class Diverged(RuntimeError):
    """The flow blew up. The message says when and where, and what may cure it."""

    def __init__(self, message: str, steps: Sequence[int] = (), at: Sequence[float] = ()) -> None:
        super().__init__(message)
        self.steps = tuple(steps)
        """The last step that was seen healthy, and the first that was not."""
        self.at = tuple(at)
        """The x and y near which it began."""


class FlowWarning(UserWarning):
    """A result may be wrong, or may not be what was meant. The message gives the measured figure and a fix."""


def warn(texts: Iterable[str], *, calls_below_user: int) -> None:
    """Warn as if from the user's own line."""
    for text in texts:
        warnings.warn(text, FlowWarning, stacklevel=calls_below_user + 2)
