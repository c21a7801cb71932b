"""What a chart shows, with nothing about how it is drawn.

A `style` is the number of a series: it picks the colour and the marker or dash together, so that
series differ by more than colour. `GUIDE` is the quiet grey of reference lines. All text is plain.

Give every series and panel: the renderers deal with crowds. A label that several layers share is
listed once, and a label that belongs to one style names that series.
"""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, field

from numpy.typing import ArrayLike

GUIDE = -1


@dataclass(frozen=True)
class Axis:
    label: str = ""
    log: bool = False
    limits: tuple[float, float] | None = None
    ticks: Sequence[tuple[float, str]] | None = None
    """Positions with their names, in place of round numbers."""

    @classmethod
    def named(cls, label: str, names: Sequence[str]) -> "Axis":
        """An axis of conditions, which stand at 0, 1, 2 and so on."""
        return cls(label, limits=(-0.5, len(names) - 0.5), ticks=list(enumerate(names)))


@dataclass(frozen=True)
class Series:
    x: ArrayLike
    y: ArrayLike
    label: str = ""
    style: int = 0


@dataclass(frozen=True)
class Points(Series):
    prominent: bool = False
    """A few points that must stand out, as opposed to a cloud."""
    faint: bool = False
    """A background to other layers."""


@dataclass(frozen=True)
class Line(Series):
    """Points joined in order. A NaN breaks the line, so one Line can draw a whole tree."""

    faint: bool = False
    """Thin and dotted in the series' colour, as for its control, bound or fit."""


@dataclass(frozen=True)
class Bars(Series):
    """Bars from zero, at evenly spaced x."""


@dataclass(frozen=True)
class Band(Series):
    """The stretch from `y` up to `high`."""

    high: ArrayLike = ()


@dataclass(frozen=True)
class Estimates(Series):
    """Values with their intervals, which are NaN where there is none."""

    _: KW_ONLY
    low: ArrayLike
    high: ArrayLike


@dataclass(frozen=True)
class Means(Estimates):
    """A line through the values, over the band of their intervals."""


@dataclass(frozen=True)
class Intervals(Estimates):
    """Points with error bars. Series that share an x are set side by side."""

    horizontal: bool = False
    """Whether the intervals are of x. The renderers turn a plot whose names need that."""


@dataclass(frozen=True)
class Rules(Series):
    """Lines across the whole plot: an upright one at each `x`, and a level one at each `y`."""

    x: ArrayLike = ()
    y: ArrayLike = ()
    style: int = GUIDE


@dataclass(frozen=True)
class Labels(Series):
    """Texts that point at (x, y), each from a free place nearby. Where room is short, the first
    ones are kept."""

    texts: Sequence[str] = ()


Layer = Points | Line | Bars | Band | Means | Intervals | Rules | Labels


@dataclass(frozen=True)
class Plot:
    """Layers on two axes, the later ones on top."""

    title: str
    x: Axis
    y: Axis
    layers: Sequence[Layer]
    top: Axis | None = None
    top_layers: Sequence[Layer] = ()
    """Layers with an x scale of their own, shown on `top`."""
    rows: int = 0
    """Text rows that the plot needs in a terminal, as for a dendrogram with a leaf on each."""
    legend_title: str = ""
    """What tells the series apart, such as "temperature"."""
    levels: Sequence[float] = ()
    """The number that each style stands for, if any: many series are then shaded by it."""


@dataclass(frozen=True)
class Tree:
    """A dendrogram of a heat map's rows."""

    linkage: ArrayLike
    """SciPy's: a row for each join, with the two clusters and the height."""
    leaves: Sequence[int]
    """The leaf on each row of the heat map, in an order in which no branches cross."""
    label: str = ""


@dataclass(frozen=True)
class Heatmap:
    """A matrix of values, with row 0 at the top."""

    title: str
    values: ArrayLike
    row_names: Sequence[str]
    column_names: Sequence[str]
    row_label: str = ""
    column_label: str = ""
    value_label: str = ""
    diverging: bool = False
    """Whether zero is neutral, with a colour for each sign."""
    cursor: tuple[int, int] | None = None
    limits: tuple[float, float] | None = None
    """The values at the ends of the colour scale, in place of the data's."""
    texts: Sequence[Sequence[str]] | None = None
    """Written in the cells, where they fit."""
    missing: str = "no value"
    """What a NaN means."""
    tree: Tree | None = None


@dataclass(frozen=True)
class MessageGrid:
    """A message in each cell of a table, coloured by symbol."""

    title: str
    symbols: ArrayLike
    """Whole numbers by row, column and position; −1 where a message has ended or there is none."""
    row_names: Sequence[str]
    column_names: Sequence[str]
    row_label: str = ""
    column_label: str = ""
    marked: ArrayLike | None = None
    """Whether each cell is singled out, for the reason in `marked_label`."""
    marked_label: str = ""
    crossed: ArrayLike | None = None
    """Whether each cell has a cross, for the reason in `crossed_label`."""
    crossed_label: str = ""


@dataclass(frozen=True)
class Edge:
    source: int
    target: int
    label: str = ""
    weight: float = 1
    """From 0 to 1, such as a probability."""


@dataclass(frozen=True)
class Graph:
    """A directed graph of up to a dozen nodes or so. Loops and parallel edges are fine."""

    title: str
    nodes: Sequence[str]
    """Short names, which go inside the nodes."""
    edges: Sequence[Edge]
    notes: Sequence[str] = ()
    """A longer description of each node."""


@dataclass(frozen=True)
class Arrow:
    """A named arrow that belongs to one region of a map."""

    region: int
    name: str
    x: float
    y: float
    dx: float
    dy: float


@dataclass(frozen=True)
class RegionMap:
    """A square from −extent to extent on both axes, coloured by region.

    `regions` is a matrix of small whole numbers with row 0 at the top; −1 is left blank.
    """

    title: str
    regions: ArrayLike
    extent: float
    arrows: Sequence[Arrow] = field(default_factory=tuple)
    x_label: str = ""
    y_label: str = ""


Panel = Plot | Heatmap | MessageGrid | Graph | RegionMap


@dataclass(frozen=True)
class Panels:
    """Small multiples: charts of one kind, each named by its title, with one legend or colour
    scale. Plots share their y axis, and unless told otherwise their x axis."""

    title: str
    charts: Sequence[Panel]
    share_x: bool = True


Chart = Panel | Panels
