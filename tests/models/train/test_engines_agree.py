"""The two engines are one algorithm: given the same noise, they do the same arithmetic.

The compiled engine runs one move at a time. Stable-Baselines3's own `collect_rollouts` and `train`
then run on the same weights, and are dealt the random numbers that the compiled engine drew.
"""

import math
from contextlib import ExitStack, nullcontext
from unittest import mock

import gymnasium
import numpy as np
import pytest
import torch
from gymnasium.spaces import Box, Dict, Discrete, MultiDiscrete

from lexcli.core.generator import GOLDEN
from lexcli.models.train.agents import design_of
from lexcli.models.train.arena import load_rules
from lexcli.models.train.compiled import ppo
from lexcli.models.train.compiled.engine import new_learner
from lexcli.models.train.compiled.layout import CHUNK, named_views
from lexcli.models.train.sb3.engine import new_model
from lexcli.models.train.settings import GAMES, TrainSettings
from tests.models.train.twins import gumbel_noise

CASES = [
    *({"game": game, "agents": agents} for game in GAMES for agents in ("released", "printed")),
    {"buffer_size": 65},  # The last minibatch has one row.
    {"buffer_size": 65, "agents": "printed"},
    {"buffer_size": 2},
    {"buffer_size": 200, "batch_size": 150},  # A minibatch spans three chunks.
    {"size": 37, "game": "signal", "entropy_coefficient": 0.3},
    {"size": 37, "game": "signal", "agents": "printed"},
    {"size": 1},
    {"size": 256, "temperature": 0.1},
    {"learning_rate": 0.1, "reward": "base", "world_radius": 2},
    {"entropy_coefficient": 0.1, "value_coefficient": 2, "max_grad_norm": 1e3, "clip_range": 0.01},
    {"gamma": 1, "gae_lambda": 0.5},
]


class Wander(gymnasium.Env):
    """It times out or ends every few steps, and each agent has a view of its own."""

    def __init__(self, actions):
        self.observation_space = Dict(sender=Box(-1, 1, (2, 2)), receiver=Discrete(3))
        self.action_space = MultiDiscrete([3, 2, 5]) if actions == "many" else Box(-3, 0.5, (3,))

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        return self.observation_space.sample(), {}

    def step(self, action):
        ends = self.np_random.random(2) < 0.15
        return self.observation_space.sample(), np.sin(action).sum(), *ends, {}


CASES += [
    *({"env": Wander, "env_actions": actions} for actions in ("many", "box")),
    {"env": Wander, "env_actions": "many", "agents": "printed", "entropy_coefficient": 0.3},
    {"env": "CartPole-v1", "env_max_episode_steps": 15},
    {"env": "Pendulum-v1", "env_max_episode_steps": 15},
    {"hidden": 5, "game": "signal"},
    {"hidden": 70},
    {"hidden": 40, "agents": "printed"},
]


class Recorder(gymnasium.Wrapper):
    """Notes what a game gave, or with `script` gives that again in place of its own."""

    def __init__(self, env, given, script=False):
        super().__init__(env)
        self.given, self.script = given, script

    def _give(self, result):
        if self.script:
            return self.given.pop(0)
        self.given.append(result)
        return result

    def reset(self, **options):
        return self._give(self.env.reset(**options))

    def step(self, action):
        return self._give(self.env.step(action))


