import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lexcli.charts.model import (
    Axis,
    Bars,
    Edge,
    Graph,
    Heatmap,
    Intervals,
    Labels,
    Line,
    Means,
    MessageGrid,
    Panels,
    Plot,
    Points,
    Tree,
)
from lexcli.charts.palette import series_style
from lexcli.charts.scales import tick_names
from lexcli.charts.terminal import MOST_LINES, draw, natural_height
from lexcli.core.errors import InputError
from tests.charts.samples import conditions, every_kind, means


def scrolled(chart, width=100):
    return draw(chart, width, natural_height(chart, width, 20), colour=False).plain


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


@settings(max_examples=20)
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


def test_values_that_would_overflow_are_refused():
    with pytest.raises(InputError, match="loss has values too far"):
        draw(Plot("", Axis(), Axis("loss"), [Points([0, 1], [-1e308, 1e308])]), 40, 10)


def test_no_style_repeats_in_a_legend():
    looks = [series_style(number) for number in range(24)]
    assert len({(look.colour, look.marker) for look in looks}) == 24


@pytest.mark.parametrize(
    ("values", "log", "names"),
    [
        ([0.5, 1, 2, 4], True, "0.5 1 2 4"),
        ([0, 5000, 10000], False, "0 5k 10k"),
        ([100, 2e4, 1e6], True, "100 20k 1M"),
        ([4096, 262144], True, "4096 262144"),
        ([1e-6, 1e-3, 1], True, "10⁻⁶ 10⁻³ 10⁰"),
        ([-0.0, -0.1, 0.1 + 0.2], False, "0 −0.1 0.3"),
    ],
)
def test_an_axis_has_one_plain_notation(values, log, names):
    assert tick_names(values, log, typeset=True) == names.split()


def test_twenty_series_get_a_panel_each_and_a_hundred_are_counted():
    twenty, hundred = scrolled(means(20)), scrolled(means(100))
    assert twenty.count("╭") == 20 and all(f"corpus {n}" in twenty for n in range(20))
    assert hundred.count("╭") == 1 and "93 others" in hundred


def test_panels_that_do_not_fit_are_counted():
    panels = Panels("All", [means(1)] * 100)
    text = scrolled(panels)
    assert f"All (the first {text.count('╭')} of 100)" in text
    assert len(text.splitlines()) <= MOST_LINES + 6


def test_a_key_looks_like_its_line_in_every_panel():
    x = np.arange(60)
    plot = Plot("", Axis(), Axis(), [Means(x, x, "curve", low=x - 1, high=x + 1)])
    assert "░⠒⠒░ curve" in (text := scrolled(Panels("", [plot] * 2))) and "●" not in text


def test_series_that_share_an_x_stand_apart():
    layers = [Intervals([0], [1], "ab"[s], s, low=[0], high=[2]) for s in range(2)]
    text = draw(Plot("", Axis.named("", ["x"]), Axis(), layers), 40, 12).plain
    assert any("● ▲" in line for line in text.splitlines()[1:])


def test_conditions_whose_names_do_not_fit_get_a_row_each():
    rows = [line for line in scrolled(conditions(30)).splitlines() if "┤" in line]
    assert [row.split("┤")[0].strip() for row in rows] == [f"condition {n}" for n in range(30)]
    columns = [row.index("●") for row in rows]
    assert columns == sorted(columns) and columns[0] < columns[-1]


def test_a_label_points_at_its_place():
    layers = [Points([0, 1, 2], [0, 1, 2], prominent=True), Labels([1], [1], texts=["the bend"])]
    lines = draw(Plot("", Axis(), Axis(), layers), 60, 14).plain.splitlines()
    row = next(number for number, line in enumerate(lines) if "↖the bend" in line)
    assert lines[row - 1][lines[row].index("↖") - 1] == "●"


def test_a_heat_map_has_its_texts_its_tree_and_its_empty_cells_explained():
    tree = Tree([[2, 0, 1, 2], [3, 1, 4, 3]], leaves=[2, 0, 1])
    texts = [["one"], ["two"], [""]]
    chart = Heatmap("", [[1], [2], [np.nan]], "abc", "x", texts=texts, missing="unseen", tree=tree)
    lines = draw(chart, 40, 6, colour=False).plain.splitlines()
    assert "one" in lines[1] and "two" in lines[2] and "? unseen" in lines[-1]
    assert lines[1].index("┬") == lines[2].index("╯") < lines[3].index("╯")


def test_messages_are_spelled_and_cropped_with_a_word():
    symbols = np.arange(12).reshape(2, 2, 3)
    symbols[1, 1, 1:] = -1
    grid = MessageGrid("", symbols, "ab", "xy", marked=np.eye(2) > 0, marked_label="held out")
    lines = scrolled(grid).splitlines()
    assert [line.split() for line in lines[2:4]] == [list("a›012345"), list("b678›9")]
    wide = MessageGrid("", np.zeros((50, 50, 3), int), ["a"] * 50, ["x"] * 50)
    assert "showing 8×9 of 50" in draw(wide, 40, 10).plain


def test_a_graph_lists_each_arrow():
    graph = Graph("", "AB", [Edge(0, 1, "1: 0.5"), Edge(1, 1, "0: 1")])
    assert scrolled(graph).splitlines()[1:] == [
        "(A)",
        " ╰─ 1: 0.5 ─▶ (B)",
        "(B)",
        " ╰─ 0: 1 ───▶ (B) ↺",
    ]
