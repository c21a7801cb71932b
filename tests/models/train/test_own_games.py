"""Users' own Gymnasium environments."""

import sys
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from gymnasium.spaces import Box, Discrete, MultiDiscrete

import lexcli
from lexcli.models.train import own_games
from lexcli.models.train.view import run_view

THERMOSTAT = f"{Path(__file__).parents[3] / 'examples' / 'thermostat_game.py'}:Thermostat-v0"
BRIEF = {"steps": 64, "buffer_size": 32, "epochs": 1, "episodes": 3, "seed": 1}


class Careless(gymnasium.Env):
    """It draws from numpy's global generator, never ends, and counts choices from 5."""

    def __init__(self, seen=None, actions=None):
        self.observation_space = seen or Box(-1, 1, (3,))
        self.action_space = actions or Discrete(2, start=5)

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        return np.random.random(3).astype(np.float32), {}

    def step(self, action):
        assert action in (5, 6)
        return self.reset()[0], np.random.random(), False, False, {}


@pytest.fixture
def careless():
    def register(**spaces):
        gymnasium.register("Careless-v0", Careless, kwargs=spaces)
        return "Careless-v0"

    yield register
    del gymnasium.registry["Careless-v0"]


def test_cartpole_is_learnt():
    run = lexcli.train(env="CartPole-v1", steps=1536, episodes=16, seed=1, snapshots=1)
    assert run.mean_steps == run.mean_reward > 2 * run.snapshots[0].evaluation.mean_steps
    assert (run.row()["game"], run.row()["engine"], run.success_rate) == (None, "sb3", None)
    assert [chart.title for chart in run_view(run).charts][-1] == "Reward"


def test_pendulum_trains_saves_and_loads(tmp_path):
    name, file = "gymnasium:Pendulum-v1", tmp_path / "agents.npz"
    run = lexcli.train(env=name, save=file, **BRIEF)
    assert run.mean_steps == 200 and run.mean_reward < 0
    assert lexcli.load_agents(file, env=name).row() == run.row()
    with pytest.raises(lexcli.InputError, match="other spaces"):
        lexcli.load_agents(file, env="CartPole-v1")


def test_a_file_can_be_swept_and_reports_success():
    rows = lexcli.sweep("train", env=THERMOSTAT, size=[2, 4], jobs=1, **BRIEF | {"episodes": 30})
    assert rows.columns["size"] == [2, 4]
    assert all(0 < rate < 1 for rate in rows.columns["success_rate"])


def test_a_module_is_found_in_the_working_folder(tmp_path, monkeypatch):
    entry = "gymnasium.envs.classic_control:CartPoleEnv"
    (tmp_path / "my_pole.py").write_text(
        f"import gymnasium\ngymnasium.register('Mine-v0', '{entry}')"
    )
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path.copy())
    assert lexcli.train(env="my_pole:Mine-v0", **BRIEF).status == "ok"


def test_a_careless_environment_is_repeatable_and_cut_off(careless, monkeypatch, caplog):
    monkeypatch.setattr(own_games, "LONGEST_EPISODE", 20)
    name = careless()
    run = lexcli.train(env=name, **BRIEF)
    assert run.mean_steps == 20 and "cut off" in caplog.text
    assert lexcli.train(env=name, snapshots=3, **BRIEF).row() == run.row()


@pytest.mark.parametrize(
    ("spaces", "message"),
    [
        ({"seen": Discrete(3)}, "observations must be a vector"),
        ({"seen": Box(0, 1, (8, 8))}, "observations must be a vector"),
        ({"actions": MultiDiscrete([2, 2])}, "actions must be"),
        ({"actions": Box(-np.inf, np.inf, (2,))}, "actions must be"),
    ],
)
def test_unsupported_spaces_are_refused(careless, spaces, message):
    with pytest.raises(lexcli.InputError, match=message):
        lexcli.train(env=careless(**spaces))


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("Nothing-v0", "cannot make"),
        ("", "cannot make"),
        ("no_such_module:A-v0", "cannot import"),
        ("no_such_file.py:A-v0", "no file"),
    ],
)
def test_unknown_environments_are_refused(name, message):
    with pytest.raises(lexcli.InputError, match=message):
        lexcli.train(env=name)
