# Written by scripts/make_stub.py.
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, Literal

from lexcli.analyses.grammar.distances import Distances
from lexcli.analyses.grammar.fitted import Grammar
from lexcli.analyses.grammar.grammar import Grammars
from lexcli.analyses.grammar.partition_files import Partition
from lexcli.analyses.lexicon.result import Lexicons
from lexcli.analyses.meaning.meaning import Meanings
from lexcli.analyses.memory.memory import Memory
from lexcli.analyses.pareto.pareto import Pareto
from lexcli.core.errors import InputError as InputError
from lexcli.core.files import PathLike
from lexcli.core.names import Names
from lexcli.core.progress import Progress
from lexcli.corpus.sources import CorpusLike
from lexcli.models.filex.filex import FilexRun
from lexcli.models.lewis.language import Language
from lexcli.models.lewis.run import LewisRun
from lexcli.models.train.run import Snapshot, TrainRun
from lexcli.runs.results import Runs
from lexcli.studies.compare.comparison import Comparison
from lexcli.studies.predict.predict import Prediction
from lexcli.studies.report.report import Report
from lexcli.tables.reading import TableSource
from lexcli.tables.table import Table as Table

__version__: str

def compare(
    *files: TableSource,
    study: str | None = None,
    only: Names = None,
    full: bool = False,
    x: Names = None,
    y: str | None = None,
    by: Names = None,
    keep_failed: bool = False,
    label: Names = None,
    env_arg: Mapping[str, object] | Sequence[str] | None = None,
    encoding: str | None = None,
    delimiter: str | None = None,
    decimal: str | None = None,
    runs: int | str | None = None,
    seed: int | str | None = None,
    jobs: int | str | None = None,
    cluster: str | None = None,
    runs_dir: PathLike | None = None,
    overwrite: bool = False,
    dry_run: bool = False,
    progress: Progress | bool = False,
    task: str | Iterable[str] | None = ...,
    distractors: float | str | Iterable[float | str] | None = ...,
    objects: Any = ...,
    attributes: float | str | Iterable[float | str] | None = ...,
    values: float | str | Iterable[float | str] | None = ...,
    frequencies: str | Iterable[str] | None = ...,
    held_out: float | str | Iterable[float | str] | None = ...,
    size: float | str | Iterable[float | str] | None = ...,
    length: float | str | Iterable[float | str] | None = ...,
    ending: str | Iterable[str] | None = ...,
    length_cost: float | str | Iterable[float | str] | None = ...,
    hidden: float | str | Iterable[float | str] | None = ...,
    embedding: float | str | Iterable[float | str] | None = ...,
    estimator: str | Iterable[str] | None = ...,
    temperature: float | str | Iterable[float | str] | None = ...,
    batch_size: float | str | Iterable[float | str] | None = ...,
    updates: float | str | Iterable[float | str] | None = ...,
    learning_rate: float | str | Iterable[float | str] | None = ...,
    entropy_coefficient: float | str | Iterable[float | str] | None = ...,
    engine: str | Iterable[str] | None = ...,
    game: Any = ...,
    env: Any = ...,
    agents: str | Iterable[str] | None = ...,
    buffer_size: float | str | Iterable[float | str] | None = ...,
    steps: float | str | Iterable[float | str] | None = ...,
    gamma: float | str | Iterable[float | str] | None = ...,
    world_radius: float | str | Iterable[float | str] | None = ...,
    goal_radius: float | str | Iterable[float | str] | None = ...,
    reward: str | Iterable[str] | None = ...,
    episodes: float | str | Iterable[float | str] | None = ...,
    epochs: float | str | Iterable[float | str] | None = ...,
    gae_lambda: float | str | Iterable[float | str] | None = ...,
    clip_range: float | str | Iterable[float | str] | None = ...,
    value_coefficient: float | str | Iterable[float | str] | None = ...,
    max_grad_norm: float | str | Iterable[float | str] | None = ...,
) -> Comparison:
    """Kendall's τ for FiLex and for trained agents, as `lexcli compare` gives it; see `.rows`.

    With files, Tables or DataFrames, it finds the trends in them. Without, it runs `study`.
    The other keywords are the command's options, among them the settings of the study's model.
    """

def filex(
    *,
    seed: int | None = None,
    progress: Progress | bool = False,
    alpha: float | None = 0.001,
    beta: float | None = 10,
    size: float | None = 64,
    iterations: float | None = 1000,
) -> FilexRun:
    """Run FiLex once. The settings are `alpha`, `beta`, `size` and `iterations`."""

