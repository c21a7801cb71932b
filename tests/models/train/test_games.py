"""The games' rules, against their definitions."""

import subprocess
import sys
import warnings

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from scipy import stats

from lexcli.models.train.arena import Arena, load_rules
from lexcli.models.train.game import WON
from lexcli.models.train.settings import GAMES, TrainSettings

COUNT = 20_000


def begin(game, **given):
    rules = load_rules(TrainSettings(game=game, **given))
    arena, generator = Arena(rules.game, COUNT), np.array([1], np.uint64)
    for state, observation in zip(*arena.worlds[:2], strict=True):
        rules.game.reset(state, observation, generator)
    return arena, arena.worlds.observations.copy()


def act(arena, actions):
    worlds, generator = arena.worlds, np.array([1], np.uint64)
    worlds.actions[:] = actions.clip(worlds.low, worlds.high)
    results = [arena.game.step(*rows, generator) for rows in zip(*worlds[:3], strict=True)]
    return map(np.array, zip(*results, strict=True))


def is_uniform(values, low, high):
    return stats.kstest(values, "uniform", (low, high - low)).pvalue > 1e-3


@pytest.mark.parametrize("game", GAMES)
def test_environments_pass_both_checkers(game):
    from stable_baselines3.common.env_checker import check_env as check_for_sb3

    with warnings.catch_warnings():
        warnings.simplefilter("error")
        environment = gymnasium.make(f"lexcli.emergent.environments:lexcli/{game}-v0").unwrapped
        check_env(environment)
        check_for_sb3(environment)


@pytest.mark.parametrize(("game", "inner"), [("nav", 1 / 9), ("nodyn", 0)])
def test_starts_are_uniform_over_the_area(game, inner):
    _, seen = begin(game)
    assert is_uniform(np.square(seen).sum(axis=1), inner**2, 1)
    assert is_uniform(np.arctan2(*seen.T), -np.pi, np.pi)


@pytest.mark.parametrize("reward", ["shaped", "base"])
def test_a_step_is_clipped_to_the_square_and_then_to_the_circle(reward):
    arena, seen = begin("nav", reward=reward, world_radius=5, goal_radius=2)
    actions = np.random.default_rng(0).normal(size=(COUNT, 2))
    rewards, outcomes = act(arena, actions)
    moves = actions.clip(-1, 1)
    places = 5 * seen + moves / np.maximum(1, np.hypot(*moves.T))[:, None]
    np.testing.assert_allclose(5 * arena.worlds.observations, places, atol=1e-5)
    before, after = 5 * np.hypot(*seen.T), np.hypot(*places.T)
    assert ((outcomes == WON) == (after <= 2)).all()
    approach = before - after if reward == "shaped" else 0
    np.testing.assert_allclose(rewards, approach + (after <= 2), atol=1e-5)


def test_the_27th_step_terminates():
    environment = gymnasium.make("lexcli.emergent.environments:lexcli/nav-v0")
    environment.reset(seed=0)
    steps = [environment.step(np.zeros(2, np.float32))[2:] for _ in range(27)]
    assert steps == [(False, False, {})] * 26 + [(True, False, {"is_success": False})]


def test_nodyn_always_pays():
    rewards, outcomes = act(begin("nodyn")[0], np.random.default_rng(0).normal(size=(COUNT, 2)))
    assert set(rewards) == {1} and set(outcomes) == {WON}


def test_recon_pays_minus_the_error():
    arena, seen = begin("recon")
    assert is_uniform((seen * np.abs(seen))[:, 0], -1, 1)
    rewards, outcomes = act(arena, np.full((COUNT, 1), 0.5))
    np.testing.assert_allclose(rewards, -np.abs(seen[:, 0] - 0.5), atol=1e-6)
    assert ((outcomes == WON) == (rewards >= -0.25)).all()


def test_signal_shows_the_target_among_two_classes():
    arena, seen = begin("signal")
    target, first, second = np.split(seen, 3, axis=1)
    is_second = (target == second).all(axis=1)
    assert (is_second != (target == first).all(axis=1)).all()
    assert stats.binomtest(is_second.sum(), COUNT).pvalue > 1e-3
    assert next(act(arena, np.ones((COUNT, 1)))).tolist() == is_second.tolist()

    def mixture(x):
        return (stats.norm.cdf(x, -3) + stats.norm.cdf(x, 3)) / 2

    assert stats.kstest(seen[:, 5:].ravel(), mixture).pvalue > 1e-3
    classes = [arena.game.meaning(each) for each in (first, second)]
    assert stats.chisquare(np.bincount(classes[1], minlength=32)).pvalue > 1e-3
    # Noise hides a bit now and then; independent classes would match 3% of the time.
    assert np.mean(classes[0] == classes[1]) < 0.002


def test_a_game_played_from_python_first_still_pays_the_compiled_engine():
    """Left to numba's inference, recon's reward is a float32, which would be read as a float64."""
    script = """
import gymnasium, lexcli
lexcli.train(steps=0)  # Loads the kernels that another game has typed.
world = gymnasium.make("lexcli.emergent.environments:lexcli/recon-v0")
world.reset()
world.step(world.action_space.sample())
print(lexcli.train(game="recon", steps=0, seed=1).mean_reward)
"""
    reward = float(subprocess.check_output([sys.executable, "-c", script]))
    assert reward == pytest.approx(-2 / 3, abs=0.02)  # Untrained agents answer 0, and E√U is 2/3.
