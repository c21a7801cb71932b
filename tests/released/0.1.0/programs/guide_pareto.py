import lexcli

result = lexcli.pareto(seed=1)  # or lexcli.pareto("en.conllu", "es.conllu", effort=10)
result.rows, result.summary, result.transitions
print(result.verdict)
result.grammar(beta=0.4).classes  # a grammar, as from lexcli.grammar; or classes=, energy=

analysis = result.analyses[0]  # one for each corpus
analysis.fronts["search"].points.energy, analysis.bound.entropy  # arrays
