import numpy as np

from lexcli.tables.table import Table
from lexcli.tables.writing import csv_lines


def test_a_long_column_of_floats_is_spelt_as_a_short_one_is():
    random = np.random.default_rng(0)
    cells = (random.normal(size=60_000) * 10.0 ** random.integers(-8, 20, 60_000)).tolist()
    cells += [0.0, -0.0, 5.0, 1e-4, 1e15, 123456789012345.0, 5e-324, float("inf")]
    assert csv_lines(Table({"x": cells})) == list(map(repr, cells))
