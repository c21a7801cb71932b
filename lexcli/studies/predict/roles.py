"""Which columns of a table play FiLex's four roles."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

import numpy as np

from lexcli.core.arrays import Floats
from lexcli.core.errors import SettingError
from lexcli.core.settings import Number
from lexcli.core.wording import mention
from lexcli.runs.system import System
from lexcli.studies.predict.calibration import Calibration
from lexcli.studies.predict.settings import MODEL_ROLES, ROLES, SIZE

NONE = "none"
_PRIOR_UNITS = {"learning_rate": 3e-3, "buffer_size": 256, "steps": 50_000}  # Those of `train`.


@dataclass(frozen=True)
class Roles:
    played: Mapping[int, Number]
    """The column that plays each role, by the role's place in an array of settings."""
    system: System | None
    """Whose results these are, if lexcli's."""

    @classmethod
    def of(
        cls, columns: Collection[str], system: System | None, chosen: Mapping[str, str]
    ) -> "Roles":
        """A column that is named as a role plays it, unless `chosen` says otherwise."""
        usual = {role: role for role in ROLES} | MODEL_ROLES.get(system.name if system else "", {})
        names = {role: name for role, name in usual.items() if name not in chosen.values()}
        played = {}
        for place, role in enumerate(ROLES):
            if (name := chosen.get(role) or names.get(role, NONE)) in columns:
                declared = system.parameters.get(name) if system else None
                played[place] = (
                    declared if isinstance(declared, Number) else _any_number(name, role)
                )
        return cls(played, system)

    @property
    def columns(self) -> list[str]:
        return [column.name for column in self.played.values()]

    @property
    def places(self) -> dict[str, int]:
        """By the name of the role, and by that of its column."""
        places = {ROLES[place]: place for place in self.played}
        return places | {column.name: place for place, column in self.played.items()}

    def place(self, name: str, setting: str) -> int:
        """Of a role or column that the user has named in `setting`."""
        if name in self.places:
            return self.places[name]
        problem = f"no column plays {name}" if name in ROLES else f"{name} plays no role"
        example = f"{name}=COLUMN" if name in ROLES else f"ROLE={name}"
        raise SettingError(
            setting,
            f"{problem} in these runs; {mention('role', example)} gives a column a role."
            f" The columns with a role are {', '.join(self.columns)}",
        )

    def positive(self, settings: Floats) -> Floats:
        """Fit for a logarithm: where a count such as steps is 0, FiLex takes it as 1."""
        counts = [place for place, column in self.played.items() if column.whole]
        return np.where((settings == 0) & np.isin(range(len(ROLES)), counts), 1, settings)

    def calibrate(self, values: Mapping[str, Floats], entropies: Floats) -> Calibration:
        """`values` has each column with a role. A role that nothing plays is constant."""
        settings = np.ones((len(entropies), len(ROLES)))
        settings[:, SIZE] = max(64, 2 ** (entropies.max() + 1))
        for place, column in self.played.items():
            settings[:, place] = values[column.name]
        settings = self.positive(settings)
        # The prior is stated in the units of `train`. Others are unknown, so it goes amid the runs.
        origin = np.exp(np.log(settings).mean(0))
        for place, column in self.played.items():
            if self.system and self.system.name == "train" and column.name == ROLES[place]:
                origin[place] = _PRIOR_UNITS.get(column.name, 1)
        return Calibration.of(settings, entropies, origin, bounded=SIZE in self.played)


def _any_number(name: str, role: str) -> Number:
    least = 1 if role == "size" else 1e-30
    return Number(name=name, default=1, help="", least=least, most=1e30, whole=role == "size")
