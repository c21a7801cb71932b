"""The numba engine: the networks, their gradients, Adam and PPO, on vector instructions."""
