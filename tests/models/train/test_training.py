"""Whole runs."""

import random
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest
import torch

import lexcli
from lexcli.core.errors import SettingError
from lexcli.core.progress import Cancelled
from lexcli.measures.entropy import entropy
from lexcli.models.train.compiled import engine, ppo
from lexcli.models.train.environments import GameEnvironment
from lexcli.models.train.evaluation import converse

ENGINES = ["numba", "sb3"]
BRIEF = {"steps": 96, "buffer_size": 32, "epochs": 2, "episodes": 50}


def test_default_runs_match_an_independent_trainer():
    runs = lexcli.sweep("train", runs=16, seed=1).columns
    reference = {
        "entropy": (3.73, 0.35),
        "entropy_argmax": (3.03, 0.22),
        "mean_steps": (6.33, 0.27),
    }
    for measure, (mean, deviation) in reference.items():
        assert abs(np.mean(runs[measure]) - mean) < 3 * deviation * np.sqrt(1 / 16 + 1 / 60)
    assert np.mean(runs["success_rate"]) > 0.999
    assert set(runs["steps_taken"]) == {50_176}


@pytest.mark.parametrize(
    "given", [{"game": "recon"}, {"game": "signal"}, {"agents": "printed"}], ids=str
)
def test_agents_learn(given):
    run = lexcli.train(seed=1, steps=20_000, snapshots=1, **given)
    assert run.snapshots[0].evaluation.success_rate < 0.55
    assert run.success_rate > 0.7


def test_any_buffer_and_size_works_without_compiling_again():
    for buffer, size in [(2, 1), (3, 2), (63, 17), (65, 128), (129, 37), (32_768, 8), (64, 4096)]:
        run = lexcli.train(seed=1, steps=130, buffer_size=buffer, size=size, epochs=2, episodes=20)
        assert run.steps_taken == -(-130 // buffer) * buffer
        assert 0 <= run.entropy <= np.log2(size)
    assert len(ppo.advance.signatures) == 1


def test_untrained_agents_use_every_word():
    run = lexcli.train(seed=1, steps=0)
    assert (run.steps_taken, run.success_rate, run.mean_steps) == (0, 0, 27)
    assert 5.99 < run.entropy < 6


@pytest.mark.parametrize("name", ENGINES)
def test_watching_and_threads_change_nothing(name):
    seen, given = [], BRIEF | {"engine": name, "seed": 3}
    plain = lexcli.train(**given)
    with ThreadPoolExecutor(2) as pool:
        watched = pool.submit(lexcli.train, snapshots=9, watch=seen.append, **given)
        other = pool.submit(lexcli.train, **given | {"seed": 4})
    assert watched.result().row() == plain.row()
    assert other.result().entropy != plain.entropy
    assert [snapshot.steps_taken for snapshot in seen] == [0, 32, 64, 96]
    assert seen[1].evaluation.entropy == lexcli.train(**given | {"steps": 32}).entropy


def test_slices_change_nothing(monkeypatch):
    whole = lexcli.train(seed=1, steps=600).row()
    monkeypatch.setattr(engine, "_SLICE", 0)
    assert lexcli.train(seed=1, steps=600).row() == whole


@pytest.mark.parametrize("name", ENGINES)
def test_a_run_can_be_cancelled_inside_a_long_update(name):
    def progress(done, total):
        if done >= 64:
            raise Cancelled

    with pytest.raises(Cancelled):
        lexcli.train(engine=name, steps=1e8, buffer_size=64, epochs=10_000, progress=progress)


def test_the_sb3_engine_leaves_the_global_generators_alone():
    def states():
        numpy_state = np.random.get_state()[1].tolist()
        return random.getstate(), numpy_state, torch.get_rng_state().tolist()

    before = states()
    lexcli.train(engine="sb3", **BRIEF)
    assert states() == before


@pytest.mark.parametrize("name", ENGINES)
def test_a_run_that_diverges_has_no_measures(name):
    run = lexcli.train(engine=name, seed=1, learning_rate=1e4, **BRIEF)
    assert run.status == "diverged"
    assert run.entropy is run.success_rate is run.lexicon is run.agents is None


def test_evaluation_agrees_with_playing_one_episode_at_a_time():
    run = lexcli.train(seed=2, steps=1000, episodes=5000)  # More than one batch of episodes.
    messages = list(run.messages())
    assert len(messages) == 5000
    assert np.mean([len(words) for words in messages]) == run.mean_steps
    assert entropy(np.bincount(np.concatenate(messages))) == pytest.approx(run.entropy)

    environment, played = GameEnvironment(), []
    for seed in range(300):
        (seen, _), steps, reward, ended = environment.reset(seed=seed), 0, 0, False
        while not ended:
            agents = replace(run.agents, seed=100 * seed + steps)  # For fresh noise.
            seen, earned, ended, _, info = environment.step(converse(agents, seen, True)[1][0])
            steps, reward = steps + 1, reward + earned
        played.append((steps, reward, info["is_success"]))
    errors = np.mean(played, axis=0) - (run.mean_steps, run.mean_reward, run.success_rate)
    assert (np.abs(errors) < 4 * np.std(played, axis=0) / np.sqrt(300)).all()


@pytest.mark.parametrize(
    ("given", "name"),
    [
        ({"buffer_size": 1}, "buffer_size"),
        ({"temperature": 0}, "temperature"),
        ({"goal_radius": 9}, "goal_radius"),
        ({"episodes": 1e6, "world_radius": 100}, "episodes"),
        ({"env_arg": {"skew": 1}}, "env_arg"),
        ({"game": "chess"}, "game"),
        ({"env": "CartPole-v1", "game": "recon"}, "game"),
        ({"lerning_rate": 1}, "lerning_rate"),
    ],
)
def test_bad_settings_are_named(given, name):
    with pytest.raises(SettingError) as caught:
        lexcli.train(**given)
    assert caught.value.name == name
