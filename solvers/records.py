"""Reasons, proofs and errors as data: a code and its fields. Only `cli` puts them into words."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

MISSHAPEN = (ArithmeticError, AttributeError, LookupError, RecursionError, TypeError, ValueError)
"""What code raises on stored data of another shape than it expects."""


@dataclass(frozen=True)
class Record:
    """A reason, a proof or a notice. The fields hold only what JSON can."""

    code: str
    fields: Mapping[str, Any] = field(default_factory=dict, hash=False)

    def as_json(self) -> dict[str, Any]:
        return {"code": self.code, **self.fields}


def record(code: str, /, **fields: Any) -> Record:
    return Record(code, fields)


def json_fields(result: object, *names: str) -> dict[str, Any]:
    """These attributes as JSON holds them. A move, or any other thing, is given by its text."""
    return {name: _as_json(getattr(result, name)) for name in names}


def _as_json(value: Any) -> Any:
    if hasattr(value, "as_json"):
        return value.as_json()
    if type(value) in (tuple, list):
        return list(map(_as_json, value))
    value = value.tolist() if hasattr(value, "tolist") else value  # numpy's numbers
    return value if value is None or isinstance(value, int | float | str | list) else str(value)


class PodarkiError(Exception):
    """Something that the user can mend; `reason` says what."""

    def __init__(self, code: str, /, **fields: Any) -> None:
        super().__init__(code)
        self.reason = Record(code, fields)

    def __str__(self) -> str:
        details = ", ".join(f"{name}={value!r}" for name, value in self.reason.fields.items())
        return f"{self.reason.code}: {details}" if details else self.reason.code


class InvalidError(PodarkiError, ValueError):
    """Input that cannot be read, or that describes something impossible."""


class IllegalError(PodarkiError, ValueError):
    """A move or an action that was understood, and breaks a rule."""


@contextmanager
def misshapen_as(fault: PodarkiError, *others: type[Exception]) -> Iterator[None]:
    """Around the reading of stored data, which may hold anything."""
    try:
        yield
    except PodarkiError:
        raise
    except MISSHAPEN + others as error:
        raise fault from error
