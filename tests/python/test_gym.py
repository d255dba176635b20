"""The Gymnasium environment."""

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

import ninefold
import ninefold.gym

ID = "ninefold/CylinderJets-v0"
CPU = {"solver": {"backend": "cpu"}}


def test_it_starts_from_the_shedding_flow_of_the_benchmark():
    env = gymnasium.make(ID, **CPU)
    check_env(env.unwrapped, skip_render_check=True)
    observation, info = env.reset(seed=3)
    assert observation.shape == (152,) and env.action_space.shape == (1,) and info.keys() == {"cd", "cl"}
    steps = [env.step(np.zeros(1, np.float32)) for _ in range(48)]
    cd, cl = (np.array([step[4][name] for step in steps]) for name in ["cd", "cl"])
    # Schäfer and Turek have peaks of 3.23 and 1.0, and a period of 0.33.
    assert cd.max() == pytest.approx(3.23, rel=0.02) and cl.max() == pytest.approx(1.0, rel=0.08)
    assert np.sum(np.diff(np.sign(cl)) != 0) in (8, 9)
    assert np.abs([step[1] for step in steps[12:]]).max() < 0.02


def test_each_jet_carries_its_share_and_together_they_carry_nothing():
    def outflow(case):
        flow = ninefold.Simulation(case.set("fluid.reynolds", 20).set("solver.backend", "cpu"))
        flow.set(jet=1)
        flow.advance(time=4)
        return -sum(side["flow_rate"] for side in flow.sides().values())

    upper_only = [f"if(y > 0.2, {part}, 0)" for part in ninefold.gym.jet_velocity(0.41)]
    y = np.linspace(0.15, 0.25, 1001)
    blocked = np.mean(6 * y * (0.41 - y) / 0.41**2) * 0.1
    one_jet = outflow(ninefold.gym.cylinder_case().set("body.0.surface_velocity", upper_only))
    assert one_jet == pytest.approx(0.06 * blocked, rel=0.02)
    assert abs(outflow(ninefold.gym.cylinder_case())) < 0.01 * one_jet


@pytest.mark.filterwarnings("ignore::ninefold.FlowWarning")
def test_the_vector_form_is_many_single_ones_that_start_again_by_themselves():
    envs = gymnasium.make_vec(ID, num_envs=3, cells=10, max_episode_steps=4, **CPU)
    env = gymnasium.make(ID, cells=10, **CPU)
    first, _ = envs.reset(seed=5)
    assert np.array_equal(first[0], env.reset(seed=5)[0])
    for count in range(1, 5):
        actions = np.array([[0.4], [-1], [7]], np.float32)
        observations, rewards, terminated, truncated, infos = envs.step(actions)
        observation, reward, _, _, info = env.step(actions[0])
        assert np.array_equal(observations[0], observation) and rewards[0] == reward and infos["cl"][0] == info["cl"]
        assert observations in envs.observation_space
        assert not terminated.any() and truncated.tolist() == [count == 4] * 3
    _, rewards, _, truncated, _ = envs.step(actions)
    assert not rewards.any() and not truncated.any()
    assert not envs.flows.batch.parameters["jet"].any()
    with pytest.raises(ninefold.InputError, match="not finite"):
        env.step(np.array([np.nan], np.float32))
