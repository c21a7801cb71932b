"""Options that take several names, and the names that users give to columns."""

from collections.abc import Iterable

Names = str | Iterable[str] | None

COUNT_COLUMNS = ("count", "counts", "frequency", "frequencies", "freq", "freqs", "occurrences", "n")


def listed(names: Names) -> list[str]:
    """Names given one by one, or with commas between them."""
    return [name.strip() for part in as_labels(names) for name in part.split(",") if name.strip()]


def as_labels(labels: Names) -> list[str]:
    """Given one by one, since a label may hold a comma."""
    return [labels] if isinstance(labels, str) else [str(label) for label in labels or ()]