def grammar(
    *corpora: CorpusLike,
    pool: bool | None = None,
    distances: bool = False,
    symbols: Literal["penn", "upos", "tags", "relations", "letters", "words", "lemmas", "tokens"]
    | None = None,
    input_format: Literal[
        "text", "tagged", "conllu", "columns", "trees", "jsonl", "tokens", "characters"
    ]
    | None = None,
    case: Literal["lower", "turkish", "keep"] | None = None,
    include: str | os.PathLike[str] | None = None,
    word_column: Any = None,
    tag_column: float | None = None,
    encoding: str | os.PathLike[str] | None = None,
    end_token: Any = None,
    padding: Any = None,
    sample: Any = None,
    vocabulary: float | None = None,
    moves: Literal["swap", "flip"] | None = "swap",
    smoothing: float | None = None,
    penalty: float | None = None,
    cluster_on: Literal["energies", "couplings"] | None = "energies",
    window: float | None = 2,
) -> Grammar | Grammars | Distances:
    """As `grammars`, with the corpora pooled into one, whose `Grammar` is the result.

    With `distances`, or `pool=False`, they stay apart, and the result is that of `grammars`.
    """

def grammars(
    *corpora: CorpusLike,
    classes: int | None = None,
    partition: Partition | None = None,
    save_partition: PathLike | None = None,
    overwrite: bool = False,
    spins: bool = False,
    tree: bool = False,
    generate: int | None = None,
    score: CorpusLike | None = None,
    distances: bool = False,
    pool: bool | None = None,
    label: Names = None,
    seed: int | None = None,
    jobs: int | None = None,
    progress: Progress | bool = False,
    symbols: Literal["penn", "upos", "tags", "relations", "letters", "words", "lemmas", "tokens"]
    | None = None,
    input_format: Literal[
        "text", "tagged", "conllu", "columns", "trees", "jsonl", "tokens", "characters"
    ]
    | None = None,
    case: Literal["lower", "turkish", "keep"] | None = None,
    include: str | os.PathLike[str] | None = None,
    word_column: Any = None,
    tag_column: float | None = None,
    encoding: str | os.PathLike[str] | None = None,
    end_token: Any = None,
    padding: Any = None,
    sample: Any = None,
    vocabulary: float | None = None,
    moves: Literal["swap", "flip"] | None = "swap",
    smoothing: float | None = None,
    penalty: float | None = None,
    cluster_on: Literal["energies", "couplings"] | None = "energies",
    window: float | None = 2,
) -> Grammars | Distances:
    """Fit a maximum-entropy grammar to each corpus, or to the embedded sample: `lexcli grammar`.

    `classes` picks a level of the dendrogram. `partition` gives your own classes: a file, a dict
    from symbol to class, or lists of symbols. `spins`, `tree`, `generate` or `score` makes the
    result's `rows` that table, in place of the pairs. With `distances` nothing is fitted, and the
    result compares the corpora. `settings` are the other options, such as `symbols="words"`.
    """

def lewis(
    *,
    seed: int | None = None,
    save: PathLike | None = None,
    messages: PathLike | None = None,
    meanings: PathLike | None = None,
    load: PathLike | None = None,
    overwrite: bool = False,
    jobs: int | None = None,
    model: type | None = None,
    snapshots: int | None = None,
    watch: Callable[[Language], None] | None = None,
    progress: Progress | bool = False,
    task: Literal["reconstruct", "discriminate"] | None = "reconstruct",
    distractors: float | None = 4,
    objects: str | os.PathLike[str] | None = None,
    attributes: float | None = 2,
    values: float | None = 10,
    frequencies: Literal["uniform", "zipf"] | None = "uniform",
    held_out: float | None = 0.1,
    size: float | None = 10,
    length: float | None = 3,
    ending: Literal["fixed", "variable"] | None = "fixed",
    length_cost: float | None = 0.0,
    hidden: float | None = 64,
    embedding: float | None = 16,
    estimator: Literal["reinforce", "gumbel"] | None = "reinforce",
    temperature: float | None = 1.0,
    batch_size: float | None = 1024,
    updates: float | None = 1000,
    learning_rate: float | None = 0.003,
    entropy_coefficient: float | None = 0.5,
    engine: Literal["numba", "torch"] | None = "numba",
    encoding: str | os.PathLike[str] | None = None,
    delimiter: Literal["tab", "semicolon", "bar", "comma", "space"] | None = None,
    decimal: Literal["point", "comma"] | None = None,
) -> LewisRun:
    """Train one pair of agents to speak in sentences: `lewis(length=4, seed=1).topsim`.

    The settings are those of `LewisSettings`; `objects` can also be a DataFrame or other table.
    `save`, `messages` and `meanings` name files to write, and `load` evaluates saved agents and
    trains none. `model` is your own version of `lexcli.models.lewis.pytorch.model.Game`. Up to
    `snapshots` earlier moments are evaluated too, and each is passed to `watch`; that does not
    change the result.
    """

