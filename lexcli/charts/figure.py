"""Charts as a figure for a paper or a notebook, drawn by matplotlib. Lengths are in points."""

import io
import math
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib.artist import Artist
from matplotlib.figure import Figure

from lexcli.charts.crowding import needs_panels, small_multiples
from lexcli.charts.figure_block import LEAST_BODY, Block
from lexcli.charts.figure_files import BLANK_SEAL, LARGEST_SIDE, FigureSize, sealed
from lexcli.charts.figure_sizes import is_plain, panels_of, wanted_width
from lexcli.charts.figure_text import LABEL, TICK, TITLE, fonts_for, height_of, plain, wrapped
from lexcli.charts.groups import first_panels
from lexcli.charts.model import Chart, Panels, Plot
from lexcli.core.outputs import replacing
from lexcli.core.progress import Progress, notes, unwatched
from lexcli.core.wording import mention

MOST_PANELS = 144
MOST_PIXELS = 4000
"""Along the longer side of an image."""
_DPI = 300
_SQUEEZE = 0.6
"""The share of its wanted width that a chart makes do with, to stay beside another."""
_NARROWEST_PLOT = 112
_HEADING = TITLE + 1
_JOURNAL_WIDTH, _JOURNAL_HEIGHT = 7.5 * 72, 225 / 25.4 * 72
"""Of the text on a page."""
_DRAWING: Any = {
    "font.size": LABEL,
    "axes.labelsize": LABEL,
    "axes.linewidth": 0.7,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "figure.autolayout": False,
    "figure.constrained_layout.use": False,
    "text.usetex": False,
    **{f"{name}tick.labelsize": TICK for name in "xy"},
    **{
        f"{name}tick.major.{part}": size
        for name in "xy"
        for part, size in (("size", 3), ("pad", 2.5), ("width", 0.7))
    },
}


