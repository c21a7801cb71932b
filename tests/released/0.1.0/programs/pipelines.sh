#!/usr/bin/env bash
# lexcli in pipes.
set -euo pipefail

echo "Kendall's tau of entropy against beta:"
lexcli filex --beta 1:1000:200 --seed 1 | lexcli compare - --columns x,n,tau,tau_low,tau_high

echo "The five commonest words of one run:"
lexcli filex --seed 1 --lexicon --columns word,probability --no-header |
    sort -t, -k2 -gr | sed -n 1,5p

echo "Separate commands make one table, since repeated headers are skipped:"
printf '%s\n' 8 32 128 | xargs -I{} lexcli filex --size {} --runs 20 --seed 1 |
    lexcli compare - --columns x,n,tau
