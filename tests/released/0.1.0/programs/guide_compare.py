import lexcli

study = lexcli.compare(only="size", steps=5000, seed=1, runs_dir="runs")
print(list(study.rows), study.summary[0])
again = lexcli.compare("runs/paper-filex-size.csv", "runs/paper-nav-size.csv")
