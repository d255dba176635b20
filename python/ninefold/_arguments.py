"""Checks the numbers and arrays that come from the user."""

import math
import numbers
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._errors import InputError

Floats: TypeAlias = NDArray[np.float64]
Flags: TypeAlias = NDArray[np.bool_]

MAX_STEPS = 1 << 50
"""That of a case's `run.steps`."""


def refusal(cause: str, fix: str) -> InputError:
    """An error in the form that the library's own have."""
    return InputError(f"{cause}\nhelp: {fix}")


def finite_array(name: str, values: ArrayLike) -> Floats:
    """`values`, of any real type and any order in memory, as f64."""
    if np.ma.is_masked(values):
        raise refusal(f"`{name}` has masked values", "fill them, as with .filled(0)")
    try:
        array = np.asarray(values)
    except ValueError as error:
        raise refusal(f"`{name}` is not an array: {error}", "give rows of one length") from None
    if array.dtype.kind not in "biuf":
        raise refusal(f"`{name}` holds {array.dtype}, and not real numbers", "give booleans, integers or floats")
    floats = np.require(array, np.float64, ["C", "A"])
    is_finite = np.isfinite(floats)
    if not is_finite.all():
        first = np.argwhere(~is_finite)[0].tolist()
        place = f" at {first}" if first else ""
        raise refusal(f"`{name}` is not finite (NaN or infinite){place}", "give a number there")
    return floats


def cell_arrays(name: str, values: ArrayLike, count: int | None) -> list[Floats]:
    """One array over the cells or, in a batch of `count`, perhaps one for each flow."""
    array = finite_array(name, values)
    if array.ndim == 2:
        return [array]
    if array.ndim == 3 and len(array) == count:
        return list(array)
    for_each = "" if count is None else f", or ({count}, ny, nx) for one to each flow"
    raise refusal(f"`{name}` has the shape {array.shape}", f"give an array of the shape (ny, nx){for_each}")


def real_number(name: str, value: Any) -> float:
    """Any one real number, NumPy's too."""
    if isinstance(value, float) and math.isfinite(value):
        return float(value)
    array = finite_array(name, value)
    if array.size != 1:
        raise refusal(f"`{name}` has the shape {array.shape}", "give one number")
    return float(array.item())


def whole_number(name: str, value: Any, lowest: int, highest: int) -> int:
    """A whole number within bounds, which may be written as a float such as 1e4."""
    is_number = isinstance(value, numbers.Real) and not isinstance(value, bool)
    if is_number and lowest <= value <= highest and value == math.floor(value):
        return int(value)
    raise refusal(f"`{name}` cannot be {value!r}", f"give a whole number from {lowest} to {highest}")
