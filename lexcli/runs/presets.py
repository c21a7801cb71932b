"""A published sweep."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Preset:
    swept: str
    values: Mapping[str, str]
    linked: Mapping[str, float] = field(default_factory=dict)
    """Settings that are a multiple of the swept one."""
