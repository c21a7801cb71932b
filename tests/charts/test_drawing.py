import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexcli.charts.figure import save_figure
from lexcli.charts.model import (
    Arrow,
    Axis,
    Band,
    Bars,
    Heatmap,
    Labels,
    Line,
    Plot,
    Points,
    RegionMap,
)
from lexcli.charts.terminal import draw

HOSTILE = "[red]$\\x$\x1b[2J"


def test_points_land_where_a_log_axis_says():
    points = Points([1, 10, 100], [0, 1, 2], prominent=True)
    lines = draw(Plot("", Axis(log=True), Axis(), [points]), 60, 12).plain.split("\n")
    columns = [line.index("●") for line in reversed(lines) if "●" in line]
    ticks = [place for place, character in enumerate(lines[-2]) if character == "┬"]
    assert set(columns) <= set(ticks)
    assert abs(2 * columns[1] - columns[0] - columns[2]) <= 1


def test_bars_are_as_tall_as_their_values():
    plot = Plot("", Axis(), Axis(limits=(0, 10)), [Bars([1, 2], [10, 2.5])])
    lines = [line.ljust(30) for line in draw(plot, 30, 13).plain.split("\n")]
    assert "".join(line[10] for line in lines[1:11]) == "█" * 10
    assert "".join(line[21] for line in lines[1:11]) == " " * 7 + "▄██"


def test_named_lines_differ_by_more_than_colour():
    lines = [Line(np.arange(9), np.arange(9) + style, "ab"[style], style) for style in range(2)]
    assert draw(Plot("", Axis(), Axis(), lines), 60, 12).plain.count("×") > 3


@pytest.mark.parametrize("height", range(6, 12))
def test_a_short_axis_still_has_two_ticks(height):
    plot = Plot("", Axis(), Axis(), [Line([0, 1], [2.8, 5.9])])
    assert draw(plot, 40, height).plain.count("┤") >= 2


def every_kind(values, name=HOSTILE):
    x, ticks = np.arange(len(values)), [(0, name)]
    layers = [kind(x, values, name) for kind in (Points, Line, Bars)]
    layers += [Band(x, values, high=values + 1), Labels(x, values, texts=[name] * len(x))]
    names = [name] * len(values)
    return [
        Plot(name, Axis(name, log=True), Axis(name, ticks=ticks), layers, Axis(name), layers[:1]),
        Heatmap(name, np.tile(values, (len(x), 1)), names, names, name, name, name, cursor=(0, 0)),
        RegionMap(name, np.eye(5, dtype=int) - 1, 1, [Arrow(0, name, 0, 0, 1, 1)], name, name),
    ]


@given(
    st.lists(st.floats(-1e12, 1e12) | st.just(np.nan), min_size=1, max_size=6),
    st.integers(10, 90),
    st.integers(3, 30),
    st.booleans(),
)
def test_any_values_fit_any_space_and_text_stays_text(values, width, height, colour):
    for chart in every_kind(np.array(values)):
        text = draw(chart, width, height, colour)
        assert len(text.split()) <= height
        assert max(line.cell_len for line in text.split()) <= width
        assert "\x1b" not in text.plain
        assert text.plain.startswith("[red]$")


@pytest.mark.filterwarnings("ignore:constrained_layout")
def test_text_stays_text_in_a_figure(tmp_path):
    save_figure(every_kind(np.array([1.0, 2.0, np.nan])), tmp_path / "figure.svg")
    assert "[red]$\\x$\\x1b[2J" in (tmp_path / "figure.svg").read_text()