def lexicon(
    *corpora: CorpusLike,
    fit: bool = False,
    laws: bool = False,
    frequencies: bool = False,
    pool: bool = False,
    label: Names = None,
    seed: int | None = None,
    jobs: int | None = None,
    progress: Progress | bool = False,
    symbols: Literal["penn", "upos", "tags", "relations", "letters", "words", "lemmas", "tokens"]
    | None = None,
    input_format: Literal[
        "text", "tagged", "conllu", "columns", "trees", "jsonl", "tokens", "characters", "counts"
    ]
    | None = None,
    case: Literal["lower", "turkish", "keep"] | None = None,
    include: str | os.PathLike[str] | None = None,
    word_column: Any = None,
    tag_column: float | None = None,
    encoding: str | os.PathLike[str] | None = None,
    end_token: Any = None,
    padding: Any = None,
    sample: Any = None,
    delimiter: Literal["tab", "semicolon", "bar", "comma", "space"] | None = None,
    decimal: Literal["point", "comma"] | None = None,
    count_column: Any = None,
    draws: float | None = None,
    size: float | None = None,
    alpha: float | None = 0.001,
    iterations: float | None = 1000,
    simulations: float | None = None,
    unit: Literal["words", "messages"] | None = None,
) -> Lexicons:
    """Count every word of each corpus, or the classes of the embedded sample, and measure them.

    A corpus is a path, a sequence of messages or of sentences of (word, tag), or a dict of counts.
    `fit` adds the FiLex process that fits best, and `laws` those of Zipf, Heaps and abbreviation.
    `settings` are the options of `lexcli lexicon`, such as `end_token=0` or `sample="smallest"`.
    """

def load_agents(
    path: PathLike,
    *,
    episodes: int | str | None = None,
    env: str | Callable[..., Any] | None = None,
    game: PathLike | None = None,
    progress: Progress | bool = False,
) -> TrainRun:
    """Evaluate saved agents again. With the same `episodes`, the measures are those of their run.

    Agents of your own game need `env` or `game`, because a file may not choose code to import.
    """

def meaning(
    *languages: TableSource,
    messages: Any = None,
    meanings: Any = None,
    dictionary: bool = False,
    label: Names = None,
    seed: int | None = None,
    jobs: int | None = None,
    progress: Progress | bool = False,
    end_token: Any = None,
    padding: Any = None,
    encoding: str | os.PathLike[str] | None = None,
    delimiter: Literal["tab", "semicolon", "bar", "comma", "space"] | None = None,
    decimal: Literal["point", "comma"] | None = None,
    message_column: str | os.PathLike[str] | None = None,
    attributes: str | os.PathLike[str] | None = None,
    count_column: str | os.PathLike[str] | None = None,
    symbols: Literal["tokens", "characters"] | None = None,
    meaning_type: Literal["categorical", "one-hot", "real", "binned"] | None = None,
    bins: float | None = None,
    shuffles: float | None = 199,
    exact_rows: float | None = None,
) -> Meanings:
    """Measure topsim, posdis, bosdis and information against chance, and what each symbol means.

    Each of `languages` is a file or a table. Or give `messages` and `meanings` as lists, arrays or
    tensors, with a row for each time that something was said. `settings` are the options of
    `lexcli meaning`, such as `end_token=0` or `meaning_type="one-hot"`.
    """

def memory(
    *corpora: CorpusLike,
    within: bool = False,
    states: bool = False,
    generate: int | None = None,
    pool: bool = False,
    label: Names = None,
    seed: int | None = None,
    jobs: int | None = None,
    progress: Progress | bool = False,
    symbols: Literal["penn", "upos", "tags", "relations", "letters", "words", "lemmas", "tokens"]
    | None = None,
    input_format: Literal[
        "text", "tagged", "conllu", "columns", "trees", "jsonl", "tokens", "characters"
    ]
    | None = None,
    case: Literal["lower", "turkish", "keep"] | None = None,
    include: str | os.PathLike[str] | None = None,
    word_column: Any = None,
    tag_column: float | None = None,
    encoding: str | os.PathLike[str] | None = None,
    end_token: Any = None,
    padding: Any = None,
    sample: Any = None,
    vocabulary: float | None = None,
    max_distance: float | None = 100,
    shuffles: float | None = None,
    max_history: float | None = None,
    significance: float | None = None,
) -> Memory:
    """Measure the information between symbols against their distance, in each corpus.

    `within` keeps pairs and histories inside a sentence. `states` reconstructs the ε-machine, and
    `generate` speaks so many sentences from it. `settings` are the options of `lexcli memory`,
    such as `symbols="letters"` or `max_distance=1000`.
    """

