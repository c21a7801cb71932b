"""Environments that only the calling program knows: a class, a factory or an ID it registered."""

import io
import re
import sys
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from hashlib import blake2b
from types import CodeType
from typing import Any

import cloudpickle
from gymnasium import Space, registry
from gymnasium.envs.registration import EnvSpec, load_env_creator

from lexcli.core.errors import SettingError
from lexcli.models.train.own.modules import describe, is_own


class Maker(str):
    """The name of an environment, which takes the way to make it along to any process."""

    spec: EnvSpec

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpack, (str(self), self._pickled(cloudpickle.Pickler, self.spec))

    @property
    def digest(self) -> str:
        """Of its code and of the values that the code refers to, but not of where it stands."""
        spec = self.spec
        made = spec.entry_point, spec.kwargs, spec.max_episode_steps, spec.additional_wrappers
        return blake2b(self._pickled(_Describer, made), digest_size=16).hexdigest()

    def _pickled(self, pickler: Any, value: Any) -> bytes:
        """The user's modules go whole, as a worker may lack them or have an older version."""
        theirs, file = cloudpickle.list_registry_pickle_by_value(), io.BytesIO()
        with ExitStack() as registered:
            for name, module in list(sys.modules.items()):
                found = getattr(module, "__dict__", {})
                if is_own(found.get("__file__")) and found["__name__"] == name not in theirs:
                    cloudpickle.register_pickle_by_value(module)
                    registered.callback(cloudpickle.unregister_pickle_by_value, module)
            try:
                pickler(file).dump(value)
            except Exception as error:
                problem = f"{self} cannot be pickled for a sweep ({describe(error)})"
                raise SettingError("env", f"{problem}; name it as FILE.py:NAME") from error
        return file.getvalue()


class _Describer(cloudpickle.Pickler):  # type: ignore[misc]
    """Leaves out what differs between two runs of one program."""

    def persistent_id(self, value: Any) -> Any:
        if isinstance(value, CodeType):
            return [value.co_code, *value.co_consts, *value.co_names]
        if isinstance(value, set | frozenset):
            return sorted(map(repr, value))
        if isinstance(value, dict) and "__file__" in value:  # A function's place.
            return 0
        if isinstance(value, str) and re.fullmatch("[0-9a-f]{32}", value):  # A class's tag.
            return 0
        return [repr(value)] if isinstance(value, Space) else None  # Spaces hold generators.


def _maker(name: str, spec: EnvSpec) -> Maker:
    maker = Maker(name)
    maker.spec = spec
    return maker


def _unpack(name: str, pickled: bytes) -> Maker:
    return _maker(name, cloudpickle.loads(pickled))


def _call_text(factory: Any, *arguments: str) -> str:
    if isinstance(factory, partial):
        keywords = (f"{name}={value!r}" for name, value in factory.keywords.items())
        return _call_text(factory.func, *map(repr, factory.args), *keywords)
    name = getattr(factory, "__name__", type(factory).__name__)
    return f"{name}({re.sub(' at 0x[0-9a-f]+', '', ', '.join(arguments))})"


def as_maker(given: Any) -> str:
    """A class, a factory or a registered ID as a Maker. Any other name stays as it is."""
    if callable(given):
        return _maker(_call_text(given), EnvSpec("Own-v0", given))
    name: str = given
    if isinstance(name, Maker) or name not in registry:
        return name
    spec = registry[name]
    home = sys.modules.get(str(spec.entry_point).partition(":")[0])
    is_here = home and (home.__name__ == "__main__" or is_own(getattr(home, "__file__", None)))
    return _maker(name, resolved(spec) if is_here else spec)


def resolved(spec: EnvSpec) -> EnvSpec:
    """A copy with the class itself in place of its name, which could later mean other code."""
    entry = spec.entry_point
    creator: Any = load_env_creator(entry) if isinstance(entry, str) else entry
    return replace(spec, entry_point=creator)
