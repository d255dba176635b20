"""A scalar and a rheology, from Python."""

import numpy as np
import pytest

import ninefold

SLAB = {
    "parameters": {"hot": {"value": 1, "min": 0, "max": 3}},
    "domain": {"size": [1, 0.25], "cells": [16, 4]},
    "fluid": {"viscosity": 1},
    "scalar": {"diffusivity": 1},
    "reference": {"length": 1},
    "boundary": {"left": {"type": "wall", "scalar": 0}, "right": {"type": "wall", "scalar": "hot"}, "all": "periodic"},
    "probe": [{"name": "middle", "at": [0.5, 0.1]}],
    "run": {"time": 2},
    "solver": {"backend": "cpu"},
}


@pytest.mark.parametrize("backend", ["cpu", "gpu"])
def test_each_flow_of_a_batch_conducts_from_its_own_wall(backend):
    batch = ninefold.Batch(ninefold.Case(SLAB).set("solver.backend", backend), 3)
    hot = np.array([0.5, 1, 3])
    batch.set(hot=hot)
    batch.advance(time=1.5)
    fields = batch.fields()
    np.testing.assert_allclose(fields.scalar[:, 0], hot[:, None] * batch.x, atol=1e-4)
    np.testing.assert_allclose(batch.probe_array("scalar")[:, 0], hot / 2, atol=1e-4)
    np.testing.assert_allclose(batch.sides()["right"]["scalar_flow"], hot / 4, rtol=1e-3)
    assert np.isnan(batch.sides()["right"]["pressure"]).all()
    assert fields.viscosity is None
    assert fields[1].to_xarray().scalar.dims == ("y", "x")
    assert fields[1].to_png("scalar").startswith(b"\x89PNG")
    with pytest.raises(ValueError, match="no field `viscosity`"):
        fields[1].to_png("viscosity")


def test_a_restored_flow_has_its_scalar_and_its_viscosity(channel):
    law = {"model": "carreau", "index": 0.5, "time": 1}
    flow = ninefold.Simulation(channel.set("fluid.rheology", law).set("scalar", {"prandtl": 1, "initial": "x"}))
    flow.advance(50)
    state = flow.save()
    flow.advance(30)
    expected = flow.fields()
    flow.restore(state)
    flow.advance(30)
    found = flow.fields()
    assert np.ptp(expected.viscosity[~expected.solid]) > 0
    assert (found.scalar == expected.scalar).all()
    assert (found.viscosity == expected.viscosity).all()


def test_a_folder_has_the_scalar():
    assert ninefold.run(ninefold.Case(SLAB), "out")["sides"]["right"]["scalar_mean"] == pytest.approx(1)
    with ninefold.open("out") as results:
        assert float(results.fields.scalar[-1].mean()) == pytest.approx(0.5, abs=1e-4)
        assert float(results.series["scalar_total"][-1]) == pytest.approx(0.125, abs=1e-4)
