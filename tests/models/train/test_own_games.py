"""Users' own games: Gymnasium environments, and rules to compile."""

import json
import os
import random
import subprocess
import sys
from collections import Counter
from functools import partial
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from gymnasium.spaces import Box, Dict, Discrete, MultiBinary, MultiDiscrete, Text, Tuple

import lexcli
from lexcli.core.progress import Cancelled
from lexcli.models.train.games import signal
from lexcli.models.train.language_chart import language_chart
from lexcli.models.train.own import spaces, stepping
from lexcli.models.train.run import run_training
from lexcli.models.train.settings import TrainSettings
from lexcli.models.train.view import learning_curves

EXAMPLES = Path(__file__).parents[3] / "examples"
REFERENTIAL = f"{EXAMPLES / 'referential_game.py'}:Referential-v0"
BRIEF = {"steps": 64, "buffer_size": 32, "epochs": 1, "episodes": 9, "seed": 1}
ENGINES = pytest.mark.parametrize("engine", ["numba", "sb3"])


class Sampler(gymnasium.Env):
    """It draws from every generator but its own, and checks each action."""

    observation_space = Box(-1, 1, (3,))
    action_space = Discrete(2)

    def __init__(self, seen=None, actions=None, length=1):
        self.observation_space = self.observation_space if seen is None else seen
        self.action_space = self.action_space if actions is None else actions
        self.length, self.luck = length, Discrete(1000).sample() + np.random.random()

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.steps = 0
        return self.observation_space.sample(), {}

    def step(self, action):
        assert self.action_space.contains(action)
        self.steps += 1
        reward = (
            np.random.random() + random.random() + self.luck + np.sum(self.action_space.sample())
        )
        return self.observation_space.sample(), reward, self.steps == self.length, False, {}


def write_game(path, reward, identifier="Mine-v0"):
    path.write_text(
        "import gymnasium\n"
        "class Mine(gymnasium.Env):\n"
        "    observation_space = action_space = gymnasium.spaces.Discrete(2)\n"
        "    def reset(self, *, seed=None, options=None): return 0, {}\n"
        f"    def step(self, action): return 0, {reward}, True, False, {{}}\n"
        f"gymnasium.register('{identifier}', Mine)\n"
    )
    os.utime(path, (0, 0))  # A .pyc cannot tell such edits apart.


