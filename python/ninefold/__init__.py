"""A fast 2D Lattice Boltzmann flow solver, for any GPU and for the CPU.

>>> import ninefold
>>> case = ninefold.Case.example("cavity").set("domain.cells", [64, 64]).set("fluid.reynolds", 100)
>>> flow = ninefold.Simulation(case)
>>> flow.advance(time=10)
>>> flow.fields().ux.shape
(64, 64)

`run` takes a case to its end and writes a folder of results, which `open` reads. A `Simulation` is stepped and steered
by your own code, and a `Batch` is many of them at once.
"""

import atexit
import os
import sys

from . import _ninefold, _view
from ._batch import Batch
from ._case import Case
from ._errors import Diverged, FlowWarning, InputError, MachineError
from ._fields import Fields
from ._ninefold import VERSION, State
from ._results import Document, Results, open
from ._simulation import Simulation
from ._tasks import converge, devices, permeability, run
from ._view import View

__version__: str = VERSION

__all__ = [
    "Batch",
    "Case",
    "Diverged",
    "Document",
    "Fields",
    "FlowWarning",
    "InputError",
    "MachineError",
    "Results",
    "Simulation",
    "State",
    "View",
    "converge",
    "devices",
    "open",
    "permeability",
    "run",
]

atexit.register(_ninefold.wait_for_work)
atexit.register(_view.close_all)
if sys.platform != "win32":
    os.register_at_fork(after_in_child=_ninefold.forget_work)

# Without a desktop, Mesa's layer for choosing a display's GPU prints errors that mean nothing here.
if sys.platform == "linux" and "XDG_RUNTIME_DIR" not in os.environ:
    os.environ.setdefault("NODEVICE_SELECT", "1")