def pareto(
    *corpora: CorpusLike,
    classes: int | None = None,
    beta: float | None = None,
    energy: float | None = None,
    partition: Partition | None = None,
    save_partition: PathLike | None = None,
    overwrite: bool = False,
    pool: bool = False,
    label: Names = None,
    seed: int | None = None,
    jobs: int | None = None,
    progress: Progress | bool = False,
    symbols: Literal["penn", "upos", "tags", "relations", "letters", "words", "lemmas", "tokens"]
    | None = None,
    input_format: Literal[
        "text", "tagged", "conllu", "columns", "trees", "jsonl", "tokens", "characters"
    ]
    | None = None,
    case: Literal["lower", "turkish", "keep"] | None = None,
    include: str | os.PathLike[str] | None = None,
    word_column: Any = None,
    tag_column: float | None = None,
    encoding: str | os.PathLike[str] | None = None,
    end_token: Any = None,
    padding: Any = None,
    sample: Any = None,
    vocabulary: float | None = None,
    moves: Literal["swap", "flip"] | None = "swap",
    smoothing: float | None = None,
    penalty: float | None = None,
    cluster_on: Literal["energies", "couplings"] | None = "energies",
    objectives: Literal["energy", "information"] | None = "energy",
    method: Literal["both", "dendrogram", "search"] | None = "both",
    effort: float | None = 1.0,
    shuffles: float | None = 99,
    controls: Literal["dendrogram", "search"] | None = "dendrogram",
) -> Pareto:
    """Find the Pareto-optimal grammars of each corpus, or of the embedded sample.

    `classes`, `beta` or `energy` picks a grammar on the front, which `save_partition` writes.
    `partition` places your own classes beside the front. `settings` are the other options of
    `lexcli pareto`, such as `symbols="upos"`, `objectives="information"` or `shuffles=999`.
    """

def predict(
    *runs: TableSource,
    role: Mapping[str, str] | Names = None,
    y: str | None = None,
    by: Names = None,
    at: TableSource | None = None,
    target: float | None = None,
    solve: str | None = None,
    suggest: int | None = None,
    progress: Progress | bool = False,
    learning_rate: float | str | Iterable[float | str] | None = ...,
    buffer_size: float | str | Iterable[float | str] | None = ...,
    size: float | str | Iterable[float | str] | None = ...,
    steps: float | str | Iterable[float | str] | None = ...,
    batch_size: float | str | Iterable[float | str] | None = ...,
    updates: float | str | Iterable[float | str] | None = ...,
    encoding: Any = ...,
    delimiter: str | Iterable[str] | None = ...,
    decimal: str | Iterable[str] | None = ...,
) -> Prediction:
    """Calibrate FiLex on runs and predict their entropy in bits; see `.rows` and `.summary`.

    Each of `runs` is a file, a Table or a DataFrame. The keywords are the options of
    `lexcli predict`, and `role` can be a dict such as {"learning_rate": "lr"}. A setting is a
    value, a collection of values, or text such as "8:256:6".
    """

def report(
    *files: TableSource,
    x: str | None = None,
    y: Names = None,
    by: Names = None,
    against: object = None,
    heatmap: bool = False,
    rate: Names = None,
    label: Names = None,
    progress: Progress | bool = False,
    encoding: str | os.PathLike[str] | None = None,
    delimiter: Literal["tab", "semicolon", "bar", "comma", "space"] | None = None,
    decimal: Literal["point", "comma"] | None = None,
) -> Report:
    """Each measure's mean, s.d. and 95% interval in each condition, as `lexcli report` gives them.

    It takes files, Tables and DataFrames; see `.rows` and `.figure()`. The keywords are the
    command's options.
    """

