"""The sb3 engine: the same training by Stable-Baselines3 and PyTorch."""
