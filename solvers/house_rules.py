"""House rules as data: a frozen dataclass whose fields are set by `NAME=VALUE`."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, fields
from typing import Any, Self

from podarki.solvers.records import InvalidError, Record, record

Choice = str | int | range


def house_rule(default: Any, *others: Choice) -> Any:
    """A field of `HouseRules` with its allowed values. `four_sevens` is typed `four-sevens`."""
    return field(default=default, metadata={"choices": (default, *others)})


def added_rule(default: Any, *others: Choice) -> Any:
    """A house rule that JSON names only if it is changed, so that earlier rows stay as they are."""
    return field(default=default, metadata={"choices": (default, *others), "implied": default})


def _typed_name(attribute: str) -> str:
    return attribute.rstrip("_").replace("_", "-")


def _allows(choice: Choice, value: object) -> bool:
    if isinstance(choice, range):
        return type(value) is int and value in choice
    return type(value) is type(choice) and value == choice


def _spelt(choice: Choice) -> str:
    return f"{choice[0]}..{choice[-1]}" if isinstance(choice, range) else str(choice)


def _parts(setting: str) -> list[str]:
    return [part.strip().lower() for part in setting.partition("=")]


def contradictions(settings: Iterable[str]) -> Iterator[Record]:
    """A record for each house rule that `NAME=VALUE` settings give another value than before."""
    values: dict[str, str] = {}
    for name, _equals, value in map(_parts, settings):
        if values.get(name, value) != value:
            yield record("rule-twice", name=name, first=values[name], last=value)
        values[name] = value


@dataclass(frozen=True)
class HouseRules:
    """The base of each game's `Rules`."""

    def __post_init__(self) -> None:
        for rule in fields(self):
            value, choices = getattr(self, rule.name), rule.metadata["choices"]
            if not any(_allows(choice, value) for choice in choices):
                name = _typed_name(rule.name)
                raise InvalidError(
                    "rule-value", name=name, value=str(value), choices=self.choices()[name]
                )

    @classmethod
    def choices(cls) -> dict[str, list[str]]:
        """Each rule's name and its values, the default first."""
        return {
            _typed_name(rule.name): [_spelt(choice) for choice in rule.metadata["choices"]]
            for rule in fields(cls)
        }

    @classmethod
    def parse(cls, settings: Iterable[str]) -> Self:
        """The rules that `NAME=VALUE` settings give. A later setting overrides an earlier one."""
        values: dict[str, str | int] = {}
        for setting in settings:
            name, equals, value = _parts(setting)
            if not equals:
                raise InvalidError("rule-form", setting=setting, names=list(cls.choices()))
            values[name] = int(value) if value.isdecimal() and len(value) < 10 else value
        return cls.from_json(values)

    @classmethod
    def from_json(cls, values: Mapping[str, str | int]) -> Self:
        attributes = {_typed_name(rule.name): rule.name for rule in fields(cls)}
        for name in values:
            if name not in attributes:
                raise InvalidError("rule-name", name=name, names=list(attributes))
        return cls(**{attributes[name]: value for name, value in values.items()})

    def as_json(self, *, with_implied: bool = False) -> dict[str, str | int]:
        return {
            _typed_name(rule.name): value
            for rule in fields(self)
            if (value := getattr(self, rule.name)) != rule.metadata.get("implied") or with_implied
        }
