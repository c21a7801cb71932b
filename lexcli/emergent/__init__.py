"""The emergent language system: games, agents, PPO on two engines, and evaluation."""
