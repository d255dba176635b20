"""That a frame holds the flow, however it has been reduced."""

from pathlib import Path

import numpy as np
import pytest
from harness import Client

MIXED = """
domain = { size = [2, 1], cells = [62, 31] }
fluid = { viscosity = 0.02, acceleration = [0, -3] }
boundary.all = "wall"
scalar = { diffusivity = 0.02, initial = "1 + x" }
body = [
    { name = "paddle", shape = "rectangle", min = [0.3, 0.4], max = [0.8, 0.6], rotation = "60 * t * tanh(5 * t)" },
    { name = "block", shape = "circle", center = [1.4, 0.5], radius = 0.25, conductivity = 2 },
]
output.series_every = 0.25
run.time = 1
"""

LARGE = """
domain = { size = [2.048, 1.1], cells = [2048, 1100] }
fluid = { viscosity = 0.01, acceleration = [0, -10] }
boundary = { top = { type = "pressure", pressure = 1000 }, all = "wall" }
initial.velocity = ["y", "x / 4"]
run.time = 1
"""


def shades(client):
    columns, rows = client.picture["shades"]["size"]
    return np.frombuffer(client.arrays, np.uint8, columns * rows).astype(int)


def test_every_back_end_reduces_a_flow_alike(serve):
    Path("mixed.toml").write_text(MIXED)
    frames = {}
    for backend in ["reference", "cpu", "gpu"]:
        client = Client(serve("mixed.toml", "--backend", backend).url).act("pause").act("restart")
        client.act("step").until(lambda client: client.status["time"] == 0.25).frame(pixel=3 / 31)
        assert client.picture["shades"]["size"] == [21, 11]
        ranges = {"ux": [-0.1, 0.1], "pressure": [-2, 2], "scalar": [1, 3]}
        frames[backend] = [shades(client.frame(field=name, range={"given": ends})) for name, ends in ranges.items()]
    for backend in ["cpu", "gpu"]:
        for own, expected in zip(frames[backend], frames["reference"], strict=True):
            assert np.ptp(expected) > 20
            assert np.abs(own - expected).max() <= 1


def test_a_close_view_of_a_large_grid_has_single_cells_in_their_places(serve):
    Path("large.toml").write_text(LARGE)
    client = Client(serve("large.toml").url).act("pause").act("restart").frame(field="vorticity")
    assert client.picture["shades"]["side"] == pytest.approx(0.002)
    client.frame(centre=[1.5, 0.8], pixel=0.0002)
    assert client.picture["shades"]["side"] == pytest.approx(0.001)
    expected = {"vorticity": -0.75, "ux": 0.8105, "uy": 1.5205 / 4, "pressure": 1000 + 10 * (1.1 - 0.8105)}
    assert client.at(1.5204, 0.8104) == pytest.approx(expected, rel=1e-6, abs=1e-3)