def sweep(
    system: str = "filex",
    /,
    *,
    preset: str | None = None,
    at: TableSource | None = None,
    runs: int | None = None,
    seed: int | None = None,
    lexicon: bool = False,
    trace: bool = False,
    exact: bool = False,
    env_arg: str | Iterable[str] | Mapping[str, Any] | None = None,
    save: PathLike | None = None,
    messages: PathLike | None = None,
    meanings: PathLike | None = None,
    load: PathLike | None = None,
    keep_failed: bool = False,
    dry_run: bool = False,
    jobs: int | None = None,
    cluster: str | None = None,
    output: PathLike | None = None,
    runs_dir: PathLike | None = None,
    overwrite: bool = False,
    progress: Progress | bool = False,
    task: str | Iterable[str] | None = ...,
    distractors: float | str | Iterable[float | str] | None = ...,
    objects: Any = ...,
    attributes: float | str | Iterable[float | str] | None = ...,
    values: float | str | Iterable[float | str] | None = ...,
    frequencies: str | Iterable[str] | None = ...,
    held_out: float | str | Iterable[float | str] | None = ...,
    size: float | str | Iterable[float | str] | None = ...,
    length: float | str | Iterable[float | str] | None = ...,
    ending: str | Iterable[str] | None = ...,
    length_cost: float | str | Iterable[float | str] | None = ...,
    hidden: float | str | Iterable[float | str] | None = ...,
    embedding: float | str | Iterable[float | str] | None = ...,
    estimator: str | Iterable[str] | None = ...,
    temperature: float | str | Iterable[float | str] | None = ...,
    batch_size: float | str | Iterable[float | str] | None = ...,
    updates: float | str | Iterable[float | str] | None = ...,
    learning_rate: float | str | Iterable[float | str] | None = ...,
    entropy_coefficient: float | str | Iterable[float | str] | None = ...,
    engine: str | Iterable[str] | None = ...,
    game: Any = ...,
    env: Any = ...,
    agents: str | Iterable[str] | None = ...,
    buffer_size: float | str | Iterable[float | str] | None = ...,
    steps: float | str | Iterable[float | str] | None = ...,
    gamma: float | str | Iterable[float | str] | None = ...,
    world_radius: float | str | Iterable[float | str] | None = ...,
    goal_radius: float | str | Iterable[float | str] | None = ...,
    reward: str | Iterable[str] | None = ...,
    episodes: float | str | Iterable[float | str] | None = ...,
    epochs: float | str | Iterable[float | str] | None = ...,
    gae_lambda: float | str | Iterable[float | str] | None = ...,
    clip_range: float | str | Iterable[float | str] | None = ...,
    value_coefficient: float | str | Iterable[float | str] | None = ...,
    max_grad_norm: float | str | Iterable[float | str] | None = ...,
    alpha: float | str | Iterable[float | str] | None = ...,
    beta: float | str | Iterable[float | str] | None = ...,
    iterations: float | str | Iterable[float | str] | None = ...,
    encoding: Any = ...,
    delimiter: str | Iterable[str] | None = ...,
    decimal: str | Iterable[str] | None = ...,
) -> Runs:
    """The rows of `lexcli filex`, `train` or `lewis`, as `system` says, ready for a DataFrame.

    The keywords are that command's options. Each setting is a value, a collection of values, or
    text such as "1:1000:200". With `output` or `runs_dir`, rows are kept in that CSV file or folder
    as they finish, and the same call carries on from there.
    """

def train(
    *,
    seed: int | None = None,
    save: PathLike | None = None,
    messages: PathLike | None = None,
    meanings: PathLike | None = None,
    load: PathLike | None = None,
    env_arg: Mapping[str, Any] | Sequence[str] | None = None,
    overwrite: bool = False,
    snapshots: int | None = None,
    watch: Callable[[Snapshot], None] | None = None,
    progress: Progress | bool = False,
    game: Any = "nav",
    env: Any = None,
    engine: Literal["numba", "sb3"] | None = "numba",
    agents: Literal["released", "printed"] | None = "released",
    learning_rate: float | None = 0.003,
    buffer_size: float | None = 256,
    batch_size: float | None = 64,
    size: float | None = 64,
    steps: float | None = 50000,
    temperature: float | None = 1.5,
    gamma: float | None = 0.9,
    world_radius: float | None = 9.0,
    goal_radius: float | None = 1.0,
    reward: Literal["shaped", "base"] | None = "shaped",
    episodes: float | None = 3000,
    epochs: float | None = 10,
    gae_lambda: float | None = 0.95,
    clip_range: float | None = 0.2,
    entropy_coefficient: float | None = 0.0,
    value_coefficient: float | None = 0.5,
    max_grad_norm: float | None = 0.5,
    hidden: float | None = 32,
) -> TrainRun:
    """Train one pair of agents and evaluate them: `train(learning_rate=1e-3, seed=1).entropy`.

    The settings are those of `TrainSettings`. `env` can also be a class or a function that makes an
    environment, and `env_arg` holds keywords for it. `save`, `messages` and `meanings` name files
    for the agents and what they say in evaluation, and `load` evaluates saved agents and trains
    none. Up to `snapshots` earlier moments are evaluated too, and each is passed to `watch`; that
    does not change the result.
    """
