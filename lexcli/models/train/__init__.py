"""Agents that learn a language by PPO: games, two engines, and evaluation."""
