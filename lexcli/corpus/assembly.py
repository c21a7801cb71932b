"""Put one corpus together from its files, and check that it is what it was taken for."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from dataclasses import replace

import numpy as np

from lexcli.core.arrays import Booleans
from lexcli.core.errors import InputError, SettingError
from lexcli.core.files import NotText, describe
from lexcli.core.progress import notes
from lexcli.core.wording import mention
from lexcli.corpus import objects
from lexcli.corpus.alphabets import settle
from lexcli.corpus.blocks import BLOCK_CHARACTERS, Block, read_blocks
from lexcli.corpus.coding import END, END_CODE, Inventory, Reader, Request
from lexcli.corpus.folders import list_names
from lexcli.corpus.formats.columns import columns_reader
from lexcli.corpus.formats.conllu import conllu_reader
from lexcli.corpus.formats.prose import prose_reader
from lexcli.corpus.formats.sequences import characters_reader, json_reader, tokens_reader
from lexcli.corpus.formats.tagged import tagged_reader
from lexcli.corpus.formats.trees import trees_reader
from lexcli.corpus.padding import clean_messages
from lexcli.corpus.series import Codes, Corpus, Unpadded
from lexcli.corpus.settings import ALPHABET_LIMIT, SPELLED, ReadingSettings
from lexcli.corpus.sources import READY, File, Source
from lexcli.corpus.spelling import WORD_GAP
from lexcli.corpus.tagsets import NO_TAG, TAGSETS

_READERS: dict[str, Callable[[Request], Reader]] = {
    "text": prose_reader,
    "tagged": tagged_reader,
    "conllu": conllu_reader,
    "columns": columns_reader,
    "trees": trees_reader,
    "jsonl": json_reader,
    "tokens": tokens_reader,
    "characters": characters_reader,
}
_TAGGED_FORMATS = ("tagged", "columns", "trees", objects.SENTENCES)
MESSAGE_FORMATS = ("jsonl", "tokens", "characters", objects.MESSAGES)
# The symbols that each format can give, the default first.
_OFFERS = {
    "text": ("penn", "tags", "words", "letters"),
    "conllu": ("upos", "penn", "tags", "relations", "words", "lemmas", "letters"),
    **dict.fromkeys(_TAGGED_FORMATS, ("penn", "upos", "tags", "words", "letters")),
    **dict.fromkeys(MESSAGE_FORMATS, ("tokens", "words", "letters")),
    "characters": ("tokens",),
}
_FOREIGN_TAG_LIMIT = 0.02
_MISSING_TAG_LIMIT = 0.5
_DOUBTFUL_LIMIT = 0.05
_TURKISH_SHARE = 0.01


def holds_messages(source: Source) -> bool:
    return all(file.format in MESSAGE_FORMATS for file in source.files)


def read_source(
    source: Source,
    settings: ReadingSettings,
    advance: Callable[[int], None],
    *,
    small_alphabet: bool = False,
) -> Corpus:
    """Read every symbol of a corpus, with none lumped."""
    if source.files[0].format == READY:
        ready: Corpus = source.files[0].content
        if settings.symbols not in (None, ready.symbols):
            raise SettingError("symbols", f"{source.name} is already read as {ready.symbols}")
        return ready if ready.name == source.name else replace(ready, name=source.name)
    symbols, inventory = _choose_symbols(source, settings.symbols), Inventory()
    as_written = symbols == "words" and source.files[0].format in ("jsonl", "tokens")
    case = (settings.case or "lower") if symbols in SPELLED and not as_written else None
    if small_alphabet and symbols in ("tags", "relations", "tokens"):
        remedy = f"Keep the most frequent with {mention('vocabulary')}"
        inventory = Inventory(ALPHABET_LIMIT, remedy)
    request = Request(symbols, settings, inventory, len(source.files) == 1)
    parts = _read_files(source, request, advance)
    starts = np.cumsum([0, *map(len, parts[:-1])])
    corpus = Corpus(
        source.name, symbols, tuple(inventory), np.concatenate(parts), END_CODE, starts, case=case
    )
    del parts
    if case and not settings.case and _looks_turkish(corpus):
        remedy = mention("case", "turkish")
        notes.warning(f"{source.name} has the letter ı. If its capital is I, give {remedy}.")
    if symbols in (*TAGSETS, "tags"):
        corpus = _check_tags(corpus, source, chosen=settings.symbols is not None)
    if holds_messages(source):
        sure = len(request.unpadded) + sum(isinstance(f.content, Unpadded) for f in source.files)
        corpus = clean_messages(corpus, settings, ask=sure < len(source.files))
    return settle(corpus)


def _looks_turkish(corpus: Corpus) -> bool:
    dotless = [code for code, symbol in enumerate(corpus.alphabet) if "ı" in symbol]
    return bool(dotless) and corpus.counts()[dotless].sum() > _TURKISH_SHARE * corpus.tokens


def _choose_symbols(source: Source, wanted: str | None) -> str:
    defaults = set()
    for file in source.files:
        if file.format not in _OFFERS:
            raise InputError(
                f"{file.path} is a table, not running text. Only a lexicon can be measured from "
                f"word counts; for anything else, name the format with {mention('input_format')}"
            )
        offered = _OFFERS[file.format]
        if wanted is not None and wanted not in offered:
            raise SettingError(
                "symbols",
                f"{describe(file.path)} is read as {file.format}, which gives no {wanted}. Choose "
                f"from {', '.join(offered)}, or name another format with {mention('input_format')}",
            )
        defaults.add(wanted or offered[0])
    if len(defaults) > 1:
        raise SettingError("symbols", f"choose what to count in {source.name}: its formats differ")
    if len({file.format in MESSAGE_FORMATS for file in source.files}) > 1:
        raise InputError(f"{source.name}: messages cannot be pooled with other text")
    return defaults.pop()


def _read_files(source: Source, request: Request, advance: Callable[[int], None]) -> list[Codes]:
    kinds = {file.format for file in source.files} & _READERS.keys()
    readers = {kind: _READERS[kind](request) for kind in kinds}

    def pieces(file: File) -> Iterator[Codes]:
        if file.content is None:
            with closing(read_blocks(file.path, request.settings.encoding, advance)) as blocks:
                yield from readers[file.format](blocks)
            return
        for piece in (
            readers[file.format](_blocks_of(file))
            if file.format in readers
            else objects.encode(file.format, file.content, source.name, request)
        ):
            advance(0)
            yield piece

    parts, unreadable, doubtful = [], set(), []
    for file in source.files:
        try:
            parts.append(_join(pieces(file), file, request))
        except NotText:
            if not file.in_folder or request.alone:
                raise
            unreadable.add(file.path)
        else:
            doubtful += [len(parts[-1])] if describe(file.path) in request.doubts else []
    if not parts:
        raise InputError(
            f"{source.name} has only empty or binary files: {list_names(sorted(unreadable))}"
        )
    for listing in source.listings:
        listing.check(request.settings, unreadable)
        listing.report(unreadable)
    if doubtful:
        # A short file can look like anything. It takes half the corpus, or several files, to tell.
        total = sum(map(len, parts))
        if 2 * sum(doubtful) > total or sum(doubtful) - max(doubtful) > _DOUBTFUL_LIMIT * total:
            raise InputError(next(iter(request.doubts.values())))
        notes.warning(
            f"Read as text like the rest, though they look odd: {list_names([*request.doubts])}."
        )
    if request.books:
        books = list_names(sorted(request.books))
        notes.warning(f"Left out Project Gutenberg's header and licence in {books}.")
    return parts


def _blocks_of(file: File) -> Iterator[Block]:
    line = 1
    for start in range(0, len(file.content), BLOCK_CHARACTERS):
        yield Block(text := file.content[start : start + BLOCK_CHARACTERS], file.path, line)
        line += text.count("\n")


def _join(pieces: Iterable[Codes], file: File, request: Request) -> Codes:
    """Join the codes of one file, with exactly one end symbol after each sentence."""
    # In JSON and Python an empty message is written out, and so it counts; blank lines never do.
    explicit, inventory = file.format in ("jsonl", objects.MESSAGES), request.inventory
    closing_end = np.full(0 if explicit else 1, END_CODE, dtype=np.uint8)
    series: Codes = np.concatenate(
        [*(piece.astype(np.min_scalar_type(len(inventory))) for piece in pieces), closing_end]
    )
    ends = series == END_CODE
    if ends.all():
        unit = request.symbols if request.symbols in ("letters", "tokens") else "words"
        raise NotText(f"{describe(file.path)}: there are no {unit} to count")
    kept: Booleans = ~(ends & np.append(True, ends[:-1])) | explicit
    if request.symbols == "letters":
        kept &= ~((series == inventory[WORD_GAP]) & np.append(ends[1:], True))
    return series[kept]


def _check_tags(corpus: Corpus, source: Source, chosen: bool) -> Corpus:
    """Refuse tags that are from another set, or missing. Unless `chosen`, either set will do."""
    counts = dict(zip(corpus.alphabet, corpus.counts().tolist(), strict=True))
    del counts[END]

    def foreign(symbols: str) -> list[str]:
        tagset = TAGSETS.get(symbols)
        return [
            tag for tag in counts if (tagset.class_of(tag) is None if tagset else tag == NO_TAG)
        ]

    def share(symbols: str) -> float:
        return sum(counts[tag] for tag in foreign(symbols)) / sum(counts.values())

    def fits(symbols: str) -> bool:
        return share(symbols) <= (_FOREIGN_TAG_LIMIT if symbols in TAGSETS else _MISSING_TAG_LIMIT)

    if fits(corpus.symbols):
        return corpus
    input_format = source.files[0].format
    if not chosen and input_format in _TAGGED_FORMATS and fits("upos"):
        return replace(corpus, symbols="upos")
    commonest = sorted(foreign(corpus.symbols), key=lambda tag: -counts[tag])[:3]
    problem = "are missing"
    if corpus.symbols in TAGSETS and commonest != [NO_TAG]:
        examples = ", ".join(tag[:20] for tag in commonest)
        problem = f"are not {TAGSETS[corpus.symbols].title} tags (such as {examples})"
    others = [kind for kind in (*TAGSETS, "tags") if fits(kind)]
    if input_format == "conllu" and corpus.symbols != "upos":  # They have a column of their own.
        others = ["upos", *(kind for kind in others if kind != "upos")]
    advice = " or ".join(mention("symbols", kind) for kind in (*others, "words"))
    raise InputError(
        f"{corpus.name}: {share(corpus.symbols):.1%} of the tags {problem}. Try {advice}"
    )
