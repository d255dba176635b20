"""Every mistake raises `InputError`, with its cause."""

import os
import re
import subprocess
import sys

import numpy as np
import pytest

import ninefold
from ninefold import Batch, Case, InputError, Simulation

CELLS = np.zeros((20, 60))
WITH_NAN = np.where(np.arange(1200).reshape(20, 60) == 65, np.nan, 0)
WITH_SPIKE = np.where(np.isnan(WITH_NAN), 1e3, 0)
SPIKES = (CELLS, WITH_SPIKE)

MISTAKES = [
    (lambda case: Case("case.toml"), "Case.load"),
    (lambda case: Case({"fluid": {"viscocity": 1}}), "did you mean `viscosity`"),
    (lambda case: Case({"fluid": {"viscosity": None}}), "in place of None"),
    (lambda case: Case.load("missing.toml"), "missing.toml"),
    (lambda case: Case.example("cilinder"), "did you mean `cylinder`"),
    (lambda case: Case.from_toml("[domain"), "help:"),
    (lambda case: case.set("fluid.viscosity", float("nan")), "finite numbers"),
    (lambda case: case.set("fluid.viscosity", 1j), "complex"),
    (lambda case: Simulation("case.toml"), "a Case is needed"),
    (lambda case: Simulation(case, solid=CELLS.T), "transpose it"),
    (lambda case: Simulation(case, solid=CELLS[0]), "the shape (60,)"),
    (lambda case: Simulation(case, solid=CELLS[:0]), "the shape (0, 60)"),
    (lambda case: Simulation(case, solid=CELLS + 1), "cover the whole domain"),
    (lambda case: Simulation(case, solid=WITH_NAN), "NaN or infinite) at [1, 5]"),
    (lambda case: Simulation(case, solid=[[1], [1, 2]]), "not an array"),
    (lambda case: Simulation(case, velocity=CELLS), "not a pair"),
    (lambda case: Simulation(case, velocity=(CELLS, WITH_NAN)), "`uy` is not finite"),
    (lambda case: Simulation(case, velocity=(CELLS + 0j, CELLS)), "complex128"),
    (lambda case: Simulation(case, velocity=(CELLS, np.ma.masked_invalid(WITH_NAN))), "masked"),
    (
        lambda case: Simulation(
            case.set("solver.lattice_velocity", 0.02).set("reference.velocity", 1), velocity=SPIKES
        ),
        "the limit",
    ),
    (lambda case: Simulation(case, pressure=1e6 * WITH_SPIKE), "more than this time step can carry"),
    (lambda case: Simulation(case).advance(), "one of `steps` and `time`"),
    (lambda case: Simulation(case).advance(-1), "whole number"),
    (lambda case: Simulation(case).advance(0.5), "whole number"),
    (lambda case: Simulation(case).advance(time=-1), "0 or more"),
    (lambda case: Simulation(case).set(jets=1), "did you mean `jet`"),
    (lambda case: Simulation(case).set(jet=1e3), "with jet = 1000"),
    (lambda case: Simulation(case).set(jet="1"), "not real numbers"),
    (lambda case: Simulation(case).restore({}), "a saved state is needed"),
    (lambda case: Simulation(case).probe_array("p"), "ux, uy, pressure"),
    (lambda case: Simulation(case).fields().to_png("vortex"), "vorticity"),
    (lambda case: Batch(case, 0), "from 1 to"),
    (lambda case: Batch(case, 2, solid=np.zeros((3, 20, 60))), "(2, ny, nx)"),
    (lambda case: Batch(case, 2).set(jet=[1, 2, 3]), "the shape (2,)"),
    (lambda case: Batch(case, 2).reset(index=2), "`index` cannot be 2"),
    (lambda case: Batch(case, 2).restore([Simulation(case).save()]), "1 states for 2 flows"),
    (lambda case: ninefold.run(case, "run", force=True, resume=True), "exclude each other"),
    (lambda case: ninefold.converge(case, refine=[1, 2]), "at least three"),
    (lambda case: ninefold.permeability(CELLS, direction="z"), "x, y"),
    (lambda case: ninefold.permeability(CELLS[:0]), "no cells"),
    (lambda case: ninefold.open("nowhere"), "holds no run"),
]


@pytest.mark.parametrize(("mistake", "cause"), MISTAKES, ids=[cause for _, cause in MISTAKES])
def test_a_mistake_names_its_cause(channel, mistake, cause):
    with pytest.raises(InputError, match=re.escape(cause)):
        mistake(channel)


def test_a_bad_case_has_the_message_of_the_command_line(channel, channel_file):
    command = [sys.executable, "-m", "ninefold", "run", channel_file, "--set", "body.0.radius=-1"]
    printed = subprocess.run(command, capture_output=True, text=True)
    with pytest.raises(ValueError, match="radius") as raised:
        ninefold.run(channel.set("body.0.radius", -1), "run")
    assert (printed.returncode, printed.stderr) == (2, f"error: {raised.value}\n")
    assert raised.value.key == "body.0.radius"


def test_the_command_says_when_a_thread_cannot_start(channel_file):
    command = [sys.executable, "-m", "ninefold", "run", channel_file]
    # No system has room for such a stack.
    environment = os.environ | {"RUST_MIN_STACK": str(2**60)}
    printed = subprocess.run(command, capture_output=True, text=True, env=environment)
    assert printed.returncode == 1
    assert "help: use fewer cells or threads" in printed.stderr
    assert "panicked" not in printed.stderr


def test_a_batch_that_cannot_fit_is_refused_with_its_size(channel):
    with pytest.raises((InputError, ninefold.MachineError), match="memory"):
        Batch(channel.set("domain.cells", [3000, 1000]), 60000)