def test_cartpole_is_learnt_without_pytorch():
    script = """
import sys, lexcli
run = lexcli.train(env="CartPole-v1", steps=4000, episodes=16, seed=1, snapshots=1)
assert run.mean_steps == run.mean_reward > 2 * run.snapshots[0].evaluation.mean_steps
assert (run.row()["game"], run.row()["engine"], run.success_rate) == (None, "numba", None)
assert run.view().charts[-1].title == "Reward" and "torch" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script], check=True)


def test_pendulum_trains_saves_and_loads(tmp_path):
    name, file = "gymnasium:Pendulum-v1", tmp_path / "agents.npz"
    run = lexcli.train(env=name, env_arg={"g": 5}, hidden=7, save=file, **BRIEF)
    assert run.mean_steps == 200 and run.mean_reward < 0
    assert lexcli.load_agents(file, env=name).row() == run.row()
    with pytest.raises(lexcli.InputError, match="other spaces"):
        lexcli.load_agents(file, env=lambda g: Sampler())


def test_the_receiver_uses_its_own_view_and_the_word(tmp_path):
    given = {"env_arg": {"objects": 4, "candidates": 2}, "episodes": 400, "seed": 1}
    assert lexcli.train(env=REFERENTIAL, steps=10_000, **given).success_rate > 0.7
    assert lexcli.train(env=REFERENTIAL, steps=10_000, size=1, **given).success_rate < 0.6


@ENGINES
@pytest.mark.parametrize(
    ("seen", "actions"),
    [
        (None, Discrete(3, start=-5, dtype=np.int32)),
        (Discrete(4, start=2), MultiDiscrete([[2, 3], [4, 1]], np.uint8, start=[[7, 0], [1, 2]])),
        (MultiDiscrete([2, 3], start=[-1, 5]), Box(-0.1, 0.1, (2, 2), np.float64)),
        (MultiBinary([2, 2]), Box(0.3, 0.7, (), np.float16)),
        (Dict(sender=Box(0, 9, (2, 3), int), receiver=Tuple([Discrete(2)] * 2)), MultiBinary(3)),
    ],
)
def test_any_spaces_are_played_and_a_seed_gives_its_row(seen, actions, engine):
    given = BRIEF | {"env": partial(Sampler, seen, actions, 3), "engine": engine}
    run = lexcli.train(**given)
    assert run.mean_steps == 3
    assert lexcli.train(snapshots=3, **given).row() == run.row()
    assert lexcli.train(**given | {"seed": 2}).mean_reward != run.mean_reward


def test_observations_are_flattened_as_gymnasium_does_with_the_sender_first():
    parts = Dict(a=MultiDiscrete([2, 3], start=[-1, 5]), b=Box(0, 9, (2, 3)), c=MultiBinary(2))
    space = Dict(receiver=Discrete(3, start=1), sender=parts, seed=1)
    vector = np.zeros(gymnasium.spaces.flatdim(space), np.float32)
    write = spaces.writer(space, vector)
    for seen in (space.sample() for _ in range(20)):
        write(seen)
        flat = [
            gymnasium.spaces.flatten(space[role], seen[role]) for role in ("sender", "receiver")
        ]
        assert vector.tolist() == np.concatenate(flat).tolist()
    with pytest.raises(ValueError, match="is not in"):
        write(seen | {"receiver": 0})
    with pytest.raises(ValueError, match="reshape"):
        write(seen | {"sender": seen["sender"] | {"b": np.zeros(1)}})


def test_keywords_and_games_are_swept(cli):
    brief = ["--steps", "0", "--episodes", "300", "--seed", "1", "--jobs", "1", "--format", "json"]
    result = cli("train", "--env", REFERENTIAL, "--env-arg", "candidates=1,8", *brief)
    rows = json.loads(result.stdout)["rows"]
    assert [row["env_candidates"] for row in rows] == [1, 8]
    assert [row["success_rate"] for row in rows] == pytest.approx([1, 1 / 8], abs=0.06)
    again = lexcli.train(
        env=REFERENTIAL, env_candidates=8, steps=0, episodes=300, seed=rows[1]["seed"]
    )
    assert again.row() == rows[1]
    table = [
        {n: row[n] for n in ("env", "env_candidates", "steps", "episodes", "seed")} for row in rows
    ]
    assert list(lexcli.sweep("train", at=table, jobs=1)) == rows
    assert "at its commas" in cli("train", "--env", REFERENTIAL, "--env-arg", "skew=[1,2]").stderr
    result = cli("train", "--env", f"{REFERENTIAL},CartPole-v1", *brief)
    assert [row["env"] for row in json.loads(result.stdout)["rows"]] == [REFERENTIAL, "CartPole-v1"]


def test_a_scripts_own_games_reach_workers_and_are_part_of_a_run(tmp_path):
    write_game(script := tmp_path / "script.py", "REWARD")
    script.write_text(
        script.read_text()
        + """
