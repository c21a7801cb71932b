"""The same training compiled whole by JAX, eight runs at once: the fastest peer we know on a CPU.

Usage: taskset -c 0 python jax_ppo.py (needs jax and optax). Prints CPU seconds of training per
50,000-step run, leaving out the 6 to 8 s that JAX takes to compile each shape.
"""

import time

import jax
import jax.numpy as jnp
import optax
from jax import lax, random

RUNS, ROLLOUTS, BUFFER, BATCH, EPOCHS, GAMMA, LAMBDA = 8, 196, 256, 64, 10, 0.9, 0.95
LAYERS = [(2, 32), (32, 64), (64, 32), (32, 2), (2, 32), (32, 64), (64, 1)]
GAINS = [2**0.5, 2**0.5, 2**0.5, 0.01, 2**0.5, 2**0.5, 1.0]
OPTIMISER = optax.chain(optax.clip_by_global_norm(0.5), optax.adam(3e-3, eps=1e-5))


def initial(key):
    layers = [
        (jax.nn.initializers.orthogonal(gain)(part, shape), jnp.zeros(shape[1]))
        for part, shape, gain in zip(random.split(key, len(LAYERS)), LAYERS, GAINS, strict=True)
    ]
    return {"layers": layers, "log_std": jnp.zeros(2)}


def forward(params, seen, key):
    def layer(index, x):
        weight, bias = params["layers"][index]
        return x @ weight + bias

    logits = layer(1, jnp.tanh(layer(0, seen)))
    message = jax.nn.softmax((logits + random.gumbel(key, logits.shape)) / 1.5)
    value = layer(6, layer(5, jnp.tanh(layer(4, seen))))[..., 0]
    return layer(3, jnp.tanh(layer(2, message))), value


def log_prob(params, mean, action):
    log_std = params["log_std"]
    return (-0.5 * ((action - mean) / jnp.exp(log_std)) ** 2 - log_std).sum(-1)


def start(key):
    area, turn = random.uniform(key, (2,))
    angle = 2 * jnp.pi * turn
    return jnp.sqrt(1 + 80 * area) * jnp.array([jnp.cos(angle), jnp.sin(angle)])


def collect(params, episode, key):
    def step(episode, key):
        position, steps = episode
        word_key, action_key, start_key = random.split(key, 3)
        mean, value = forward(params, position / 9, word_key)
        action = mean + jnp.exp(params["log_std"]) * random.normal(action_key, (2,))
        move = jnp.clip(action, -1, 1)
        moved = position + move / jnp.maximum(1, jnp.linalg.norm(move))
        distance = jnp.linalg.norm(moved)
        done = (distance <= 1) | (steps >= 26)
        reward = jnp.linalg.norm(position) - distance + (distance <= 1)
        episode = jnp.where(done, start(start_key), moved), jnp.where(done, 0, steps + 1)
        return episode, (position / 9, action, log_prob(params, mean, action), value, reward, done)

    def look_back(carry, row):
        (advantage, next_value), (reward, value, done) = carry, row
        advantage = reward + GAMMA * (1 - done) * (next_value + LAMBDA * advantage) - value
        return (advantage, value), advantage

    episode, (seen, action, old, value, reward, done) = lax.scan(
        step, episode, random.split(key, BUFFER)
    )
    last = forward(params, episode[0] / 9, key)[1]
    _, advantage = lax.scan(look_back, (0.0, last), (reward, value, done), reverse=True)
    return episode, (seen, action, old, advantage, advantage + value), reward.mean()


def loss(params, batch, key):
    seen, action, old, advantage, target = batch
    mean, value = forward(params, seen, key)
    advantage = (advantage - advantage.mean()) / (advantage.std() + 1e-8)
    ratio = jnp.exp(log_prob(params, mean, action) - old)
    gain = jnp.minimum(advantage * ratio, advantage * jnp.clip(ratio, 0.8, 1.2))
    return 0.5 * ((value - target) ** 2).mean() - gain.mean()


def train(key):
    def cycle(carry, key):
        learner, episode = carry
        play_key, learn_key = random.split(key)
        episode, buffer, reward = collect(learner[0], episode, play_key)

        def update(learner, minibatch):
            (params, state), (rows, key) = learner, minibatch
            gradient = jax.grad(loss)(params, [column[rows] for column in buffer], key)
            change, state = OPTIMISER.update(gradient, state)
            return (optax.apply_updates(params, change), state), None

        orders = jax.vmap(lambda k: random.permutation(k, BUFFER))(random.split(learn_key, EPOCHS))
        rows = orders.reshape(-1, BATCH)
        learner, _ = lax.scan(update, learner, (rows, random.split(learn_key, len(rows))))
        return (learner, episode), reward

    params = initial(key)
    carry = (params, OPTIMISER.init(params)), (start(key), 0)
    return lax.scan(cycle, carry, random.split(key, ROLLOUTS))[1][-10:].mean()


if __name__ == "__main__":
    keys = random.split(random.key(0), RUNS)
    compiled = jax.jit(jax.vmap(train)).lower(keys).compile()
    began = time.process_time()
    rewards = compiled(keys).block_until_ready()
    seconds = (time.process_time() - began) / RUNS
    assert rewards.mean() > 0.8, "the agents did not learn"
    print(seconds)
