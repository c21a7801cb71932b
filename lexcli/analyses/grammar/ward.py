"""Ward's linkage by chains of nearest neighbours (Müllner, 2011), for large vocabularies.

It gives SciPy's tree. SciPy holds the GIL, so the controls' hundreds of trees would take turns.
"""

import numpy as np

from lexcli.core.arrays import Floats
from lexcli.core.kernels import kernel


def ward(products: Floats, decimals: int) -> Floats:
    """The linkage of points with these inner products, which are overwritten."""
    merges = _merge_neighbours(products, 10.0**decimals)
    return _number_nodes(merges[np.argsort(merges[:, 2], kind="stable")])


@kernel
def _number_nodes(merges: Floats) -> Floats:
    """Replace the point that stands for each merged cluster by its node, and add the sizes."""
    count = len(merges) + 1
    parents, sizes = np.arange(2 * count), np.ones(2 * count)
    for merge in range(count - 1):
        first, last = int(merges[merge, 0]), int(merges[merge, 1])
        while parents[first] != first:
            first = parents[first]
        while parents[last] != last:
            last = parents[last]
        parents[first] = parents[last] = count + merge
        merges[merge, 0], merges[merge, 1] = min(first, last), max(first, last)
        merges[merge, 3] = sizes[count + merge] = sizes[first] + sizes[last]
    return merges


@kernel
def _merge_neighbours(distances: Floats, scale: float) -> Floats:
    """The merges as they are found, each with a point of both clusters and the height."""
    count = len(distances)
    halves, sizes = np.empty(count), np.ones(count)
    for point in range(count):
        halves[point] = distances[point, point] / 2
    for point in range(count):
        for other in range(count):
            square = 2 * (halves[point] + halves[other] - distances[point, other])
            distances[point, other] = np.sqrt(max(np.rint(square * scale) / scale, 0.0))
    merges, clusters, chain = np.empty((count - 1, 4)), np.arange(count), np.zeros(count, np.int64)
    length = 0
    for merge in range(count - 1):
        if length == 0:
            chain[0], length = clusters[0], 1
        while True:  # Follow nearest neighbours until two are each other's.
            tip, previous = chain[length - 1], chain[length - 2] if length > 1 else -1
            nearest, height = previous, distances[tip, previous] if length > 1 else np.inf
            for place in range(count - merge):
                other = clusters[place]
                if distances[tip, other] < height and other != tip:
                    nearest, height = other, distances[tip, other]
            if nearest == previous:
                break
            chain[length], length = nearest, length + 1
        first, last, length = min(tip, nearest), max(tip, nearest), length - 2
        remaining = 0
        for place in range(count - merge):
            other = clusters[remaining] = clusters[place]
            remaining += other != first
            share = 1 / (sizes[first] + sizes[last] + sizes[other])
            from_first, from_last = distances[first, other], distances[last, other]
            distances[last, other] = distances[other, last] = np.sqrt(
                (sizes[other] + sizes[first]) * share * from_first * from_first
                + (sizes[other] + sizes[last]) * share * from_last * from_last
                - sizes[other] * share * height * height
            )
        sizes[last] += sizes[first]
        merges[merge, 0], merges[merge, 1], merges[merge, 2] = first, last, height
    return merges
