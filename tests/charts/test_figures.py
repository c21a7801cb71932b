import io
import itertools
from dataclasses import dataclass, replace

import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.text import Annotation
from PIL import Image

from lexcli.charts import figure as figures
from lexcli.charts import figure_text
from lexcli.charts.figure import make_figure, save_figure
from lexcli.charts.figure_files import is_our_figure, parse_size
from lexcli.charts.model import Axis, Heatmap, Labels, Line, Panels, Plot, Points, Tree
from lexcli.charts.result import Result
from lexcli.charts.scales import Scale
from lexcli.charts.view import View
from lexcli.core.errors import SettingError
from lexcli.tables.table import Table
from tests.charts.samples import conditions, every_kind, means

LONG = "a name that goes on for far longer than anybody would want it to "


def check_layout(figure):
    """Nothing leaves the page, and no legend, title or tick name lies on another panel's data."""
    renderer = FigureCanvasAgg(figure).get_renderer()
    drawn, page = figure.get_tightbbox(renderer), figure.bbox_inches.padded(0.01)
    assert page.contains(*drawn.min) and page.contains(*drawn.max)
    legends = [*figure.legends, *filter(None, (axes.get_legend() for axes in figure.axes))]
    for artist, axes in itertools.product([*legends, *figure.texts], figure.axes):
        assert not artist.get_window_extent(renderer).overlaps(axes.bbox)
    boxes = [axes.get_tightbbox(renderer) for axes in figure.axes]
    for one, other in itertools.permutations(range(len(boxes)), 2):
        clear = not boxes[one].padded(-1).overlaps(figure.axes[other].bbox)
        assert clear or figure.axes[one].get_legend()


def tick_names(axis):
    return [label.get_text() for label in axis.get_ticklabels()]


def heatmap(values, title=""):
    tree = Tree([[0, 1, 1, 2]], [0, 1], "distance")
    return Heatmap(title, values, ["a", LONG], ["a", LONG], missing="never seen", tree=tree)


@pytest.mark.parametrize(("count", "size"), [(1, None), (7, "85mm"), (9, "85mm")])
def test_long_names_stay_on_the_page_and_off_the_data(count, size):
    plot = means(count)
    layers = [replace(layer, label=LONG + layer.label) for layer in plot.layers]
    plot = replace(plot, title=LONG * 2, layers=layers, y=Axis(LONG))
    figure = make_figure([plot], size=size and parse_size(size))
    check_layout(figure)
    assert len(figure.axes) == (1 if count <= 8 else count)
    assert len({axes.get_ylim() for axes in figure.axes}) == 1
    assert tick_names(figure.axes[-1].xaxis) == ["0.5", "1", "2", "4"]


def test_a_journals_width_brings_its_page_or_a_note(caplog):
    def height(count, width):
        return make_figure([means(1)] * count, size=parse_size(width)).get_size_inches()[1] * 25.4

    assert height(4, "85mm") == pytest.approx(225)
    assert height(6, "85mm") < 225 and not caplog.records  # Two abreast.
    assert height(12, "85mm") > 225 and "pick fewer charts" in caplog.text


