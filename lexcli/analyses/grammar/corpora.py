"""Put corpora on the alphabet that a partition or a comparison needs."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from lexcli.analyses.grammar.partition_files import Assignment, listed_among
from lexcli.core.errors import SettingError
from lexcli.core.progress import notes
from lexcli.core.wording import mention
from lexcli.corpus.alphabets import REST, lump, restrict
from lexcli.corpus.reading import read_whole
from lexcli.corpus.series import Corpus
from lexcli.corpus.settings import ALPHABET_LIMIT, DEFAULT_VOCABULARY, SPELLED, CorpusSettings
from lexcli.corpus.sources import CorpusLike


def read_for_fitting(
    corpora: Sequence[CorpusLike],
    reading: CorpusSettings,
    own: Sequence[Assignment] | None,
    **options: Any,
) -> list[Corpus]:
    """Each corpus with its rare symbols as one, though not those that the user's classes list."""
    vocabulary, fitting = reading.vocabulary, []
    for number, corpus in enumerate(read_whole(corpora, reading, **options)):
        ready = bool(corpora) and isinstance(corpora[number], Corpus)
        if ready and vocabulary is None and len(corpus.alphabet) <= ALPHABET_LIMIT + 2:
            fitting.append(corpus)  # It has had its vocabulary chosen.
            continue
        usual = lump(corpus, vocabulary)
        if own is not None and (usual.rest is not None or _has_rest(own)):
            [usual] = on_one_alphabet([corpus], vocabulary, own)
        fitting.append(usual)
    return fitting


def on_one_alphabet(
    corpora: Sequence[Corpus], vocabulary: int | None, own: Sequence[Assignment] | None
) -> list[Corpus]:
    """The corpora with one vocabulary: the commonest symbols, with each corpus weighing alike.

    With neither a `vocabulary` nor a partition, every symbol is kept.
    """
    corpora = [corpus.whole for corpus in corpora]
    first = corpora[0]
    shares: Counter[str] = Counter()
    for corpus in corpora:
        if corpus.symbols != first.symbols:
            raise SettingError(
                "symbols",
                f"{first.name} is read as {first.symbols} and {corpus.name} as {corpus.symbols}; "
                f"choose a kind that both have, as in {mention('symbols', 'words')}",
            )
        counts = corpus.counts()
        found = dict(zip(corpus.alphabet, (counts / counts.sum()).tolist(), strict=True))
        del found[corpus.alphabet[corpus.end]]
        shares.update(found)
    ranked = [symbol for symbol, _ in shares.most_common()]
    usual = DEFAULT_VOCABULARY if first.symbols in SPELLED and own is not None else None
    kept = ranked[: vocabulary or usual]
    if own is not None:
        kept = _with_listed(ranked, kept, own, bool(vocabulary))
    return [restrict(corpus, kept, lumping=len(kept) < len(ranked)) for corpus in corpora]


def _has_rest(own: Sequence[Assignment]) -> bool:
    return any(each.symbol == REST for each in own)


def _with_listed(
    ranked: list[str], kept: list[str], own: Sequence[Assignment], fixed: bool
) -> list[str]:
    """The vocabulary for a partition. One that has a class for the rest names all the others."""
    listed = listed_among(own, ranked)
    if fixed:
        if lost := len(listed.difference(kept)):
            notes.warning(
                f"{lost:,} of the partition's symbols fall outside {mention('vocabulary')}, and "
                f"count as {REST}. Leave that out to keep them."
            )
        return kept
    if not _has_rest(own):
        listed.update(kept)
    if len(listed) > ALPHABET_LIMIT:
        raise SettingError(
            "partition",
            f"needs {len(listed):,} symbols, and a grammar takes {ALPHABET_LIMIT:,}; keep the "
            f"commonest with {mention('vocabulary', ALPHABET_LIMIT)}",
        )
    return [symbol for symbol in ranked if symbol in listed]
