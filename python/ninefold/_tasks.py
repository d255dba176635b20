"""The calls that run flows to their ends."""

import json
import os
from collections.abc import Sequence

from numpy.typing import ArrayLike

from . import _ninefold
from ._arguments import Flags, cell_arrays, finite_array, real_number, refusal
from ._case import Case, native_case
from ._errors import warn
from ._progress import progress_bar
from ._results import Document


def _document(text: str) -> Document:
    document = Document(json.loads(text))
    divergence = document.get("divergence")
    warn(document.get("warnings", []) + ([divergence["message"]] if divergence else []), calls_below_user=2)
    return document


def run(
    case: Case, folder: str | os.PathLike[str], *, force: bool = False, resume: bool = False, progress: bool = False
) -> Document:
    """Run a case to its end, write the folder that `lbm run` does, and return its summary.

    `force` replaces a run that the folder holds, and `resume` continues it. A flow that blows up is no error, but has
    the `status` `"diverged"`. A Ctrl-C leaves a checkpoint to resume from.
    """
    if force and resume:
        raise refusal("`force` and `resume` exclude each other", "give one of them")
    with progress_bar(is_shown=progress) as show:
        text = _ninefold.run(native_case(case), os.fspath(folder), bool(force), bool(resume), show)
    return _document(text)


def converge(case: Case, *, refine: Sequence[float] | None = None, progress: bool = False) -> Document:
    """Repeat a case on finer grids, as `lbm converge` does, and return an error bar for each result.

    `refine` gives the cells along a side, relative to the case's own: at least three factors, from 1 upwards.
    """
    factors = None if refine is None else finite_array("refine", refine).ravel().tolist()
    with progress_bar(is_shown=progress) as show:
        text = _ninefold.converge(native_case(case), factors, show)
    return _document(text)


def permeability(
    image: str | os.PathLike[str] | ArrayLike,
    *,
    solid: str = "dark",
    direction: str = "x",
    pixel_size: float = 1.0,
    periodic: bool = False,
    tau: float | None = None,
    backend: str | None = None,
    device: str | int | None = None,
    precision: str | None = None,
    threads: int | None = None,
    progress: bool = False,
) -> Document:
    """The porosity, permeability and tortuosity of a porous sample, with the options of `lbm permeability`.

    `image` is the path of a picture, whose `"dark"` or `"light"` pixels are `solid`; or an array indexed `[y, x]`,
    which is solid where it is not zero. The permeability is in the square of the unit of `pixel_size`.
    """
    pores: str | Flags
    if isinstance(image, str | os.PathLike):
        pores = os.fspath(image)
    elif solid != "dark":
        raise refusal("`solid` is for a picture, and an array is solid where it is not zero", "invert the array")
    else:
        pores = cell_arrays("image", image, None)[0] != 0
    machine = {"backend": backend, "device": device, "precision": precision, "threads": threads}
    options = {
        "solid": solid,
        "direction": direction,
        "pixel_size": real_number("pixel_size", pixel_size),
        "periodic": bool(periodic),
        "tau": None if tau is None else real_number("tau", tau),
        **{name: None if value is None else str(value) for name, value in machine.items()},
    }
    with progress_bar(is_shown=progress) as show:
        text = _ninefold.permeability(pores, options, show)
    return _document(text)


def devices() -> Document:
    """The GPUs under `adapters`, the `cpu`, and which of them `auto` picks, as `lbm devices --json` has them."""
    return _document(_ninefold.devices())
