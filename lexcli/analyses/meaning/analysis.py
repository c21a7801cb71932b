"""Everything that is measured on one language, each measure beside its chance level."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import compress
from typing import Self

import numpy as np

from lexcli.analyses.meaning.dictionary import dictionary_of
from lexcli.analyses.meaning.information import Channel
from lexcli.analyses.meaning.language import Deal, Language
from lexcli.analyses.meaning.settings import MeaningSettings
from lexcli.analyses.meaning.topography import Topography, measure_topography, topsim_of_deals
from lexcli.core.arrays import Floats
from lexcli.core.progress import Progress, part_of
from lexcli.core.seeds import derive_seed
from lexcli.core.workers import map_threads
from lexcli.measures.disentanglement import Features
from lexcli.measures.significance import SIGNIFICANCE, holm, p_value
from lexcli.tables.table import Row, Table

STRUCTURE = ("topsim", "posdis", "bosdis")


@dataclass(frozen=True)
class Score:
    value: float | None
    chance: float | None = None
    chance_low: float | None = None
    chance_high: float | None = None
    p_value: float | None = None

    @classmethod
    def of(cls, value: float | None, tested: float | None, shuffled: list[float | None]) -> Self:
        """`tested` is the language's own value, measured just as those of its shuffles were."""
        controls = np.array([each for each in shuffled if each is not None])
        if value is None or tested is None or len(controls) == 0:
            return cls(value)
        low, high = np.quantile(controls, [SIGNIFICANCE / 2, 1 - SIGNIFICANCE / 2]).tolist()
        mean = min(max(float(controls.mean()), controls.min().item()), controls.max().item())
        return cls(value, mean, low, high, p_value(tested, controls))


@dataclass(frozen=True, eq=False)
class Analysis:
    language: Language
    channel: Channel
    topography: Topography
    scores: Mapping[str, Score]
    by_position: Floats
    """The bits that each position tells of each attribute."""

    @classmethod
    def of(
        cls, language: Language, settings: MeaningSettings, seed: int, jobs: int, progress: Progress
    ) -> Self:
        sampling, dealing, testing = (derive_seed(seed, use) for use in ("pairs", "deals", "test"))
        topography = measure_topography(
            language, settings.exact_rows, sampling, jobs, part_of(progress, 0, 2)
        )
        channel, actual = Channel(language), Deal.actual(language)
        positions, bags = Features.positions(language.messages), Features.bags(language.messages)

        def disentanglement(features: Features, deal: Deal) -> float | None:
            values = language.attributes.values[deal.meaning_numbers]
            return features.disentanglement(values, deal.counts)

        tests: dict[str, Callable[[Deal], float | None]] = {
            "posdis": partial(disentanglement, positions),
            "bosdis": partial(disentanglement, bags),
        }
        values = {name: test(actual) for name, test in tests.items()}
        values["information"] = channel.information
        tested, values["topsim"] = dict(values), topography.topsim
        if settings.shuffles and topography.topsim is not None:
            tests["topsim"] = topsim_of_deals(language, testing)
            tested["topsim"] = tests["topsim"](actual)

        def shuffle(number: int, _: Progress) -> dict[str, float | None]:
            random = np.random.default_rng([dealing, number])
            deal = Deal.shuffled(language, random)
            dealt = {name: test(deal) for name, test in tests.items() if tested[name] is not None}
            return dealt | {"information": channel.shuffled_information(random)}

        shuffled = map_threads(shuffle, range(settings.shuffles), jobs, part_of(progress, 1, 2))
        scores = {
            name: Score.of(values[name], tested.get(name), [each.get(name) for each in shuffled])
            for name in (*STRUCTURE, "information")
        }
        by_position, _ = positions.information(language.values, language.counts)
        return cls(language, channel, topography, scores, by_position)

    @cached_property
    def dictionary(self) -> Table:
        entries = dictionary_of(self.language)
        return Table({"corpus": [self.language.name] * len(entries), **entries.columns})

    @cached_property
    def above_chance(self) -> list[str] | None:
        """The measures of structure that pass Holm's test together, or None if none was tested."""
        p_values = {name: p for name in STRUCTURE if (p := self.scores[name].p_value) is not None}
        if not p_values:
            return None
        passed = holm(np.array(list(p_values.values()))) <= SIGNIFICANCE + 1e-12
        return list(compress(p_values, passed))

    @cached_property
    def undefined(self) -> str | None:
        """Which measures have no value, and why."""
        language, channel = self.language, self.channel
        reasons = {
            "topsim": "every two meanings, or every two messages, are equally far apart",
            "posdis": "there is only one attribute",
            "bosdis": "there is only one attribute",
        }
        if len(language.attributes.names) > 1:
            reasons["bosdis"] = "every message holds the same symbols"
        if len(language.meaning_counts) == 1:
            reasons["topsim"] = "there is only one meaning"
        if channel.message_entropy == 0:
            reasons = dict.fromkeys(STRUCTURE, "there is only one message")
        missing: dict[str, list[str]] = {}
        for name in (name for name in STRUCTURE if self.scores[name].value is None):
            missing.setdefault(reasons[name], []).append(name)
        return "; ".join(f"{', '.join(names)}: {why}" for why, names in missing.items()) or None

    def row(self) -> Row:
        language, channel, attributes = self.language, self.channel, self.language.attributes
        row: Row = {"corpus": language.name}
        for name, score in self.scores.items():
            row |= {name: score.value, f"{name}_chance": score.chance}
            row[f"{name}_p_value"] = score.p_value
        low, high = self.topography.interval or (None, None)
        lengths = (language.messages >= 0).sum(axis=1)
        return row | {
            "message_entropy": channel.message_entropy,
            "meaning_entropy": channel.meaning_entropy,
            "ambiguity": channel.meaning_entropy - channel.information,
            "synonymy": channel.message_entropy - channel.information,
            "above_chance": self.above_chance,
            "undefined": self.undefined,
            "topsim_low": low,
            "topsim_high": high,
            "rows": language.size,
            "unique_rows": len(language.counts),
            "unique_meanings": len(language.meaning_counts),
            "unique_messages": int(language.message_numbers.max()) + 1,
            "mean_length": int(lengths @ language.counts) / language.size,
            "attributes": list(attributes.names),
            "meaning_type": attributes.meaning_type,
            "meaning_distance": "hamming" if attributes.coordinates is None else "euclidean",
            "bins": attributes.bins,
        }
