"""Rules that lexcli compiles: the sender sees a colour and a shape, and the receiver names both.

Train on it with: lexcli train --game examples/compiled_game.py --env-arg values=2,3,4
"""

from lexcli.games import LOST, WON, Game, Interface, below

VALUES, COLOUR, SHAPE = range(3)  # The places in the state.


def reset(state, observation, generator):
    values = int(state[VALUES])
    state[COLOUR], state[SHAPE] = below(generator, values), below(generator, values)
    observation[:] = 0
    observation[int(state[COLOUR])] = observation[values + int(state[SHAPE])] = 1


def step(state, observation, action, generator):
    right = (action[0] == state[COLOUR]) + (action[1] == state[SHAPE])
    return right / 2, WON if right == 2 else LOST


def attributes(observations):
    colours, shapes = observations.reshape(len(observations), 2, -1).argmax(axis=2).T
    return {"colour": colours, "shape": shapes}


def game(values=3):
    interface = Interface(sees=2 * values, choices=(values, values))
    return Game(interface, reset, step, state=[values, 0, 0], meaning=attributes)


if __name__ == "__main__":
    import lexcli

    run = lexcli.train(game=__file__, env_arg={"values": 4}, steps=10_000, seed=1)
    print(f"entropy {run.entropy:.2f} bits, success {run.success_rate:.0%}")
