"""Everything that is measured on one corpus. Each part is worked out when it is first needed."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from lexcli.analyses.memory.decay import Decay, measure_decay
from lexcli.analyses.memory.fits import Shape, fit_shape, outlasts_chain
from lexcli.analyses.memory.histories import (
    Level,
    count_levels,
    held_out_bits,
    longest_history,
    pair_grammar_bits,
)
from lexcli.analyses.memory.machine import Machine
from lexcli.analyses.memory.reconstruction import reconstruct
from lexcli.analyses.memory.settings import DEFAULT_HISTORY, DEFAULT_SIGNIFICANCE, MemorySettings
from lexcli.analyses.memory.stream import Stream
from lexcli.core.errors import InputError, SettingError
from lexcli.core.progress import Progress, unwatched
from lexcli.core.seeds import derive_seed
from lexcli.core.wording import mention
from lexcli.corpus.series import Corpus
from lexcli.tables.table import Row, Table


@dataclass(frozen=True)
class HeldOutBits:
    """Held-out bits per symbol: for each length of history from 0, and of the pair grammar."""

    bits: list[float]
    pair_bits: float | None


@dataclass(eq=False, repr=False)
class Analysis:
    corpus: Corpus
    settings: MemorySettings
    within: bool
    seed: int
    jobs: int
    machine: Machine | None = field(default=None, init=False)
    _decay: Decay | None = field(default=None, init=False)
    _prediction: HeldOutBits | None = field(default=None, init=False)

    def __post_init__(self) -> None:
        self.stream = Stream.of(self.corpus, self.within)
        if np.diff(self.stream.spans).max() < 2:
            remedy = f"leave out {mention('within', True)}" if self.within else "give longer files"
            raise InputError(f"{self.corpus.name} has no two symbols that form a pair: {remedy}")
        most = longest_history(self.stream.size)
        self.longest = self.settings.max_history or min(DEFAULT_HISTORY, most)
        if self.longest > most:
            symbols = f"the {self.stream.size:,} symbols of {self.corpus.name}"
            raise SettingError("max_history", f"can be at most {most} with {symbols}")

    def decay(self, progress: Progress = unwatched) -> Decay:
        if self._decay is None:
            seed = derive_seed(self.seed, "shuffles")
            self._decay = measure_decay(self.stream, self.settings, seed, self.jobs, progress)
        return self._decay

    @cached_property
    def shape(self) -> Shape:
        return fit_shape(self.decay())

    @property
    def is_periodic(self) -> bool:
        """Whether the distances run past messages that all have one length."""
        length = self.stream.sentence_length
        return length is not None and self.decay().distances[-1] > length

    def prediction(self, progress: Progress = unwatched) -> HeldOutBits:
        if self._prediction is None:
            self._prediction = self._predict(self._levels(progress))
        return self._prediction

    def find_machine(self, progress: Progress = unwatched) -> Machine:
        if self.machine is None:
            if not (levels := self._levels(progress)):
                raise InputError(
                    f"{self.corpus.name} is too short to hold any of it out, as choosing a machine "
                    "needs: give 10 sentences or more, or one sequence of 2,000 symbols"
                )
            significance = self.settings.significance or DEFAULT_SIGNIFICANCE
            self.machine = reconstruct(self.stream, levels, significance, progress)
            self._prediction = self._prediction or self._predict(levels)
        return self.machine

    def _levels(self, progress: Progress) -> list[Level]:
        if not self.stream.held_out.any():
            return []
        return list(count_levels(self.stream, self.longest, progress))

    def _predict(self, levels: list[Level]) -> HeldOutBits:
        if not levels:
            return HeldOutBits([], None)
        naming = self.stream.naming_bits
        bits = [each + naming for each in held_out_bits(levels)]
        return HeldOutBits(bits, pair_grammar_bits(levels[1]) + naming)

    def distances(self) -> Table:
        decay = self.decay()
        columns = {
            "distance": decay.distances,
            "pairs": decay.pairs,
            "information": decay.information,
            "information_chance": decay.floor,
            "information_chance_low": decay.floor_low,
            "information_chance_high": decay.floor_high,
            "information_chain": decay.chain,
            "threshold": decay.threshold,
            "clear": decay.clear,
        }
        return Table.from_arrays(columns)

    def summary(self, longest: int) -> Row:
        """With held-out bits for histories up to `longest`, so that corpora share their columns."""
        decay, shape, prediction = self.decay(), self.shape, self.prediction()
        power, exponential, bits = shape.power, shape.exponential, prediction.bits
        falls = exponential is not None and exponential.slope > 0
        row = {
            "length": len(self.stream.series),
            "reach": decay.reach,
            "outlasts_chain": outlasts_chain(decay),
            "decay": shape.decay,
            "power_exponent": power and power.slope,
            "power_misfit": power and power.misfit,
            "exponential_length": 1 / exponential.slope if exponential and falls else None,
            "exponential_misfit": exponential and exponential.misfit,
            **{
                f"held_out_bits_{k}": bits[k] if k < len(bits) else None for k in range(longest + 1)
            },
            "entropy_rate_bound": min(bits, default=None),
            "held_out_bits_pairs": prediction.pair_bits,
        }
        if machine := self.machine:
            row |= {
                "states": len(machine.names),
                "history": machine.history,
                "entropy_rate": machine.entropy_rate,
                "statistical_complexity": machine.statistical_complexity,
                "held_out_bits_machine": machine.held_out_bits,
                "significance": self.settings.significance or DEFAULT_SIGNIFICANCE,
            }
        return row | {"max_distance": int(decay.distances[-1]), "shuffles": decay.shuffles}
