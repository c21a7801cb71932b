"""The navigation game on plain Stable-Baselines3, at the default settings, on one core.

Usage: python sb3_ppo.py [STEPS]. Prints CPU seconds of training per 50,000 steps.
"""

import sys
import time

import gymnasium as gym
import numpy as np
import torch
from stable_baselines3 import PPO
from stable_baselines3.common.policies import ActorCriticPolicy
from torch import nn

RADIUS = 9.0


class Navigation(gym.Env):
    observation_space = gym.spaces.Box(-4, 4, (2,), np.float32)
    action_space = gym.spaces.Box(-1, 1, (2,), np.float32)

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        distance = np.sqrt(self.np_random.uniform(1, RADIUS**2))
        angle = self.np_random.uniform(0, 2 * np.pi)
        self.position, self.steps = distance * np.array([np.cos(angle), np.sin(angle)]), 0
        return (self.position / RADIUS).astype(np.float32), {}

    def step(self, action):
        before = np.hypot(*self.position)
        self.position = self.position + action / max(1, np.hypot(*action))
        self.steps += 1
        after = np.hypot(*self.position)
        done = bool(after <= 1 or self.steps >= 27)
        reward = before - after + (after <= 1)
        return (self.position / RADIUS).astype(np.float32), reward, done, False, {}


class Agents(nn.Module):
    latent_dim_pi, latent_dim_vf = 32, 64

    def __init__(self):
        super().__init__()
        self.sender = nn.Sequential(nn.Linear(2, 32), nn.Tanh(), nn.Linear(32, 64))
        self.receiver = nn.Sequential(nn.Linear(64, 32), nn.Tanh())
        self.critic = nn.Sequential(nn.Linear(2, 32), nn.Tanh(), nn.Linear(32, 64))

    def forward_actor(self, seen):
        return self.receiver(nn.functional.gumbel_softmax(self.sender(seen), tau=1.5))

    def forward_critic(self, seen):
        return self.critic(seen)

    def forward(self, seen):
        return self.forward_actor(seen), self.forward_critic(seen)


class Policy(ActorCriticPolicy):
    def _build_mlp_extractor(self):
        self.mlp_extractor = Agents()


if __name__ == "__main__":
    torch.set_num_threads(1)
    model = PPO(
        Policy,
        Navigation(),
        n_steps=256,
        batch_size=64,
        learning_rate=3e-3,
        gamma=0.9,
        device="cpu",
    )
    start = time.process_time()
    model.learn(int(sys.argv[1]) if len(sys.argv) > 1 else 50_000)
    print((time.process_time() - start) * 50_000 / model.num_timesteps)
