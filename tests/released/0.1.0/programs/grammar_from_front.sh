#!/bin/sh
# Take one grammar from the searched front, list its strongest attractions, and let it write.
set -eu

lexcli pareto --seed 1 --shuffles 0 --beta 0.475 --save-partition classes.tsv --overwrite \
    --summary --columns corpus,quality_dendrogram,quality_search
lexcli grammar --partition classes.tsv --columns coupling,count,first,second --no-header |
    awk -F, '$2 >= 20' | LC_ALL=C sort -t, -k1,1g | head -n 5
lexcli grammar --partition classes.tsv --generate 3 --seed 1 --columns text
