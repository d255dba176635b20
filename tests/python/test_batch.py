"""Many flows at once."""

import numpy as np
import pytest

import ninefold


def assert_same(batch, index, flow):
    assert batch.step[index] == flow.step
    for name in ["ux", "uy", "pressure"]:
        assert np.array_equal(getattr(batch.fields(), name)[index], getattr(flow.fields(), name))
    for kind in ["bodies", "probes", "sides"]:
        for place, values in getattr(flow, kind)().items():
            of_batch = {name: each[index] for name, each in getattr(batch, kind)()[place].items()}
            assert of_batch == pytest.approx(values, rel=1e-4, abs=1e-5)


def test_each_flow_has_its_own_parameters_and_its_own_time(any_channel):
    values = {"rate": np.array([0.2, 0.5, 1.0]), "push": np.array([0, 1, -2]), "viscosity": np.array([0.03, 0.05, 0.1])}
    batch = ninefold.Batch(any_channel, 3)
    batch.advance(10)
    early = batch.save(index=0)
    batch.set(**values, jet=0.1, ramp=0.2)
    batch.advance(31)
    batch.restore(early, index=1)
    batch.advance(20)
    assert batch.step.tolist() == [61, 30, 61]

    for index in range(3):
        flow = ninefold.Simulation(any_channel)
        flow.advance(10)
        if index != 1:
            flow.set(**{name: each[index] for name, each in values.items()}, jet=0.1, ramp=0.2)
            flow.advance(31)
        flow.advance(20)
        assert_same(batch, index, flow)
        assert {name: each[index] for name, each in batch.parameters.items()} == flow.parameters


@pytest.mark.parametrize("force", ["sin(push * y)", "tanh(y - t - push)"])
def test_each_flow_has_its_own_planes_of_force_on_a_gpu(channel, force):
    channel.set("solver.backend", "gpu").set("fluid.acceleration", [force, 0])
    batch = ninefold.Batch(channel, 2)
    batch.advance(9)
    batch.reset(index=[1])
    batch.set(push=[1, 3])
    batch.advance(12)
    flow = ninefold.Simulation(channel)
    flow.set(push=3)
    flow.advance(12)
    assert_same(batch, 1, flow)


@pytest.mark.filterwarnings("ignore::ninefold.FlowWarning")
def test_a_flow_that_blows_up_leaves_the_others_alone_and_can_start_again(any_channel):
    batch = ninefold.Batch(any_channel, 3)
    start = batch.save()
    batch.set(push=[0, 1e5, 0])
    batch.advance(150)
    assert batch.diverged.tolist() == [False, True, False]
    assert "near x = " in batch.divergence(1) and batch.divergence(0) is None
    assert np.isnan(batch.bodies()["post"]["cd"]).tolist() == [False, True, False]
    flow = ninefold.Simulation(any_channel)
    flow.advance(150)
    for index in (0, 2):
        assert np.array_equal(batch.fields(index).ux, flow.fields().ux)

    batch.restore(start, index=batch.diverged)
    batch.advance(150)
    assert not batch.diverged.any()
    assert_same(batch, 1, flow)


def test_flows_with_their_own_arrays_share_the_shortest_time_step(any_channel):
    solid = np.zeros((2, 20, 60), bool)
    solid[1, :8, 40:46] = True
    ux = np.stack([np.zeros((20, 60)), np.where(solid[1], 0, 0.1)])
    batch = ninefold.Batch(any_channel, 2, solid=solid, velocity=(ux, np.zeros((20, 60))))
    flow = ninefold.Simulation(any_channel, solid=solid[1], velocity=(ux[1], np.zeros((20, 60))))
    assert batch.dt == flow.dt
    batch.advance(40)
    flow.advance(40)
    assert_same(batch, 1, flow)
    assert batch.bodies()["solid"]["fx"][0] == 0
    assert batch.fields().to_xarray().ux.dims == ("flow", "y", "x")
    assert batch.fields()[1].to_png() == flow.fields().to_png()
    with pytest.raises(ninefold.InputError, match=r"in flow 0: .*`solid`"):
        batch.restore(flow.save())


def test_a_refused_value_changes_no_flow(channel):
    batch = ninefold.Batch(channel, 3)
    with pytest.raises(ninefold.InputError, match=r"in flow 2: .*outside its range"):
        batch.set(rate=[0.1, 0.2, 3])
    assert batch.parameters["rate"].tolist() == [0.5] * 3
