"""What can be asked of a calibration."""

from dataclasses import dataclass

from lexcli.core.settings import Settings, integer, real

ROLES = ("learning_rate", "buffer_size", "size", "steps")
"""The roles that a column can play. They stand for FiLex's α, β, S and N."""

SIZE = ROLES.index("size")

MODEL_ROLES = {"lewis": {"buffer_size": "batch_size", "steps": "updates"}}
"""In the results of lexcli's own models, the roles that a column of another name plays."""


def _value(help: str) -> float | None:
    value: float | None = real(None, help, most=1e30)
    return value


@dataclass(frozen=True)
class PointSettings(Settings):
    """Where to predict. The column that plays each role says which values it can take."""

    learning_rate: float | None = _value("Learning rates to predict at.")
    buffer_size: float | None = _value("Buffer sizes to predict at.")
    size: float | None = _value("Sizes of the lexicon to predict at.")
    steps: float | None = _value("Steps of training to predict at.")
    batch_size: float | None = _value("For runs of lewis: batch sizes to predict at.")
    updates: float | None = _value("For runs of lewis: numbers of updates to predict at.")


@dataclass(frozen=True)
class Question(Settings):
    target: float | None = real(None, "An entropy to find the setting for, in bits.", most=1000)
    suggest: int | None = integer(
        None, "List this many runs that would teach the calibration most.", least=1, most=1000
    )
