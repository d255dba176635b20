"""Runs, their folders, and the studies."""

import json
from pathlib import Path

import numpy as np
import pytest

import ninefold

FIRST_RELEASE = Path(__file__).parents[1] / "formats" / "1"


def test_a_run_returns_its_summary_and_can_be_opened_resumed_and_replaced(channel):
    channel.set("body.0.name", "<b>&post")
    summary = ninefold.run(channel, Path("run"), progress=True)
    assert summary == json.loads(Path("run/summary.json").read_text())
    with pytest.raises(ninefold.InputError, match="already holds a run"):
        ninefold.run(channel, "run")

    with ninefold.open("run") as data:
        assert data.summary == summary
        assert data.series["<b>&post.cd"].sel(time=8) == summary["bodies"]["<b>&post"]["cd"]
        assert data.fields.ux.dims == ("time", "y", "x")
        assert "&lt;b&gt;&amp;post" in data._repr_html_() and "<b>" not in data._repr_html_()
        assert "<img" in data._repr_html_()
        assert ninefold.run(channel.set("run.time", 9), "run", resume=True)["time"] == 9
    with ninefold.open("run") as data:
        assert data.fields.time[-1] == 9
    assert ninefold.run(channel.set("run.time", 8.5), "run", force=True)["time"] == 8.5


def test_a_folder_of_the_first_release_opens():
    with ninefold.open(FIRST_RELEASE) as data:
        assert np.isfinite(data.fields.ux).all()
        assert data.series.step[-1] == data.fields.step[-1]


# The profile is exact on every grid, so only rounding differs between them.
@pytest.mark.filterwarnings("ignore:convergence is not monotone")
def test_converge_brackets_the_exact_flow_of_a_channel():
    case = ninefold.Case(
        {
            "domain": {"size": [0.5, 1], "cells": [4, 8]},
            "fluid": {"viscosity": 1, "acceleration": [8, 0]},
            "boundary": {"left": "periodic", "right": "periodic", "all": "wall"},
            "probe": [{"name": "middle", "at": [0.25, 0.5]}],
            "run": {"time": 10, "steady": 1e-7},
            "solver": {"backend": "cpu", "precision": "f64"},
        }
    )
    quantities = ninefold.converge(case, refine=np.array([1, 2, 4]), progress=True)["quantities"]
    assert quantities["middle.ux"]["extrapolated"] == pytest.approx(1, abs=1e-4)


def test_the_permeability_of_a_slit_is_that_of_its_array_and_of_its_picture():
    solid = np.zeros((24, 16), bool)
    solid[:4] = True
    found = ninefold.permeability(solid, periodic=True, pixel_size=2, backend="cpu")
    assert found["permeability"] == pytest.approx(4 * 20**2 / 12 * 20 / 24, rel=0.005)

    import matplotlib.image

    matplotlib.image.imsave("slit.png", solid, cmap="gray", origin="lower")
    assert ninefold.permeability("slit.png", solid="light", periodic=True, pixel_size=2, backend="cpu") == found


def test_devices_lists_an_adapter_and_the_processor():
    found = ninefold.devices()
    assert found["adapters"] and found["cpu"]["threads"] >= 1
