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
from lexcli.models.train.agents import Agents, Diverged
from lexcli.models.train.environments import GameEnvironment
from lexcli.models.train.game import Interface, built_in
from lexcli.models.train.own_games import (
    Environment,
    borrowed_generators,
    interface_of,
    make_environment,
)
from lexcli.models.train.sb3.policy import BottleneckPolicy
from lexcli.models.train.settings import TrainSettings

_STEPS_PER_REPORT = 32


def new_model(
    settings: TrainSettings, environment: Environment, interface: Interface, seed: int
) -> PPO:
    with warnings.catch_warnings():
        # A short last minibatch is part of the experiments.
        warnings.filterwarnings("ignore", "You have specified a mini-batch size")
        model = PPO(
            BottleneckPolicy,
            environment,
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
            policy_kwargs={"settings": settings, "interface": interface},
            seed=stable_hash(seed, "training") % 2**32,
            device="cpu",
        )
    model.set_logger(Logger(None, []))  # The default one leaves a folder behind for every run.
    return model


def open_game(settings: TrainSettings) -> tuple[Environment, Interface]:
    if settings.env is None:
        return GameEnvironment(**settings.columns()), built_in(settings.game).interface
    environment = make_environment(settings.env)
    return environment, interface_of(environment)


def learn(
    settings: TrainSettings, seed: int, stops: Iterable[int], progress: Progress
) -> Generator[Agents, None, None]:
    """Train, and yield the agents after each of these numbers of rollouts.

    Runs in one process take turns, because they share PyTorch's and numpy's global generators.
    """
    with ExitStack() as borrowed:
        borrowed.enter_context(borrowed_generators(seed, progress))
        borrowed.enter_context(torch.random.fork_rng(devices=[]))
        borrowed.callback(torch.set_num_threads, torch.get_num_threads())
        torch.set_num_threads(1)  # More would be slower at this size, and would change the sums.
        environment, interface = open_game(settings)
        borrowed.enter_context(environment)
        model = new_model(settings, environment, interface, seed)
        policy = cast(BottleneckPolicy, model.policy)

        def report(*unused: Any) -> None:
            progress(model.num_timesteps, settings.rollouts * settings.buffer_size)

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
            yield Agents(settings, seed, steps, interface, weights)
