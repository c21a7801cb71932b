"""Seeds: drawing a fresh one, and deriving independent ones from it."""

import os
from hashlib import blake2b

from lexcli.core.settings import Number

SEED_LIMIT = 10**15  # Spreadsheets keep 15 digits.

SEED = Number(
    name="seed",
    default=None,
    help="Seed that makes the result repeatable. Without it a fresh one is drawn and reported.",
    least=0,
    most=SEED_LIMIT - 1,
    whole=True,
)


def resolve_seed(seed: object) -> int:
    """The checked seed, or a fresh one for None."""
    if seed is None:
        return int.from_bytes(os.urandom(8)) % SEED_LIMIT
    checked: int = SEED.check(seed)
    return checked


def stable_hash(*parts: int | float | str) -> int:
    """64 bits that follow from `parts` alone, on every machine and in every process."""
    return int.from_bytes(blake2b("\0".join(map(str, parts)).encode(), digest_size=8).digest())


def derive_seed(seed: int, *purpose: int | float | str) -> int:
    """An independent seed for one named use of `seed`."""
    return stable_hash(seed, *purpose) % SEED_LIMIT
