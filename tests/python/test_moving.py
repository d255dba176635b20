"""Moving bodies, read and steered from Python."""

import numpy as np
import pytest

import ninefold

# The grid is coarse.
pytestmark = pytest.mark.filterwarnings("ignore::ninefold.FlowWarning")

FLAP = {
    "parameters": {"tilt": {"value": 0, "min": -40, "max": 40}},
    "domain": {"size": [3, 2], "cells": [36, 24]},
    "fluid": {"viscosity": 0.05},
    "boundary": {"left": {"type": "inlet", "velocity": [1, 0]}, "right": "outlet", "all": "slip"},
    "initial": {"velocity": [1, 0]},
    "body": [
        {"name": "flap", "shape": "rectangle", "min": [0.6, 0.9], "max": [1.4, 1.1], "rotation": "tilt"},
        {"name": "buoy", "shape": "circle", "center": [2.2, 1], "radius": 0.2, "free": ["y"], "stiffness": 5},
        {"name": "post", "shape": "circle", "center": [2.6, 0.3], "radius": 0.1},
    ],
    "run": {"time": 2},
    "solver": {"backend": "cpu"},
}


def test_each_flow_of_a_batch_steers_its_own_flap():
    batch = ninefold.Batch(ninefold.Case(FLAP), 2)
    batch.advance(time=0.2)
    batch.set(tilt=np.array([-20, 20]), ramp=0.8)
    batch.advance(time=0.4)
    bodies = batch.bodies()
    np.testing.assert_allclose(bodies["flap"]["angle"], [-10, 10], atol=0.1)
    np.testing.assert_allclose(bodies["flap"]["spin"], np.radians([-25, 25]), rtol=1e-6)
    assert bodies["flap"]["cl"][0] > 0 > bodies["flap"]["cl"][1]
    assert np.isnan(bodies["post"]["angle"]).all()
    solid = batch.fields().solid
    assert (solid[0] != solid[1]).any()


def test_a_jump_is_refused_and_a_saved_flow_goes_on_to_the_bit():
    flow = ninefold.Simulation(ninefold.Case(FLAP))
    flow.advance(37)
    with pytest.raises(ValueError, match="longer `ramp`"):
        flow.set(tilt=30)
    flow.set(tilt=30, ramp=1)
    state = flow.save()
    flow.advance(150)
    first = flow.bodies()["buoy"]
    picture = flow.fields().to_png("speed")
    flow.restore(state)
    flow.advance(150)
    assert flow.bodies()["buoy"] == first and first["y"] != 1
    assert flow.fields().to_png("speed") == picture
    flow.reset()
    assert flow.bodies()["buoy"]["y"] == 1
