"""A FiLex run, kept at each checkpoint so that it can be played."""

import math
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from lexcli.charts.model import GUIDE, Axis, Layer, Line, Plot, Points
from lexcli.core.arrays import Floats, Integers
from lexcli.core.progress import Progress
from lexcli.models.filex.schedule import checkpoints
from lexcli.models.filex.settings import FilexSettings
from lexcli.models.filex.simulation import Runs, follow, simulate
from lexcli.models.sweep import sweep
from lexcli.runs.labels import label
from lexcli.runs.view import lexicon_chart
from lexcli.tables.table import Table
from lexcli.tui.common.scene import Scene, changes, options

_MOST_PROBABILITIES = 4_000_000


@dataclass(frozen=True, eq=False)
class FilexReplay:
    settings: FilexSettings
    seed: int
    stops: Integers
    entropy: Floats
    lexicons: Floats
    """A row for each stop."""

    @classmethod
    def run(cls, settings: FilexSettings, seed: int, progress: Progress) -> Self:
        stops, room = checkpoints(settings.iterations), _MOST_PROBABILITIES // settings.size
        if len(stops) <= room:
            _, outcomes = follow(settings, seed, lexicons=True, progress=progress)
        else:  # A huge lexicon is kept at fewer stops. With one seed they are still one run.
            stops = stops[np.linspace(0, len(stops) - 1, room).round().astype(int)]
            runs = Runs.of(settings.alpha, settings.beta, settings.size, stops, seed)
            outcomes = simulate(runs, lexicons=True, progress=progress)
        lexicons = outcomes.probabilities.reshape(len(stops), settings.size)
        return cls(settings, seed, stops, outcomes.entropy, lexicons)

    def __len__(self) -> int:
        return len(self.stops)

    def scene(self, index: int) -> Scene:
        """The run so far, which is the whole of a run with fewer iterations."""
        iteration, entropy = int(self.stops[index]), float(self.entropy[index])
        so_far, lexicon = replace(self.settings, iterations=iteration), self.lexicons[index]

        def rows() -> Table:
            return sweep("filex", seed=self.seed, lexicon=True, **so_far.columns())  # type: ignore[arg-type]

        return Scene(
            ["filex", *options(**changes(so_far), seed=self.seed), "--lexicon"],
            rows,
            {"lexicon": lambda _: lexicon_chart(lexicon), "entropy": lambda _: self._trace(index)},
            [
                ("entropy (bits)", f"{entropy:.3f}"),
                ("maximum", f"{math.log2(so_far.size):.3g}"),
                ("effective words", f"{2**entropy:,.1f}"),
                ("commonest word", f"{lexicon.max():.1%}"),
                ("words above 1%", f"{(lexicon > 0.01).sum()}"),
                ("draws", f"{so_far.beta * iteration:,}"),
            ],
            f"iteration {iteration:,} of {self.settings.iterations:,}",
        )

    def _trace(self, index: int) -> Plot:
        # A logarithmic axis has no 0, so the start stands half a step before the first iteration.
        log = self.settings.iterations > 20
        x, y = np.maximum(self.stops, 0.5 * log), self.entropy
        layers: list[Layer] = [
            Line(x[index:], y[index:], style=GUIDE),
            Line(x[: index + 1], y[: index + 1]),
            Points(x[[index]], y[[index]], style=1, prominent=True),
        ]
        bits = Axis(label("entropy"), limits=(0, 1.03 * math.log2(max(self.settings.size, 2))))
        decades = [10**power for power in range(len(str(self.settings.iterations)))]
        ticks = [
            (0.5, "0"),
            *((n, f"{n:,}" if n < 1e5 else f"1e{len(str(n)) - 1}") for n in decades),
        ]
        time = Axis("iteration", log=True, ticks=ticks) if log else Axis("iteration")
        return Plot("Entropy over time", time, bits, layers)
