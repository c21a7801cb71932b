"""Where the branches of a heat map's dendrogram lie."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from lexcli.charts.model import Tree


class Tip(NamedTuple):
    height: float
    row: float


def joins(tree: Tree) -> Iterator[tuple[Tip, Tip, Tip]]:
    """For each join, the tips of the two clusters and the tip of the one that they make."""
    tips = {int(leaf): Tip(0, row) for row, leaf in enumerate(tree.leaves)}
    for cluster, join in enumerate(np.asarray(tree.linkage, float), len(tips)):
        first, second = tips.pop(int(join[0])), tips.pop(int(join[1]))
        tips[cluster] = Tip(float(join[2]), (first.row + second.row) / 2)
        yield first, second, tips[cluster]


def tree_height(tree: Tree) -> float:
    return max((joined.height for _, _, joined in joins(tree)), default=0) or 1
