"""Drive Stable-Baselines3's PPO."""

import warnings
from collections.abc import Generator, Iterable
from contextlib import ExitStack
from typing import Any, cast

import torch
from stable_baselines3 import PPO
from stable_baselines3.common.logger import Logger

from lexcli.core.progress import Progress
from lexcli.core.seeds import stable_hash
from lexcli.models.train.agents import Agents, Diverged, design_of
from lexcli.models.train.arena import Arena, Rules
from lexcli.models.train.environments import GameEnvironment
from lexcli.models.train.own.seeding import borrowed_generators
from lexcli.models.train.sb3.policy import BottleneckPolicy
from lexcli.models.train.settings import TrainSettings

_STEPS_PER_REPORT = 32


def new_model(settings: TrainSettings, arena: Arena, seed: int) -> PPO:
    with warnings.catch_warnings():
        # A short last minibatch is part of the experiments.
        warnings.filterwarnings("ignore", "You have specified a mini-batch size")
        model = PPO(
            BottleneckPolicy,
            GameEnvironment(arena),
            learning_rate=settings.learning_rate,
            n_steps=settings.buffer_size,
            batch_size=settings.batch_size,
            n_epochs=settings.epochs,
            gamma=settings.gamma,
            gae_lambda=settings.gae_lambda,
            clip_range=settings.clip_range,
            ent_coef=settings.entropy_coefficient,
            vf_coef=settings.value_coefficient,
            max_grad_norm=settings.max_grad_norm,
            policy_kwargs={"design": design_of(settings, arena.game.interface)},
            seed=stable_hash(seed, "training") % 2**32,
            device="cpu",
        )
    model.set_logger(Logger(None, []))  # The default one leaves a folder behind for every run.
    return model


def learn(
    settings: TrainSettings, rules: Rules, seed: int, stops: Iterable[int], progress: Progress
) -> Generator[Agents, None, None]:
    """Train, and yield the agents after each of these numbers of rollouts.

    Runs in one process take turns, because they share PyTorch's and numpy's global generators.
    """
    model: PPO | None = None

    def report(*unused: Any) -> None:
        progress(model.num_timesteps if model else 0, settings.rollouts * settings.buffer_size)

    with ExitStack() as borrowed:
        borrowed.enter_context(borrowed_generators(seed, report))
        borrowed.enter_context(torch.random.fork_rng(devices=[]))
        borrowed.callback(torch.set_num_threads, torch.get_num_threads())
        torch.set_num_threads(1)  # More would be slower at this size, and would change the sums.
        model = new_model(settings, borrowed.enter_context(rules.open(report)), seed)
        policy = cast(BottleneckPolicy, model.policy)

        def after_step(*unused: Any) -> bool:
            if model.num_timesteps % _STEPS_PER_REPORT == 0:
                report()
            return True

        policy.optimizer.register_step_post_hook(report)
        for stop in stops:
            steps = stop * settings.buffer_size
            try:
                model.learn(steps - model.num_timesteps, after_step, reset_num_timesteps=False)
            except ValueError as error:
                # This is how PyTorch's distributions refuse a NaN, or a spread of zero.
                if not str(error).startswith("Expected parameter"):
                    raise
                raise Diverged(model.num_timesteps) from None
            weights = {n: w.detach().numpy().copy() for n, w in policy.named_weights().items()}
            yield Agents(settings, seed, steps, rules.interface, weights)
