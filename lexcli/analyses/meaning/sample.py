"""The language that serves when none is given. A rule makes it: regular, but for a few idioms."""

from itertools import product

from lexcli.tables.table import Table

SAMPLE_NAME = "shapes"
SAMPLE_SOURCE = "a made-up language about coloured shapes"

_COLOURS = {"red": "ka", "green": "mi", "blue": "lu", "yellow": "so"}
_SHAPES = {"circle": "po", "square": "te", "star": "ri", "cross": "nu"}
_SIZES = {"small": ["ji"], "medium": [], "large": ["wa"]}
_IDIOMS = {("yellow", "star"): ["ze", "fo"], ("red", "cross"): ["ze", "ha"]}


def sample_table() -> Table:
    """Each object four times. The colour comes first, but one time in four the shape does."""
    rows = []
    for colour, shape, size, turn in product(_COLOURS, _SHAPES, _SIZES, range(4)):
        regular = [_COLOURS[colour], _SHAPES[shape]][:: 1 if turn else -1]
        message = _IDIOMS.get((colour, shape), regular) + _SIZES[size]
        meaning = {"colour": colour, "shape": shape, "size": size}
        rows.append({"message": message, "meaning": meaning})
    return Table.from_rows(rows)
