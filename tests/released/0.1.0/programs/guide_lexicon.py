import lexcli

lexcli.train(seed=1, messages="agents.jsonl")
result = lexcli.lexicon("agents.jsonl", fit=True, size=64, seed=1)
print(result.rows[0]["entropy_corrected"], result.rows[0]["beta"], result.frequencies[0])