class PaperFigure(Figure):
    """Saves as publishers want it, and shows itself in a notebook without pyplot."""

    true_type = True
    """Whether its fonts can go into a PDF as TrueType, which publishers prefer to Type 3."""

    def savefig(self, *args: Any, **kwargs: Any) -> None:
        kwargs.setdefault("dpi", min(_DPI, MOST_PIXELS // max(self.get_size_inches())))
        with _settings({"pdf.fonttype": 42 if self.true_type else 3, "svg.hashsalt": "lexcli"}):
            super().savefig(*args, **kwargs)

    def _repr_png_(self) -> bytes:
        file = io.BytesIO()
        dpi = min(120, 2000 // max(self.get_size_inches()))
        self.savefig(file, format="png", dpi=dpi, bbox_inches="tight")
        return file.getvalue()


class _Reporter(Artist):
    """Reports that matplotlib has come to its axes."""

    def __init__(self, report: Callable[[], None]) -> None:
        super().__init__()
        self.report = report

    def draw(self, renderer: Any) -> None:
        self.report()


def save_figure(
    charts: Sequence[Chart],
    path: Path,
    *,
    size: FigureSize | None = None,
    title: str | None = None,
    progress: Progress = unwatched,
) -> None:
    """Save the charts as one PNG, SVG or PDF, as the extension says."""
    figure = make_figure(
        charts, size=size, title=title, progress=lambda done, total: progress(done, 2 * total)
    )
    count = len(figure.axes)
    for done, axes in enumerate(figure.axes):
        axes.add_artist(_Reporter(partial(progress, count + done, 2 * count)))
    kind, file = path.suffix[1:].lower(), io.BytesIO()
    # Without a date, the same results give the same file.
    metadata: Any = {
        "png": {"Software": BLANK_SEAL},
        "svg": {"Creator": BLANK_SEAL, "Date": None},
        "pdf": {"Creator": BLANK_SEAL, "CreationDate": None},
    }
    with _settings({"savefig.bbox": None}):
        figure.savefig(file, format=kind, metadata=metadata[kind])
    with replacing(path) as draft:
        draft.write_bytes(sealed(file.getvalue()))
    progress(1, 1)


def make_figure(
    charts: Sequence[Chart],
    *,
    size: FigureSize | None = None,
    title: str | None = None,
    progress: Progress = unwatched,
) -> Figure:
    """`title` takes the place of a lone chart's, or goes over several. An empty one removes all."""
    if title is not None and (len(charts) == 1 or not title):
        charts, title = [replace(chart, title=title) for chart in charts], None
    charts = _bounded(charts)
    fonts = fonts_for(charts, title)
    with _settings(_DRAWING | {"font.family": list(fonts)}):
        for compact in (False, True):
            rows = _rows(charts, size and 72 * size.width, compact)
            width = max(sum(block.width for block in row) for row in rows)
            heading = wrapped(title or "", _HEADING, width - 8)
            top = height_of(heading, _HEADING) + 6 if heading else 0
            if top + _least_height(rows) <= _most_height(size):
                break
        heights = _fit_heights(rows, top, size)
        figure = PaperFigure((width / 72, (top + sum(heights)) / 72))
        figure.true_type = all(file.lower().endswith(".ttf") for file in fonts.values())
        if heading:
            figure.suptitle(plain(heading), size=_HEADING, y=1 - 4 / (top + sum(heights)))
        count = sum(len(panels_of(chart)) for chart in charts)
        done = iter(range(1, count + 1))
        for row, height in zip(rows, heights, strict=True):
            left = 0.0
            for block in row:
                block.draw(figure, left, top, lambda: progress(next(done), count))
                left += block.width
            top += height
    return figure


@contextmanager
def _settings(values: Any) -> Iterator[None]:
    with matplotlib.rc_context(values), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from")  # `fonts_for` gives one note.
        yield


def _bounded(charts: Sequence[Chart]) -> list[Chart]:
    """Crowded plots as small multiples, with no more panels than a page can hold."""
    charts = [
        small_multiples(chart, backdrop=True)
        if isinstance(chart, Plot) and needs_panels(chart)
        else chart
        for chart in charts
        if panels_of(chart)
    ]
    share = max(2 * MOST_PANELS // max(len(charts), 2), 1)
    kept = [first_panels(c, share) if isinstance(c, Panels) else c for c in charts[:MOST_PANELS]]
    shown, given = (sum(len(panels_of(chart)) for chart in some) for some in (kept, charts))
    if shown < given:
        notes.warning("The figure has room for only %d of the %s panels.", shown, f"{given:,}")
    return kept


def _rows(charts: Sequence[Chart], page: float | None, compact: bool) -> list[list[Block]]:
    """Flow the charts into rows that fill the page, which by default is about as wide as tall.

    `compact` sets plots as many abreast as can be read.
    """
    wanted = list(map(wanted_width, charts))
    least = [
        _NARROWEST_PLOT if compact and is_plain(chart) else width * (_SQUEEZE if page else 1)
        for chart, width in zip(charts, wanted, strict=True)
    ]
    if not page:
        across = 2 if len(charts) == 4 else max(min(len(charts), 3), math.isqrt(len(charts)))
        starts = range(0, len(charts), across)
        page = max(sum(wanted[start : start + across]) for start in starts)
        page = min(page, max(*wanted, 480 * across), 72 * LARGEST_SIDE)
    rows: list[list[int]] = [[]]
    for number in range(len(charts)):
        if rows[-1] and sum(least[n] for n in [*rows[-1], number]) > page + 1e-6:
            rows.append([])
        rows[-1].append(number)
    stretches = [page / sum(wanted[n] for n in row) for row in rows]
    # A short last row keeps to the columns above it.
    if len(rows[-1]) < len(rows[0]) and not compact:
        stretches[-1] = min(stretches[-2:])
    blocks = [
        [Block(charts[n], wanted[n] * stretch, compact) for n in row]
        for row, stretch in zip(rows, stretches, strict=True)
    ]
    for row in blocks:
        _align([block for block in row if block.rows == 1])
    return blocks


def _align(row: list[Block]) -> None:
    """Give panels that stand side by side one top, and one height if theirs are alike."""
    tallest = max((block.body for block in row), default=0)
    least = max((block.least_body for block in row), default=0)
    top = max((block.head + block.above for block in row), default=0)
    for block in row:
        block.head = top - block.above
        if block.body > 0.5 * tallest:
            block.body, block.least_body = tallest, least


def _least_height(rows: list[list[Block]]) -> float:
    return sum(max(each.margins + each.rows * each.least_body for each in row) for row in rows)


def _most_height(size: FigureSize | None) -> float:
    """The height asked for, or for a journal's width that of its page."""
    if size and size.height:
        return 72 * size.height
    return _JOURNAL_HEIGHT if size and 72 * size.width <= _JOURNAL_WIDTH else math.inf


def _fit_heights(rows: list[list[Block]], heading: float, size: FigureSize | None) -> list[float]:
    """Stretch the panels to the page. Returns each row's height."""
    exact, most = bool(size and size.height), _most_height(size)

    def body(block: Block, stretch: float) -> float:
        keeps_names = not exact and most < math.inf
        return max(stretch * block.body, block.least_body if keeps_names else LEAST_BODY)

    def heights(stretch: float) -> list[float]:
        return [max(b.margins + b.rows * body(b, stretch) for b in row) for row in rows]

    goal = (most if exact else min(heading + sum(heights(1)), most, 72 * LARGEST_SIDE)) - heading
    low, high = 0.0, 100.0
    for _ in range(50):
        middle = (low + high) / 2
        low, high = (middle, high) if sum(heights(middle)) < goal else (low, middle)
    fitted = heights(high)
    if heading + sum(fitted) > most + 1:
        notes.warning(
            "The figure is %.0f mm tall, as its panels fit in no less. Give it more width, or pick"
            " fewer charts with %s.",
            (heading + sum(fitted)) / 72 * 25.4,
            mention("chart"),
        )
    for block in (block for row in rows for block in row):
        block.body = body(block, high)
    return fitted