def test_crowded_curves_in_panels_are_named_at_their_ends():
    bunched = [Line([0, 1], [style, style // 6], f"run {style}", style) for style in range(12)]
    plots = [Plot("", Axis(), Axis(), layers) for layers in (bunched, bunched[:2])]
    check_layout(figure := make_figure([Panels("", plots)]))
    assert not figure.legends and [len(axes.texts) for axes in figure.axes] == [12, 2]
    texts = figure.axes[0].texts
    assert {text.get_text() for text in texts[:6]} == {f"run {style}" for style in range(6)}
    boxes = [super(Annotation, text).get_window_extent().padded(-0.5) for text in texts]
    assert not any(one.overlaps(other) for one, other in itertools.combinations(boxes, 2))


def test_a_vast_cloud_is_thinned_but_keeps_its_stragglers():
    x, y = np.random.default_rng(0).normal(size=(2, 200_000))
    x[0] = 50
    (drawn,) = make_figure([Plot("", Axis(), Axis(), [Points(x, y)])]).axes[0].lines
    assert len(drawn.get_xdata()) < 40_000 and max(drawn.get_xdata()) == 50
    assert min(drawn.get_ydata()) == y.min()


def test_crowded_numbers_are_skipped_and_not_turned():
    x = Axis(log=True, ticks=[(2**n, str(2**n)) for n in range(13)])
    plot = Plot("", x, Axis(), [Line([1, 4096], [0, 1])])
    axis = make_figure([plot], size=parse_size("85mm")).axes[0].xaxis
    assert tick_names(axis) == ["1", "4", "16", "64", "256", "1024", "4096"]
    assert axis.get_ticklabels()[0].get_rotation() == 0


def test_a_hundred_levels_are_shaded_and_a_hundred_conditions_all_named():
    shaded = means(100, levels=np.geomspace(1e-3, 1, 100), legend_title="rate")
    plot, bar, named = (figure := make_figure([shaded, conditions(100)])).axes
    check_layout(figure)
    assert len({line.get_color() for line in plot.lines}) == 100
    assert (bar.get_xlabel(), bar.get_xscale()) == ("rate", "log")
    assert tick_names(named.yaxis) == [f"condition {number}" for number in range(100)]


def test_a_label_that_many_series_share_is_listed_once():
    plot = means(3)
    bounds = [Line([1, 2], [0, style], "its bound", style, faint=True) for style in range(3)]
    legend = make_figure([replace(plot, layers=[*plot.layers, *bounds])]).axes[0].get_legend()
    assert [text.get_text() for text in legend.texts] == [
        *("corpus 0", "corpus 1", "corpus 2", "its bound")
    ]


def test_a_key_that_differs_between_panels_stays_with_its_own():
    plots = [Plot("", Axis(), Axis(), [Line([0, 1], [0, 1], f"_τ = {tau}")]) for tau in (1, 2)]
    figure = make_figure([Panels("", plots)])
    assert [axes.get_legend().texts[0].get_text() for axes in figure.axes] == ["_τ = 1", "_τ = 2"]
    check_layout(figure)


def test_heat_maps_share_a_scale_and_keep_their_trees():
    figure = make_figure([Panels("", [heatmap([[0, 1], [2, np.nan]]), heatmap([[5, 9], [5, 5]])])])
    check_layout(figure)
    first, first_tree, second, _, _ = figure.axes
    assert first.images[0].get_clim() == second.images[0].get_clim() == (0, 9)
    assert first.bbox.x1 < first_tree.bbox.x0 < second.bbox.x0
    assert first.bbox.intervaly.tolist() == first_tree.bbox.intervaly.tolist()
    assert [text.get_text() for text in figure.legends[0].texts] == ["never seen"]


def test_labels_of_one_place_point_at_it_and_do_not_overlap():
    labels = Labels([1] * 3, [1] * 3, texts=["first order", "second order", "straight"])
    figure = make_figure([Plot("", Axis(), Axis(), [Line([0, 2], [0, 2]), labels])])
    figure.draw_without_rendering()
    texts = figure.axes[0].texts
    assert len(texts) == 3 and all(text.xy == pytest.approx((1, 1)) for text in texts)
    boxes = [super(Annotation, text).get_window_extent() for text in texts]
    assert not any(one.overlaps(other) for one, other in itertools.combinations(boxes, 2))


def test_an_image_is_bounded_and_says_what_it_leaves_out(tmp_path, monkeypatch, caplog):
    monkeypatch.setattr(figures, "MOST_PANELS", 9)
    monkeypatch.setattr(figures, "MOST_PIXELS", 500)
    shares = []
    save_figure([means(12)], tmp_path / "a.png", progress=lambda a, b: shares.append(a / b))
    assert 450 < max(Image.open(tmp_path / "a.png").size) <= 500
    assert "only 9 of the 12 panels" in caplog.text
    assert shares == sorted(shares) and len(set(shares)) > 15 and shares[-1] == 1


@pytest.mark.filterwarnings("error")
def test_text_stays_text_in_a_figure(tmp_path):
    save_figure(every_kind(np.array([1.0, 2.0, np.nan])), tmp_path / "figure.svg")
    assert "[red]$\\x$\\x1b[2J" in (tmp_path / "figure.svg").read_text()


@pytest.mark.filterwarnings("error")
def test_letters_that_no_font_has_are_one_note(tmp_path, caplog):
    save_figure([replace(means(1), title="\U0010fffa\U0010fffb")], tmp_path / "a.svg")
    assert len(caplog.records) == 1 and "No installed font" in caplog.text


def test_an_installed_font_supplies_the_letters_that_the_usual_one_lacks(caplog):
    fonts = figure_text.fonts_for("ℊ⟁")  # Of matplotlib's own fonts, only STIX has the second.
    assert len(fonts) > 1 and not caplog.records
    assert make_figure([replace(means(1), title="ℊ⟁")]).axes[0].title.get_family() == list(fonts)


@pytest.mark.parametrize("kind", ["png", "svg", "pdf"])
def test_only_an_unedited_figure_of_ours_is_known_as_ours(tmp_path, kind):
    ours, theirs = tmp_path / f"ours.{kind}", tmp_path / f"theirs.{kind}"
    chart, size = Plot("", Axis(), Axis(), []), parse_size("2x1.5in")
    save_figure([chart], ours, size=size)
    make_figure([chart], size=size).savefig(theirs)
    assert is_our_figure(ours) and not is_our_figure(theirs)
    assert not is_our_figure(tmp_path) and not is_our_figure(tmp_path / "absent")
    if kind == "png":
        assert Image.open(ours).size == (600, 450)
        Image.open(ours).verify()
    ours.write_bytes(ours.read_bytes() + b" ")
    assert not is_our_figure(ours)


def test_sizes_are_read_with_their_unit():
    assert parse_size("254mm") == (10, None)
    assert parse_size("12.7 x 5.08 CM") == (5, 2) == parse_size("5inx50.8mm")
    for bad in ("85", "3x2", "1mm", "100in", "wide", ""):
        with pytest.raises(SettingError, match="figure_size"):
            parse_size(bad)


@dataclass(repr=False)
class Finding(Result):
    heading: str

    def view(self):
        table = Table({"<i>": ["<script>"] * 1000})
        return View(self.heading, [means(2)], {"<u>": table}, ["<img src=x>"] * 1000)


def test_a_result_shows_itself_briefly_and_as_text():
    found = Finding("<b>\x1b " + "word " * 1000)
    assert repr(found).startswith("<Finding: <b>\\x1b word") and len(repr(found)) < 200
    page = Finding("<b>")._repr_html_()
    assert not any(tag in page for tag in ("<script>", "<img", "<i>", "<u>", "<b><b>"))
    assert "&lt;script&gt;" in page and "980 more rows" in page and len(page) < 3000


def test_a_results_figure_can_be_sized_edited_and_shown():
    figure = Finding("").figure(size="4x3in", title="Mine", chart=1)
    axes = figure.axes[0]
    assert figure.get_size_inches() == pytest.approx([4, 3]) and axes.get_title() == "Mine"
    axes.set_ylim(100, 200)
    assert Image.open(io.BytesIO(figure._repr_png_())).format == "PNG"
    assert {"100", "200"} <= set(tick_names(axes.yaxis))


def test_charts_are_picked_by_number_or_by_title():
    titles = ["Messages", "Entropy", "Entropy of 2 messages", "Accuracy"]
    view = View(charts=[replace(means(1), title=title) for title in titles])
    picked = view.pick_charts("acc, 2,entropy,OF 2")
    assert [titles.index(chart.title) for chart in picked] == [3, 1, 1, 2]
    for bad in ("0", "5", "sage", "", "loss"):
        with pytest.raises(SettingError, match=r"chart.*1 Messages; 2 Entropy; "):
            view.pick_charts(bad)


@pytest.mark.parametrize("span", [(1e-3, 1e3), (8, 3000), (0.0019, 0.03), (2e3, 1e6)])
def test_a_short_logarithmic_axis_has_two_or_three_ticks(span):
    assert 2 <= len(Scale.fit(Axis(log=True), [span]).ticks(2)) <= 3