import sys, lexcli
REWARD, jobs = map(int, sys.argv[1:])
given = dict(steps=0, episodes=1, seed=1, jobs=jobs, output="runs.csv")
print(lexcli.sweep("train", env=["Mine-v0", Mine, lambda: Mine()], **given).columns["mean_reward"])
"""
    )
    run = partial(subprocess.run, cwd=tmp_path, capture_output=True, text=True)
    for jobs in "21":  # The second finds the runs stored.
        result = run([sys.executable, script, "3", jobs])
        assert result.stdout == "[3.0, 3.0, 3.0]\n", result.stderr
    assert "has changed" in run([sys.executable, script, "4", "1"]).stderr


@pytest.mark.parametrize("name", ["my_game.py:Mine-v0", "my_game:Mine-v0", "random.py:Mine-v0"])
def test_an_edit_is_always_seen(tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path.copy())
    file = tmp_path / f"{name.split(':')[0].removesuffix('.py')}.py"
    for reward in (1, 2):
        write_game(file, reward)
        assert lexcli.train(env=name, **BRIEF).mean_reward == reward
    write_game(file, "my_rewards.REWARD")
    file.write_text("import my_rewards\n" + file.read_text())
    (tmp_path / "my_rewards.py").write_text("REWARD = 3")
    assert lexcli.sweep("train", env=name, output="runs.csv", **BRIEF).columns["mean_reward"] == [3]
    (tmp_path / "my_rewards.py").write_text("REWARD = 4")
    assert lexcli.train(env=name, **BRIEF).mean_reward == 4
    with pytest.raises(lexcli.InputError, match=r"my_rewards\.py has changed"):
        lexcli.sweep("train", env=name, output="runs.csv", **BRIEF)
    write_game(file, 5, "Other-v0")
    with pytest.raises(lexcli.InputError, match="must register"):
        lexcli.train(env=name, **BRIEF)


def test_a_class_needs_no_registering_and_is_not_taken_for_its_namesake(tmp_path):
    write_game(file := tmp_path / "taxi.py", 7)
    file.write_text(file.read_text() + "Taxi = Mine")
    assert lexcli.train(env=f"{file}:Taxi", **BRIEF).mean_reward == 7


class InTurn(Sampler):
    """It goes through its objects in order, as a game over a data set does."""

    observation_space, shown = Discrete(40), -1

    def reset(self, **options):
        self.shown = (self.shown + 1) % 40
        return self.shown, {"meaning": {"object": np.int64(self.shown), "place": np.ones(2)}}

    def step(self, action):
        return 0, 0, True, False, {}


def test_a_game_with_its_own_order_is_played_through_and_its_attributes_keep_their_names():
    run = lexcli.train(env=InTurn, **BRIEF | {"episodes": 80})
    expected = [{"object": place, "place_1": 1, "place_2": 1} for place in range(40)]
    assert [line["meaning"] for line in run.meanings()] == expected * 2
    assert language_chart(run.snapshots[-1]).x.label == "object, place_1, place_2"


@pytest.mark.parametrize(
    ("reward", "key", "warning"),
    [
        (np.random.default_rng(1).random, "", "does not follow its seed"),
        (float, "is_success", "only when it is true"),
        (float, "meaning", "for only some steps"),
    ],
)
def test_a_game_that_would_mislead_is_warned_of(caplog, reward, key, warning):
    def step(self, action):
        return np.zeros(3), reward(), True, False, {key: 1} if random.random() < 0.5 else {}

    lexcli.train(env=changed(step=step), **BRIEF)
    assert [warning in message for message in caplog.messages] == [True]


def test_the_default_evaluation_counts_enough_words():
    run = lexcli.train(
        env=changed(
            step=lambda *_: (np.zeros(3), 0, True, False, {}),
            reset=lambda self, **_: (np.full(3, 0.1), {}),
        ),
        size=256,
        steps=0,
        seed=1,
    )
    assert 7.9 < run.entropy < 8 and run.row()["episodes"] is None


def test_every_point_of_a_curve_is_measured_alike():
    settings = TrainSettings(
        game="recon", size=256, steps=2000, learning_rate=1e-9, episodes=50_000
    )
    run = run_training(settings, 1, snapshots=5, brief=True)
    assert len({len(snapshot.on_curve.episodes.lengths) for snapshot in run.snapshots}) == 1
    assert np.ptp(learning_curves(run.snapshots)[0].layers[0].y) < 0.01
    assert run.row() == run_training(settings, 1).row()


def test_endless_episodes_are_cut_off_and_slow_ones_can_be_stopped(monkeypatch, caplog):
    monkeypatch.setattr(stepping, "LONGEST_EPISODE", 20)
    assert lexcli.train(env=Sampler, env_length=-1, **BRIEF).mean_steps == 20
    assert "cut off" in caplog.text

    def progress(done, total):
        raise Cancelled(done)

    with pytest.raises(Cancelled, match=r"^0$"):
        lexcli.train(env=Sampler, progress=progress)


class Counting(Sampler):
    """It sees its step's number, and may tell ten times that as the meaning."""

    def __init__(self, tells):
        super().__init__(Discrete(5), length=3)
        self.tells = tells

    def reset(self, **options):
        super().reset(**options)
        return 0, {"meaning": (0, "red")} if self.tells == "before" else {}

    def step(self, action):
        _, *rest, _ = super().step(action)
        told = {"before": (10 * self.steps, "red"), "after": (10 * self.steps - 10, "red")}
        return self.steps, *rest, {"meaning": told[self.tells]} if self.tells in told else {}


