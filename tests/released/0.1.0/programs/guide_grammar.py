import lexcli

fitted = lexcli.grammar(classes=12)  # or lexcli.grammar("speeches/", symbols="words", window=3)
fitted.rows, fitted.summary  # tables; pandas.DataFrame(fitted.rows) takes one as it is
fitted.classes  # {name: symbols}
fitted.pairs[1, 2].coupling  # a K × K array; also count, probability and energy
fitted.at(5).generate(3, seed=1)  # another level, without reading the corpus again
fitted.tree
lexcli.grammar(moves="flip").spin_matrix
lexcli.grammar(partition={"NN": "noun", "NNS": "noun"})
