"""Read corpora: from paths to series of symbols."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from dataclasses import replace

import numpy as np

from lexcli.core.arrays import Booleans
from lexcli.core.errors import InputError, SettingError
from lexcli.core.files import NotText, PathLike, describe
from lexcli.core.progress import Progress, notes, unwatched
from lexcli.corpus.alphabets import keep_frequent, onto_alphabet, settle
from lexcli.corpus.blocks import read_blocks
from lexcli.corpus.coding import END, END_CODE, Inventory, Reader
from lexcli.corpus.conllu import conllu_reader
from lexcli.corpus.lines import jsonl_reader, tagged_reader, tokens_reader
from lexcli.corpus.padding import find_fillers, remove_padding
from lexcli.corpus.prose import prose_reader
from lexcli.corpus.sample import load_sample
from lexcli.corpus.series import Codes, Corpus
from lexcli.corpus.settings import ALPHABET_LIMIT, CorpusSettings, ReadingSettings
from lexcli.corpus.sources import File, Source, find_sources, list_names
from lexcli.corpus.spelling import WORD_GAP
from lexcli.corpus.tagsets import TAGSETS

# Each format's reader, and the symbols that it can give, the default first.
_FORMATS: dict[str, tuple[Callable[[str, Inventory], Reader], tuple[str, ...]]] = {
    "text": (prose_reader, ("penn", "tags", "words", "letters")),
    "tagged": (tagged_reader, ("penn", "upos", "tags", "words", "letters")),
    "conllu": (conllu_reader, ("upos", "penn", "tags", "words", "letters")),
    "jsonl": (jsonl_reader, ("tokens", "words", "letters")),
    "tokens": (tokens_reader, ("tokens", "words", "letters")),
}
SEQUENCE_FORMATS = ("jsonl", "tokens")
_FOREIGN_TAG_LIMIT = 0.02
_MISSING_TAG_LIMIT = 0.5


def read_corpora(
    paths: Sequence[PathLike],
    settings: CorpusSettings,
    *,
    pool: bool = False,
    progress: Progress = unwatched,
) -> list[Corpus]:
    """One corpus for each path, or one for them all with `pool`, or the sample for no paths."""
    if not paths:
        return [load_sample(settings.symbols)]
    sources = find_sources(paths, settings, pool)
    advance = follow(sources, progress)
    return [_read_for_grammar(source, settings, advance) for source in sources]


def read_onto(
    path: PathLike, model: Corpus, settings: ReadingSettings, *, progress: Progress = unwatched
) -> Corpus:
    """Read another text in the symbols of `model`, to score it under that corpus's grammar."""
    settings = replace(settings, symbols=model.symbols)
    sources = find_sources([path], settings, pool=False)
    return onto_alphabet(read_source(sources[0], settings, follow(sources, progress)), model)


def follow(sources: Sequence[Source], progress: Progress) -> Callable[[int], None]:
    """A function that takes each number of characters read and reports the sum as progress."""
    sizes = [file.size for source in sources for file in source.files]
    done, total = 0, sum(sizes) if all(sizes) else 0

    def advance(characters: int) -> None:
        nonlocal done
        done += characters
        progress(done, total)

    return advance


def holds_messages(source: Source) -> bool:
    return all(file.format in SEQUENCE_FORMATS for file in source.files)


def _read_for_grammar(
    source: Source, settings: CorpusSettings, advance: Callable[[int], None]
) -> Corpus:
    corpus = read_source(source, settings, advance, small_alphabet=True)
    if np.count_nonzero(corpus.series != corpus.end) < 2:
        raise InputError(
            f"{source.name} has a single word, and a grammar is about pairs: give a longer text"
        )
    if settings.padding is None and holds_messages(source):
        fillers = find_fillers(corpus)
        if fillers.padding is not None:
            raise InputError(
                f"{source.name}: {fillers}, and padding would pass for grammar. "
                f"Remove it with {fillers.option()}, or keep it with --padding none"
            )
        if fillers.end is not None:
            notes.warning(f"{source.name}: {fillers}. If it is no word, use {fillers.option()}.")
    lumping = corpus.symbols == "letters" and len(corpus.alphabet) - 1 > settings.vocabulary
    if lumping or corpus.symbols == "words":
        return keep_frequent(corpus, settings.vocabulary)
    return corpus


