"""Hold a schoolbook set of word classes against the best grammars of the embedded sample."""

import lexcli

SCHOOLBOOK = [
    ["NN", "NNS", "NNP", "NNPS"],
    ["VB", "VBD", "VBG", "VBN", "VBP", "VBZ", "MD"],
    ["JJ", "JJR", "JJS"],
    ["RB", "RBR", "RBS", "WRB"],
    ["PRP", "PRP$", "WP", "WP$", "EX"],
    ["DT", "PDT", "WDT"],
    ["IN", "TO"],
]

result = lexcli.pareto(partition=SCHOOLBOOK, objectives="information", seed=1)
schoolbook = result.rows[-1]
print(f"{schoolbook['classes']} schoolbook classes keep {schoolbook['information']:.3f} bits.")

best = result.grammar(classes=schoolbook["classes"])
print(f"As many searched classes keep {best.summary[0]['information']:.3f} bits:")
for symbols in best.classes.values():
    print("  ", *symbols)
for sentence in best.generate(3, seed=1):
    print("It writes:", sentence["text"])
print(result.verdict)
