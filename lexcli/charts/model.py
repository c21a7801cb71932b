"""What a chart shows, with nothing about how it is drawn.

A `style` is the number of a series: it picks the colour and the marker or dash together, so that
series differ by more than colour. `GUIDE` is the quiet grey of reference lines. All text is plain.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field

from numpy.typing import ArrayLike

GUIDE = -1


@dataclass(frozen=True)
class Axis:
    label: str = ""
    log: bool = False
    limits: tuple[float, float] | None = None
    ticks: Sequence[tuple[float, str]] | None = None
    """Positions with their names, in place of round numbers."""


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


@dataclass(frozen=True)
class Line(Series):
    """Points joined in order. A NaN breaks the line, so one Line can draw a whole tree."""


@dataclass(frozen=True)
class Bars(Series):
    """Bars from zero, at evenly spaced x."""


@dataclass(frozen=True)
class Band(Series):
    """The stretch from `y` up to `high`."""

    high: ArrayLike = ()


@dataclass(frozen=True)
class Labels(Series):
    texts: Sequence[str] = ()


Layer = Points | Line | Bars | Band | Labels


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


Chart = Plot | Heatmap | RegionMap
