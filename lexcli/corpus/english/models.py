"""Find NLTK's models, and fetch them on first use."""

import io
import threading
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

import nltk
from nltk.downloader import Downloader

from lexcli.core.errors import InputError
from lexcli.core.progress import notes
from lexcli.core.wording import mention

Model = TypeVar("Model")

TAGGER_FOLDER = "taggers/averaged_perceptron_tagger_eng/"
_PACKAGES = {
    "punkt_tab": "tokenizers/punkt_tab/english/",
    "averaged_perceptron_tagger_eng": TAGGER_FOLDER,
}
_ANSWER_SECONDS = 4.0
_LONGEST_REASON = 1500
_fetching = threading.Lock()


def load_model(load: Callable[[], Model]) -> Model:
    """Call one of NLTK's loaders, once the models are there."""
    try:
        _require_models()
        return load()
    except InputError:
        raise
    except (LookupError, OSError, ValueError) as error:
        raise InputError(
            f"NLTK cannot read its English models: {_quote(error)}\n{_remedy()}"
        ) from None


def _missing(complaints: io.StringIO) -> list[str]:
    """NLTK passes over a folder that others can write to, and only warns of it."""
    missing = []
    with warnings.catch_warnings(record=True, action="always") as caught:
        for package, resource in _PACKAGES.items():
            try:
                nltk.data.find(resource)
            except LookupError:
                missing.append(package)
    for warning in dict.fromkeys(str(each.message) for each in caught or ()):
        if warning not in complaints.getvalue():
            print(warning, file=complaints)
    return missing


def _require_models() -> None:
    with _fetching:
        complaints = io.StringIO()
        if not (missing := _missing(complaints)):
            return
        notes.warning(f"Fetching NLTK's models for English, once: {', '.join(missing)}.")
        downloader = Downloader()
        if _answers(downloader, complaints):
            with _noting(complaints):
                downloader.download(missing, quiet=True, print_error_to=complaints, prefix="")
        if missing := _missing(complaints):
            raise InputError(
                f"tagging English needs NLTK's {' and '.join(missing)}, and cannot get it. "
                f"{_quote(complaints.getvalue() or 'The download got no answer.')}\n{_remedy()}"
            )


@contextmanager
def _noting(complaints: io.StringIO) -> Iterator[None]:
    """Keep NLTK's reason. Where it refuses a proxy or a shared folder, that has the remedy too."""
    try:
        yield
    except (OSError, ValueError, SyntaxError) as error:  # A login page is bad XML.
        print(f"The download failed: {error}", file=complaints)


def _answers(downloader: Downloader, complaints: io.StringIO) -> bool:
    """Whether NLTK's index arrives soon. Behind a silent firewall NLTK would wait two minutes."""
    arrived = threading.Event()

    def ask() -> None:
        with _noting(complaints):
            downloader.packages()
            arrived.set()

    asking = threading.Thread(target=ask, daemon=True)
    asking.start()
    asking.join(_ANSWER_SECONDS)
    return arrived.is_set()


def _quote(reason: object) -> str:
    return " ".join(str(reason).split())[:_LONGEST_REASON]


def _remedy() -> str:
    return (
        f"On a machine that is online, run python -m nltk.downloader -d nltk_data "
        f"{' '.join(_PACKAGES)}; then put that folder at ~/nltk_data, or name it in NLTK_DATA. "
        f"{mention('symbols', 'words')} needs no models"
    )
