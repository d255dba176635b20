"""The programs in examples/python, on small grids."""

import re
import subprocess
import sys
from pathlib import Path

import nbclient
import nbformat
import numpy as np
import pytest
import xarray

import ninefold

EXAMPLES = Path(__file__).parents[2] / "examples" / "python"


def run_example(name, options):
    done = subprocess.run([sys.executable, EXAMPLES / name, *options.split()], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_the_notebook_draws_its_four_pictures():
    notebook = nbformat.read(EXAMPLES / "case_to_plot.ipynb", as_version=4)
    nbclient.execute(notebook, cwd=".")
    shown = [output.get("data", {}) for cell in notebook.cells for output in cell.get("outputs", [])]
    assert sum("image/png" in data or "<img" in data.get("text/html", "") for data in shown) == 4


def test_a_stretched_body_has_less_drag_than_a_circle():
    printed = run_example("optimise_shape.py", "--cells 10 --flows 5")
    circle, best = map(float, re.findall(r"cd ([\d.]+)", printed))
    assert best < 0.9 * circle and Path("best_shape.png").exists()


@pytest.mark.filterwarnings("ignore::ninefold.FlowWarning")
def test_the_data_set_has_the_permeabilities_of_its_media():
    run_example("data_set.py", "--count 3 --cells 40")
    with xarray.open_dataset("porous.nc", engine="h5netcdf") as data:
        assert data.is_settled.all()
        alone = ninefold.permeability(data.solid[2], periodic=True, backend="cpu")
        assert float(data.permeability[2]) == pytest.approx(alone["permeability"], rel=0.01)


def test_the_controller_is_searched_for_and_checked():
    printed = run_example("controller.py", "--seconds 0 --envs 4 --cells 8 --periods 1")
    assert re.findall(r"(\d+) cells: mean cd [\d.]+ against", printed) == ["8", "16"]
    assert np.isfinite(np.load("controller.npz")["weights"]).all()