@pytest.mark.parametrize("tells", ["before", "after", "never"])
def test_a_meaning_is_written_for_each_step(tmp_path, tells):
    run = lexcli.train(env=Counting, env_tells=tells, meanings=tmp_path / "m.jsonl", **BRIEF)
    lines = list(map(json.loads, (tmp_path / "m.jsonl").read_text().splitlines()))
    episode = [[step] if tells == "never" else [10 * step, "red"] for step in range(3)]
    assert [line["meaning"] for line in lines] == episode * 9
    assert [line["message"] for line in lines] == [[w] for words in run.messages() for w in words]


def test_built_in_games_mean_their_class_or_what_the_sender_sees():
    run = lexcli.train(game="signal", steps=10_000, size=4, seed=1)
    pairs = Counter((*line["meaning"], *line["message"]) for line in run.meanings())
    assert {kind for kind, _ in pairs} == set(range(32))
    assert sum(max(pairs[kind, word] for word in range(4)) for kind in range(32)) > 0.7 * 3000
    run = lexcli.train(steps=0, episodes=5, seed=1)
    places = np.array([line["meaning"] for line in run.meanings()]).reshape(5, 27, 2)
    assert np.abs(np.diff(places, axis=1)).max() < 0.01  # Each episode's steps are together.


def test_the_language_of_many_dimensions_is_drawn_where_its_words_differ():
    run = lexcli.train(
        env=partial(Sampler, Box(-1, 1, (12,))), **BRIEF | {"episodes": 500, "size": 2}
    )
    first, second = language_chart(run.snapshots[-1]).layers
    assert abs(np.mean(first.x) - np.mean(second.x)) > 2 * np.std(first.x)


class OneHot(Sampler):
    def reset(self, **options):
        return np.eye(100)[super().reset(**options)[0].argmax()], {}

    def step(self, action):
        return np.eye(100)[0], 0, True, False, {}


def test_one_hot_observations_are_drawn_as_classes():
    run = lexcli.train(env=partial(OneHot, Box(0, 1, (100,))), **BRIEF)
    chart = language_chart(run.snapshots[-1])
    assert "place of the 1" in chart.x.label


def changed(**methods):
    return type("Game", (Sampler,), methods)