class Pair:
    """Both engines, some way into training, so that no weight is still at a special value."""

    def __init__(self, given, opened):
        self.settings = TrainSettings.of({"buffer_size": 87, "epochs": 2} | given)
        rules = load_rules(self.settings)
        self.given = []
        if self.settings.env:
            make = rules._make
            rules._make = lambda: Recorder(make(), self.given, script=len(self.given) > 0)
        arena, self.design = opened(rules), design_of(self.settings, rules.interface)
        self.game = arena.game
        self.learner = new_learner(self.settings, self.design, arena.worlds, seed=5)
        assert ppo.advance(self.learner, self.game.reset, self.game.step, 3, 10**6)
        self.learner.moments[:] = self.learner.clock[ppo.UPDATES] = 0
        self.model = new_model(self.settings, opened(rules), seed=5)
        self.theirs = self.model.policy.named_weights()
        self.copy_weights(self.views(self.learner.network.weights))
        self.noise = []

    def views(self, layers):
        named = named_views(layers, self.design)
        return {name: view.copy() for name, view in named.items()}

    def copy_weights(self, weights):
        assert weights.keys() == self.theirs.keys()
        for name, values in weights.items():
            self.theirs[name].data.copy_(torch.from_numpy(values))

    def move(self):
        assert ppo.advance(self.learner, self.game.reset, self.game.step, 10**6, 1)

    def note_noise(self, state, rows):
        """Note the noise of a forward pass that began with the generator in this state."""
        chunks = [min(CHUNK, rows - first) for first in range(0, rows, CHUNK)]
        self.noise.append(gumbel_noise(state, chunks, self.settings.size))

    def dealing_noise(self):
        def gumbel_softmax(logits, tau):
            return ((logits + torch.from_numpy(self.noise.pop(0))) / tau).softmax(-1)

        return mock.patch("torch.nn.functional.gumbel_softmax", gumbel_softmax)

    def roll_out(self):
        """Fill both buffers. Stable-Baselines3 gets our actions and what our game made of them."""
        learner, buffer, steps = self.learner, self.learner.buffer, self.settings.buffer_size
        self.given[:] = self.given[-1:]
        time_outs = 0
        for step in range(steps):
            self.note_noise(learner.generator[0], 1)
            known = len(self.given)
            self.move()
            if self.given[known:] and self.given[known][2:4] == (False, True):
                passes = np.uint64(1 + (step == steps - 1))
                self.note_noise(np.subtract(learner.generator[0], np.multiply(GOLDEN, passes)), 1)
                time_outs += 1
        assert time_outs or not self.settings.env
        self.note_noise(np.subtract(learner.generator[0], GOLDEN), 1)  # For the last value.
        actions = torch.from_numpy(buffer.actions.copy())[:, None]
        choices = len(self.game.interface.choices)
        drawn = actions[:, 0].long() if choices == 1 else actions.long() if choices else actions
        seen = np.vstack([buffer.observations, learner.worlds.observations])
        replies = zip(seen[1:, None], buffer.rewards[:, None], buffer.done[:, None], strict=True)
        scripted = mock.patch.object(
            self.model.env, "step", side_effect=[(*r, [{}]) for r in replies]
        )
        self.given[:1] = [(self.given[0][0], {})] if self.given else []
        _, callback = self.model._setup_learn(steps)
        self.model._last_obs = seen[:1]
        with (
            self.dealing_noise(),
            mock.patch.object(self.model.policy.action_dist, "sample", side_effect=list(drawn)),
            nullcontext() if self.settings.env else scripted,
        ):
            self.model.collect_rollouts(self.model.env, callback, self.model.rollout_buffer, steps)

    def update(self):
        """Each engine's loss, gradient and new weights, for every minibatch of every epoch."""
        learner, settings, ours, theirs, orders = self.learner, self.settings, [], [], []
        for _ in range(settings.epochs):
            for first in range(0, settings.buffer_size, settings.batch_size):
                self.move()
                rows = min(settings.batch_size, settings.buffer_size - first)
                drawn = np.multiply(GOLDEN, np.uint64(math.ceil(rows / CHUNK)))
                self.note_noise(np.subtract(learner.generator[0], drawn), rows)
                layers = learner.gradients.weights, learner.network.weights
                ours.append((learner.chunk.losses.sum(), *map(self.views, layers)))
            orders.append(learner.buffer.order.copy())

        def backward(loss, differentiate=torch.Tensor.backward):
            differentiate(loss)
            theirs.append([loss.item(), {n: w.grad.numpy().copy() for n, w in self.theirs.items()}])

        def after_step(*unused):
            theirs[-1].append({n: w.detach().numpy().copy() for n, w in self.theirs.items()})
            self.copy_weights(ours[len(theirs) - 1][2])  # Rounding errors must not compound.

        self.model.policy.optimizer.register_step_post_hook(after_step)
        with (
            self.dealing_noise(),
            mock.patch("numpy.random.permutation", side_effect=orders),
            mock.patch.object(torch.Tensor, "backward", backward),
        ):
            self.model.train()
        assert not self.noise
        return zip(ours, theirs, strict=True)


def largest(arrays):
    return max(np.abs(values).max() for values in arrays)


@pytest.fixture
def opened():
    with ExitStack() as stack:
        yield lambda rules: stack.enter_context(rules.open(lambda: None))


@pytest.mark.parametrize("given", CASES)
def test_same_advantages_loss_gradients_and_weights(given, opened):
    pair = Pair(given, opened)
    pair.roll_out()
    ours, theirs = pair.learner.buffer, pair.model.rollout_buffer
    close = {"rtol": 2e-5, "atol": 2e-5}
    np.testing.assert_allclose(ours.values[:-1], theirs.values[:, 0], **close)
    np.testing.assert_allclose(ours.log_probabilities, theirs.log_probs[:, 0], **close)
    np.testing.assert_allclose(ours.advantages, theirs.advantages[:, 0], **close)

    for (loss, gradient, weights), (their_loss, their_gradient, their_weights) in pair.update():
        np.testing.assert_allclose(loss, their_loss, **close)
        scale = largest(their_gradient.values())
        for name in weights:
            own_scale = largest([their_gradient[name]])
            error = largest([gradient[name] - their_gradient[name]])
            assert error <= 1e-4 * own_scale + 2e-6 * scale, name
            # Adam divides by a gradient's size, which magnifies the rounding of tiny ones.
            error = largest([weights[name] - their_weights[name]])
            assert error <= 2e-3 * pair.settings.learning_rate, name
