"""The columns of each table, so that a request for another is refused before the work."""

from lexcli.corpus.settings import RECORDED

_PAIR = ["first", "second"]
_POSITIONS = ["first_position", "second_position"]
_COSTS = ["energy", "mean_energy", "bits_per_symbol"]
_LISTINGS = {
    "spins": [*_PAIR, *_POSITIONS, "j", "basis"],
    "tree": ["node", "left", "right", "height", "size", "classes", "left_symbols", "right_symbols"],
    "generate": ["sentence", "length", "text", "seed"],
    "score": ["sentence", "length", *_COSTS, "unknown", "scored"],
}


def row_columns(listing: str, window: int) -> list[str]:
    if listing == "distances":
        return [*_PAIR, "distance", "distance_chance", "first_pairs", "second_pairs", "seed"]
    positions = _POSITIONS if window > 2 else []
    pairs = [*_PAIR, "count", "probability", "energy", "coupling", *positions]
    return [*_LISTINGS.get(listing, pairs), "corpus"]


def summary_columns(listing: str) -> list[str]:
    if listing == "distances":
        return [
            "corpus",
            "symbols",
            "pairs",
            "nearest",
            "distance",
            "distance_chance",
            *RECORDED,
            "seed",
        ]
    return [
        *["corpus", "symbols", "classes", "pairs", "information", "kl", "converged", "iterations"],
        *("held_out_bits", "held_out_bits_pairs"),
        *(["scored", "scored_bits", "scored_unknown"] if listing == "score" else []),
        *["moves", "window", "smoothing", "penalty", "cluster_on", *RECORDED, "seed", "partition"],
    ]