@pytest.mark.parametrize(
    ("env", "message"),
    [
        ("Nothing-v0", "cannot make"),
        ("", "cannot make"),
        ("no_such_module:A-v0", "cannot import"),
        ("no_such_file.py:A-v0", "no file"),
        (partial(lambda made: made, Sampler()), "a new environment at each call"),
        (Sampler(), "a class, or a function"),
        (partial(Sampler, colour=1), "unexpected keyword argument 'colour'"),
        (partial(Sampler, Dict(a=Discrete(2))), "keys sender and receiver"),
        (partial(Sampler, Text(5)), "in its observations"),
        (partial(Sampler, None, Box(0, 5, (2,), int)), "Use MultiDiscrete"),
        (partial(Sampler, None, Box(-np.inf, np.inf, (2,))), "bounded Box"),
        (object, "old Gym"),
        (changed(reset=lambda self: np.zeros(3)), "old Gym"),
        (changed(reset=lambda self, **options: np.zeros(3)), "old Gym"),
        (changed(step=lambda self, action: (np.zeros(3), 0, True, {})), "old Gym"),
        (changed(step=lambda self, action: (np.zeros(3), np.nan, True, False, {})), "finite"),
        (changed(step=lambda self, action: 1 / 0), r"ZeroDivisionError.*test_own_games.py, line"),
    ],
)
def test_what_cannot_be_played_is_refused(env, message):
    with pytest.raises(lexcli.InputError, match=message):
        lexcli.train(env=env)


def test_too_many_weights_are_refused():
    with pytest.raises(lexcli.InputError, match="weights"):
        lexcli.train(env=partial(Sampler, Box(0, 1, (50, 1000))), hidden=1024)


def test_agents_that_diverge_still_make_lawful_moves():
    game = partial(Sampler, None, Box(-1, 1, (2,)))
    assert lexcli.train(env=game, **BRIEF | {"learning_rate": 1e4, "steps": 500}).diverged


def test_compiled_rules_of_ones_own_are_played_as_built_in_ones(tmp_path):
    (file := tmp_path / "signal.py").write_text(Path(signal.__file__).read_text())
    run = lexcli.train(game=file, save=tmp_path / "agents.npz", **BRIEF)
    assert run.row() == lexcli.train(game="signal", **BRIEF).row() | {"game": str(file)}
    assert lexcli.load_agents(tmp_path / "agents.npz", game=file).row() == run.row()
    with pytest.raises(lexcli.InputError, match="if you trust it"):
        lexcli.load_agents(tmp_path / "agents.npz")


def test_the_compiled_example_is_learnt_and_its_words_are_counted():
    given = {"game": EXAMPLES / "compiled_game.py", "seed": 1}
    run = lexcli.train(steps=20_000, **given)
    assert run.success_rate > 0.8 and list(run.meanings()[0]["meaning"]) == ["colour", "shape"]
    assert lexcli.train(size=1024, steps=0, env_values=2, **given).evaluation.counts.sum() > 50_000
    mixed = lexcli.sweep("train", game=["signal", given["game"]], steps=0)
    assert mixed.columns["episodes"] == [3000, 3000]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("observation[1] = 0", "Check the sizes"),
        ("observation[0] = np.random.random()", "no seed reaches"),
        ("helper(observation)", "Check the sizes"),
        ("helper.py_func(observation)", "does not compile"),
        ("pass", "not a bool"),
        ("observation[0] = LEVEL", "changes the global LEVEL"),
    ],
)
def test_faulty_rules_are_refused(tmp_path, line, message):
    (file := tmp_path / "faulty.py").write_text(
        "import numba, numpy as np\nfrom lexcli.games import *\n"
        "@numba.njit\ndef helper(numbers): numbers[1] = 0\n"
        f"def reset(state, observation, generator): {line}\n"
        "def step(state, observation, action, generator): return 0.0, True\n"
        f"def game(): {'global LEVEL; LEVEL = 1;' * ('LEVEL' in line)}"
        "return Game(Interface(1, 1), reset, step)\n"
    )
    with pytest.raises(lexcli.InputError, match=message):
        lexcli.train(game=file, **BRIEF)


def test_a_lone_run_notes_an_idle_setting_and_feeds_meaning(caplog):
    run = lexcli.train(env="FrozenLake-v1", world_radius=5, steps=0, episodes=9, seed=1)
    assert "world_radius has no effect" in caplog.text
    assert lexcli.meaning(run.meanings(), shuffles=0).rows[0]["rows"] == sum(run.evaluation.counts)
