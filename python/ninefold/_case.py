"""A flow to simulate."""

import json
import os
import tomllib
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any, Self

import numpy as np

from . import _ninefold
from ._arguments import refusal
from ._errors import InputError


def _plain(value: Any) -> Any:
    """What JSON has no form for, as something that it has."""
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, Mapping):
        return dict(value)
    raise TypeError(f"it is of the type {type(value).__name__}")


def _as_json(value: Any, key: str | None = None) -> str:
    try:
        return json.dumps(value, default=_plain, allow_nan=False)
    except (TypeError, ValueError, RecursionError) as error:
        subject = "the case cannot hold one of its values" if key is None else f"{key}: a case cannot hold this value"
        fix = "give finite numbers, text, booleans, and lists and dicts of those"
        raise InputError(f"{subject}: {error}\nhelp: {fix}", key) from None


def _read_again(source: str, arguments: list[str], changes: list[tuple[str, str]]) -> "Case":
    case = Case._read(source, *arguments)
    for key, value in changes:
        case._change(key, value)
    return case


class Case:
    """A flow to simulate, with the keys of a case file.

    `Case(keys)` takes them as nested dicts and lists. An unknown key raises `InputError` at once, and a wrong value
    does when the case is used. A case can be pickled; one from a file then reads that file again.
    """

    def __init__(self, keys: Mapping[str, Any], name: str = "case") -> None:
        if not isinstance(keys, Mapping):
            raise refusal(
                f"Case takes a dict of keys, and not a {type(keys).__name__}",
                "use Case.load(path), Case.from_toml(text) or Case.example(name)",
            )
        self._begin("from_json", name, _as_json(keys))

    def _begin(self, source: str, *arguments: str) -> None:
        self._native: _ninefold.Case = getattr(_ninefold.Case, source)(*arguments)
        self._source = source
        self._arguments = list(arguments)
        self._changes: list[tuple[str, str]] = []

    @classmethod
    def _read(cls, source: str, *arguments: str) -> Self:
        case = cls.__new__(cls)
        case._begin(source, *arguments)
        return case

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        """Read a case file. Paths in it are relative to its folder."""
        case = cls._read("load", os.fspath(path))
        # Another process may have another working directory.
        case._arguments = [str(Path(path).absolute())]
        return case

    @classmethod
    def from_toml(cls, text: str, name: str = "case") -> Self:
        """Read a case from text. Paths in it are relative to the working directory."""
        return cls._read("from_toml", name, text)

    @classmethod
    def example(cls, name: str) -> Self:
        """One of the cases that are built in, such as `"cylinder"` or `"cavity"`."""
        return cls._read("example", name)

    @staticmethod
    def examples() -> list[str]:
        """The names of the cases that are built in."""
        return _ninefold.example_names()

    @property
    def name(self) -> str:
        """It titles the pictures and the report."""
        return self._native.name()

    def set(self, key: str, value: Any) -> Self:
        """Set a dotted key, such as `"body.0.radius"`, as `--set` does, and return this case.

        `value` is a number, a string, a bool, a path, an array, or a list or dict of those.
        """
        self._change(key, _as_json(value, key))
        return self

    def _change(self, key: str, value: str) -> None:
        self._native = self._native.with_value(key, value)
        # A new list, since a copy of the case shares the old one.
        self._changes = [*self._changes, (key, value)]

    def copy(self) -> Self:
        """A case that can be changed without changing this one."""
        twin = type(self).__new__(type(self))
        twin.__dict__.update(self.__dict__)
        return twin

    def to_toml(self) -> str:
        """The case as a file, with all that has been set."""
        return self._native.to_toml()

    def to_dict(self) -> dict[str, Any]:
        """The same as nested dicts."""
        return tomllib.loads(self.to_toml())

    def __copy__(self) -> Self:
        return self.copy()

    def __deepcopy__(self, memo: object) -> Self:
        return self.copy()

    def __reduce__(self) -> tuple[Callable[[], "Case"], tuple[()]]:
        return partial(_read_again, self._source, self._arguments, self._changes), ()

    def __repr__(self) -> str:
        return f"<ninefold.Case {self.name!r}>"


def native_case(case: Case) -> _ninefold.Case:
    """The case as it is now. Later changes do not reach it."""
    if not isinstance(case, Case):
        raise refusal(
            f"a Case is needed, and not a {type(case).__name__}",
            "make one with Case(keys), Case.load(path), Case.from_toml(text) or Case.example(name)",
        )
    return case._native