def read_source(
    source: Source,
    settings: ReadingSettings,
    advance: Callable[[int], None],
    *,
    small_alphabet: bool = False,
) -> Corpus:
    """Read every symbol of a corpus, with none lumped."""
    symbols = _choose_symbols(source, settings.symbols)
    inventory = Inventory()
    if small_alphabet and symbols in ("tags", "tokens"):
        inventory = Inventory(ALPHABET_LIMIT, "Keep the most frequent with --symbols words")
    readers = {kind: make(symbols, inventory) for kind, (make, _) in _FORMATS.items()}
    parts, skipped = [], []
    for file in source.files:
        try:
            blocks = read_blocks(
                file.path, settings.encoding, advance, flowing=file.format == "text"
            )
            with closing(blocks):
                parts.append(_gather(readers[file.format](blocks), file, symbols, inventory))
        except NotText:
            if not file.in_folder or len(source.files) == 1:
                raise
            skipped.append(file.path)
    if not parts:
        raise InputError(f"{source.name} has only empty or binary files: {list_names(skipped)}")
    if skipped:
        notes.warning(f"Skipped as empty or not text: {list_names(skipped)}.")
    starts = np.cumsum([0, *map(len, parts[:-1])])
    corpus = Corpus(source.name, symbols, tuple(inventory), np.concatenate(parts), END_CODE, starts)
    del parts
    if symbols in (*TAGSETS, "tags"):
        _check_tags(corpus, source.files[0].format)
    if holds_messages(source):
        corpus = remove_padding(corpus, settings.padding)
        if (corpus.series == corpus.end).all():
            raise InputError(f"{source.name} has only padding: check --padding")
    return settle(corpus)


def _choose_symbols(source: Source, wanted: str | None) -> str:
    defaults = set()
    for file in source.files:
        if file.format not in _FORMATS:
            raise InputError(
                f"{file.path} is a table, not running text. lexcli lexicon reads tables of word "
                "counts; for anything else, name the format with --input-format"
            )
        _, offered = _FORMATS[file.format]
        if wanted is not None and wanted not in offered:
            raise SettingError(
                "symbols",
                f"{describe(file.path)} is read as {file.format}, which gives no {wanted}. "
                f"Choose from {', '.join(offered)}, or name another format with --input-format",
            )
        defaults.add(wanted or offered[0])
    if len(defaults) > 1:
        raise SettingError("symbols", f"choose what to count in {source.name}: its formats differ")
    return defaults.pop()


def _gather(pieces: Iterable[Codes], file: File, symbols: str, inventory: Inventory) -> Codes:
    """Join the codes of one file, with exactly one end symbol after each sentence."""
    # In JSON Lines an empty message is written out, and so it counts; blank lines never do.
    explicit = file.format == "jsonl"
    closing_end = np.full(0 if explicit else 1, END_CODE, dtype=np.uint8)
    series: Codes = np.concatenate(
        [*(piece.astype(np.min_scalar_type(len(inventory))) for piece in pieces), closing_end]
    )
    ends = series == END_CODE
    if ends.all():
        unit = symbols if symbols in ("letters", "tokens") else "words"
        raise NotText(f"{describe(file.path)} is empty: it has no {unit} to count")
    kept: Booleans = ~(ends & np.append(True, ends[:-1])) | explicit
    if symbols == "letters":
        kept &= ~((series == inventory[WORD_GAP]) & np.append(ends[1:], True))
    return series[kept]


def _check_tags(corpus: Corpus, input_format: str) -> None:
    """Refuse a corpus whose tags are from another set, or missing."""
    counts = dict(zip(corpus.alphabet, corpus.counts().tolist(), strict=True))
    del counts[END]
    tagset = TAGSETS.get(corpus.symbols)
    foreign = [tag for tag in counts if (tagset.class_of(tag) is None if tagset else tag == "_")]
    share = sum(counts[tag] for tag in foreign) / sum(counts.values())
    if share <= (_FOREIGN_TAG_LIMIT if tagset else _MISSING_TAG_LIMIT):
        return
    commonest = sorted(foreign, key=lambda tag: -counts[tag])[:3]
    problem = "are missing"
    if tagset and commonest != ["_"]:
        problem = f"are not {tagset.title} tags (such as {', '.join(t[:20] for t in commonest)})"
    _, offered = _FORMATS[input_format]
    others = " or ".join(
        f"--symbols {kind}" for kind in offered if kind not in (corpus.symbols, "letters", "penn")
    )
    raise InputError(f"{corpus.name}: {share:.1%} of the tags {problem}. Try {others}")
