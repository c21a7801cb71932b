"""Users' own games, beside the sb3 engine. Run: python -m benchmarks.own_games"""

import time
from pathlib import Path

import gymnasium

import lexcli
from benchmarks.harness import Figure, best_time, report
from benchmarks.train import our_seconds, ratio, sb3_seconds
from lexcli.models.train.games import nav
from lexcli.models.train.run import replay

REFERENTIAL = f"{Path(__file__).parents[1] / 'examples' / 'referential_game.py'}:Referential-v0"
STEPS = 50_000


def bare_seconds(name):
    """What the environment's own steps cost, with no wrapper and no agent."""
    environment = gymnasium.make(name).unwrapped
    environment.reset(seed=0)
    actions = [environment.action_space.sample() for _ in range(100)] * (STEPS // 100)

    def play():
        for action in actions:
            if environment.step(action)[2]:
                environment.reset()

    return best_time(play, 2, time.process_time)


def environments():
    for name in ("CartPole-v1", "Pendulum-v1", REFERENTIAL):
        short, agents = name.rpartition(":")[2], lexcli.train(env=name, seed=1).agents
        # Both engines end with the same evaluation.
        theirs = sb3_seconds(env=name) + best_time(lambda a=agents: replay(a), 1, time.process_time)
        target = None if name == REFERENTIAL else 20
        job = f"A default run on {short}"
        yield ratio(job, our_seconds(env=name), theirs, "the sb3 engine", target)
        if target:
            seconds, bare = our_seconds(env=name, episodes=1), bare_seconds(name)
            detail = f"the game's own steps take {bare:.2f} s"
            yield Figure(f"{STEPS:,} steps of {short}", seconds, "s", at_most=1, detail=detail)


def compiled_rules():
    keywords = {"world_radius": 9, "goal_radius": 1, "reward": "shaped"}
    ours = our_seconds(game=nav.__file__, env_arg=keywords, episodes=3000)
    yield ratio("`nav` as a `--game FILE.py`", ours, our_seconds(), "the built-in game", 0.9)


def sweeps():
    one, two = (
        best_time(
            lambda j=jobs: lexcli.sweep("train", env="CartPole-v1", runs=12, seed=1, jobs=j), 1
        )
        for jobs in (1, 2)
    )
    yield Figure("A sweep of CartPole on two cores", one / two, "× one core", at_least=1.7)


def measure():
    yield from environments()
    yield from compiled_rules()
    yield from sweeps()


if __name__ == "__main__":
    report(measure())
