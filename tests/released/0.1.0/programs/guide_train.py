import lexcli

run = lexcli.train(learning_rate=1e-3, seed=1, save="agents.npz")
run.entropy, run.success_rate, run.status  # and each other column; run.row() has them all
run.lexicon  # each word's probability
list(run.messages())  # each episode's words
words, actions = run.respond([[0.5, 0.0]])  # the likeliest word for an observation, and the reply

again = lexcli.load_agents("agents.npz", episodes=10_000)
rows = lexcli.sweep("train", size="8:256:6", runs=2, seed=1)  # pandas.DataFrame(rows) takes it
