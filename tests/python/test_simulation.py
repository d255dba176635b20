"""Cases, and one flow under a script's control."""

import copy
import pickle
from pathlib import Path

import numpy as np
import pytest

import ninefold

BOX = {
    "domain": {"size": [2 * np.pi, np.pi], "cells": [48, 24]},
    "fluid": {"viscosity": 0.1},
    "boundary": {"all": "periodic"},
    "run": {"time": 1},
    "solver": {"backend": "cpu"},
}


def test_every_way_to_make_a_case_gives_the_same_one(channel, channel_file):
    keys = channel.to_dict()
    assert ninefold.Case(keys).to_dict() == keys
    assert ninefold.Case.from_toml(channel_file.read_text()).to_dict() == keys
    assert "cylinder" in ninefold.Case.examples()
    assert ninefold.Case.example("cylinder").name == "cylinder"


def test_a_case_takes_python_values_and_keeps_text_as_text(channel):
    name = "[1e3] \"a\" \\ 'é' 🌊"
    twin = copy.deepcopy(channel)
    assert channel.set("domain.cells", np.array([30, 10])).set("body.0.name", name) is channel
    channel.set("fluid.reynolds", np.float32(2.5)).set("probe.1", {"name": "true", "at": (1, np.int8(0))})
    keys = pickle.loads(pickle.dumps(channel)).to_dict()
    assert keys["domain"]["cells"] == [30, 10]
    assert keys["body"][0]["name"] == name
    assert keys["fluid"]["reynolds"] == 2.5 and "viscosity" not in keys["fluid"]
    assert keys["probe"][1] == {"name": "true", "at": [1, 0]}
    assert twin.to_dict()["domain"]["cells"] == [60, 20]


def test_a_simulation_has_the_numbers_of_a_run(any_channel):
    any_channel.set("parameters.jet", 0.2).set("run.time", 4)
    summary = ninefold.run(any_channel, "run")
    flow = ninefold.Simulation(any_channel)
    flow.advance(100)
    flow.advance(time=4 - flow.time)
    assert (flow.step, flow.time) == (summary["steps"], summary["time"])
    for kind, places in [("bodies", flow.bodies()), ("probes", flow.probes()), ("sides", flow.sides())]:
        assert places.keys() == summary[kind].keys()
        for name, values in places.items():
            assert values == pytest.approx({key: summary[kind][name][key] for key in values}, rel=1e-4, abs=1e-5)
    assert flow.probe_array("ux").tolist() == [flow.probes()["wake"]["ux"]]

    stored = ninefold.open("run").fields.isel(time=-1)
    fields = flow.fields().to_xarray()
    for name in ["ux", "uy", "pressure", "solid", "x", "y"]:
        assert fields[name].dims == stored[name].dims
        np.testing.assert_allclose(fields[name], stored[name], atol=1e-5)


@pytest.mark.parametrize("precision", ["f32", "f16"])
@pytest.mark.filterwarnings("ignore::ninefold.FlowWarning")
def test_a_restored_flow_repeats_itself_bit_for_bit(any_channel, precision):
    flow = ninefold.Simulation(any_channel.set("solver.precision", precision))
    flow.set(rate=1, viscosity=0.03, ramp=0.3)
    flow.advance(37)
    state = flow.save()

    def go_on(flow):
        flow.set(jet=0.3, ramp=0.1)
        flow.advance(150)
        return flow.fields().ux.tobytes(), flow.bodies(), flow.parameters, flow.time

    first = go_on(flow)
    flow.restore(state)
    assert go_on(flow) == first
    other = ninefold.Simulation(any_channel)
    other.restore(pickle.loads(pickle.dumps(state)))
    assert go_on(other) == first


@pytest.mark.parametrize("form", [np.asarray, np.asfortranarray, np.float32, np.longdouble, lambda a: a.astype(">f8")])
def test_a_wave_from_arrays_of_any_form_decays_as_it_should(form):
    y = (np.arange(24) + 0.5) * np.pi / 24
    ux = np.broadcast_to(np.sin(2 * y)[:, None], (24, 48))
    flow = ninefold.Simulation(ninefold.Case(BOX), velocity=(form(ux), np.zeros((48, 24), np.int8).T))
    np.testing.assert_allclose(flow.fields().ux, ux, atol=1e-6)
    flow.advance(time=1)
    np.testing.assert_allclose(flow.fields().ux, ux * np.exp(-0.4 * flow.time), atol=3e-3)


def test_a_pressure_and_a_solid_lie_where_their_arrays_say():
    solid = np.zeros((24, 48), np.uint8)
    solid[3:9, 30:41] = 255
    pressure = np.random.default_rng(1).uniform(-1e-3, 1e-3, solid.shape)
    flow = ninefold.Simulation(ninefold.Case(BOX).set("fluid.acceleration", [0.2, 0]), solid=solid, pressure=pressure)
    assert np.array_equal(flow.fields().solid, solid != 0)
    np.testing.assert_allclose(flow.fields().pressure, np.where(solid, 0, pressure), atol=1e-6)
    flow.advance(time=150)
    fluid_area = np.mean(solid == 0) * 2 * np.pi**2
    assert flow.bodies()["solid"]["fx"] == pytest.approx(0.2 * fluid_area, rel=2e-3)


def test_fields_draw_themselves_even_after_a_journey(channel):
    flow = ninefold.Simulation(channel)
    flow.advance(200, progress=True)
    fields = pickle.loads(pickle.dumps(flow.fields()))
    fields.save_png("picture.png", "vorticity")
    assert Path("picture.png").read_bytes().startswith(b"\x89PNG")
    assert fields._repr_png_().startswith(b"\x89PNG")
    assert fields._repr_png_() != Path("picture.png").read_bytes()


def test_a_blow_up_raises_and_says_where(channel):
    flow = ninefold.Simulation(channel)
    flow.set(push=1e5)
    for _ in range(2):
        with pytest.raises(ninefold.Diverged, match="near x = ") as raised:
            flow.advance(10**9)
    assert 0 <= raised.value.at[0] <= 3 and 0 <= raised.value.at[1] <= 1
    assert pickle.loads(pickle.dumps(raised.value)).steps == raised.value.steps
    flow.reset()
    flow.advance(100)
    assert flow.parameters["push"] == 0 and np.isfinite(flow.bodies()["post"]["cd"])

    with pytest.warns(ninefold.FlowWarning, match="diverged"):
        assert ninefold.run(channel.set("parameters.push", 1e5), "run")["status"] == "diverged"


def test_a_flow_that_is_steered_too_fast_warns_once(channel):
    flow = ninefold.Simulation(channel)
    flow.advance(10)
    cell_a_step = 0.05 / flow.dt
    flow.set(jet=0.24 * cell_a_step, viscosity=0.2, ramp=50 * flow.dt)
    with pytest.warns(ninefold.FlowWarning, match="compressibility") as caught:
        flow.advance(100)
    assert caught[0].filename == __file__
    flow.advance(10)
    assert len(flow.warnings) == 1
