"""Read corpora as the commands do: from files, folders and Python objects to series of symbols."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from lexcli.core.errors import InputError, SettingError
from lexcli.core.names import Names
from lexcli.core.progress import Progress, unwatched
from lexcli.core.seeds import resolve_seed
from lexcli.core.wording import mention
from lexcli.corpus import objects
from lexcli.corpus.alphabets import lump, settle
from lexcli.corpus.assembly import MESSAGE_FORMATS, read_source
from lexcli.corpus.sample import load_sample
from lexcli.corpus.sampling import Sampler, draw_generator, sample_size
from lexcli.corpus.series import Corpus, Unpadded
from lexcli.corpus.settings import (
    KEEP_ALL,
    RECORDED,
    CorpusSettings,
    MessageSettings,
    ReadingSettings,
)
from lexcli.corpus.sources import READY, CorpusLike, File, Source, find_sources

# The formats that a setting bears on, and those in words.
_SCOPES = {
    "end_token": (MESSAGE_FORMATS, "messages"),
    "padding": ((*MESSAGE_FORMATS, "counts"), "messages"),
    "word_column": (("columns", "counts"), "columns"),
    "tag_column": (("columns",), "columns"),
    **dict.fromkeys(("count_column", "delimiter", "decimal"), (("counts",), "tables of counts")),
}


def read_corpora(
    corpora: Sequence[CorpusLike], settings: CorpusSettings, **options: Any
) -> list[Corpus]:
    """As `read_whole`, with the rare symbols lumped as `settings.vocabulary` says."""
    return [
        lump(corpus, settings.vocabulary) for corpus in read_whole(corpora, settings, **options)
    ]


def read_whole(
    corpora: Sequence[CorpusLike],
    settings: CorpusSettings,
    *,
    pool: bool = False,
    label: Names = None,
    seed: int | None = None,
    consecutive: bool = False,
    any_alphabet: bool = False,
    progress: Progress = unwatched,
) -> list[Corpus]:
    """One corpus for each argument, or one for them all with `pool`, with no symbol lumped.

    `seed` draws the samples that the settings ask for; a `consecutive` one is an unbroken run.
    Without `any_alphabet`, more tags or tokens than a grammar takes need a `vocabulary`.
    """
    sources = gather(corpora, settings, pool, label)
    advance, small = follow(sources, progress), settings.vocabulary is None and not any_alphabet
    read = [read_source(source, settings, advance, small_alphabet=small) for source in sources]
    check_case(settings, read)
    if size := sample_size({corpus.name: corpus.tokens for corpus in read}, settings.sample):
        seed = resolve_seed(seed)
        read = [
            settle(Sampler(each).draw(size, draw_generator(seed, 0), consecutive)) for each in read
        ]
    for corpus in read:
        if corpus.tokens < 2:
            raise InputError(
                f"{corpus.name} has a single word, and a grammar is about pairs: give a longer text"
            )
    return read


def check_case(settings: ReadingSettings, corpora: Sequence[Corpus]) -> None:
    """Refuse a `case` that changed none of the corpora."""
    if settings.case and not any(corpus.case for corpus in corpora):
        problem = f"has no effect on the {corpora[0].symbols} of {corpora[0].name}"
        raise SettingError("case", f"{problem}, which count as written. Leave it out")


def recorded(corpus: Corpus, settings: ReadingSettings) -> dict[str, Any]:
    """The `RECORDED` settings as they were used. `vocabulary` is None if nothing was lumped."""
    used = settings.columns()
    used |= {"vocabulary": corpus.rest, "case": corpus.case, "sample": corpus.sample}
    return {name: used[name] for name in RECORDED}


def read_like(
    text: CorpusLike, model: Corpus, settings: ReadingSettings, *, progress: Progress = unwatched
) -> Corpus:
    """All of another text, in the same kind of symbols as `model` but on its own alphabet."""
    settings = replace(settings, symbols=model.symbols, case=model.case)
    sources = find_sources([text], settings, pool=False)
    return read_source(sources[0], settings, follow(sources, progress))


def read_messages(messages: Iterable[Any], settings: MessageSettings, name: str) -> Corpus:
    """Python messages as a corpus with a sentence for each, in order. A bare token is a message."""
    rows = [
        row if type(row) is list else [row] if objects.is_token(row) else objects.as_list(row)
        for row in objects.as_list(messages)
    ]
    rows = Unpadded(rows) if isinstance(messages, Unpadded) else rows
    source = Source(name, [File(name, objects.MESSAGES, content=rows)])
    reading = ReadingSettings(end_token=settings.end_token, padding=settings.padding)
    return read_source(source, reading, lambda _: None)


def gather(
    corpora: Sequence[CorpusLike], settings: ReadingSettings, pool: bool, label: Names
) -> list[Source]:
    """The sources of a command, or the embedded sample. A setting that none needs is refused."""
    sources = find_sources(corpora or [load_sample(settings.symbols)], settings, pool, label)
    files = [file for source in sources for file in source.files]
    formats = {file.format for file in files}
    uses = {
        "encoding": (any(file.content is None for file in files), "files"),
        "input_format": (bool(formats - {READY, objects.MESSAGES, objects.SENTENCES}), "files"),
        "include": (any(source.listings for source in sources), "folders"),
        "case": (bool(formats - {READY, objects.COUNTS}), "running text"),
    } | {name: (not formats.isdisjoint(kinds), what) for name, (kinds, what) in _SCOPES.items()}
    for name, (used, what) in uses.items():
        if name != "padding" and all(isinstance(file.content, Mapping) for file in files):
            used = False  # A dict of counts has no format or columns.
        if not used and getattr(settings, name, None) not in (None, KEEP_ALL):
            remedy = "Leave it out"
            if name in _SCOPES and files[0].content is None:
                remedy += f", or name the format with {mention('input_format')}"
            raise SettingError(name, f"applies to {what}, and none are being read. {remedy}")
    return sources


def follow(sources: Sequence[Source], progress: Progress) -> Callable[[int], None]:
    """A function that takes each number of characters read and reports the sum as progress."""
    sizes = [file.size for source in sources for file in source.files]
    done, total = 0, sum(sizes) if all(sizes) else 0

    def advance(characters: int) -> None:
        nonlocal done
        done += characters
        progress(done, total)

    return advance
