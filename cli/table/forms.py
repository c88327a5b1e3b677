"""The questions that begin a game on the page, which `form.js` draws."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any, Literal, NamedTuple

from podarki.cli.language import _
from podarki.cli.rules import PLAIN_RULES
from podarki.cli.table.talk import HUMAN, LEVELS, level_name
from podarki.solvers import tutor
from podarki.solvers.house_rules import HouseRules
from podarki.solvers.records import InvalidError

Answers = Mapping[str, Any]

_LONGEST_TEXT = 1000


class Field(NamedTuple):
    name: str
    kind: Literal["choice", "number", "players", "one-player", "text"]
    """`players` are pairs of an option and a name, and `one-player` is the place of one of them.
    A `text` is not drawn."""
    label: str
    default: Any
    options: Sequence[tuple[Any, str]] = ()
    """Values and their words. A number may have some too."""
    rare: bool = False
    """Whether it is folded away."""
    bounds: tuple[int, int] = (0, 0)
    """The least and the most, of a number."""
    boxes: Sequence[str] = ()
    """For `players`: what each is called until he gives a name."""

    def answer(self, given: Any) -> Any:
        """What a browser sent, if it is something that this field could have given."""
        if given is None:
            return self.default
        least, most = self.bounds
        match self.kind, given:
            case "choice" | "number", _ if self._offers(given):
                return given
            case "number" | "one-player", int() if type(given) is int and least <= given <= most:
                return given
            case "number", _:
                raise InvalidError("bad-number", label=self.label, least=least, most=most)
            case "players", list() if len(self.default) <= len(given) <= len(self.boxes):
                return [self._player(player) for player in given]
            case "text", str() if len(given) <= _LONGEST_TEXT:
                return given
        raise InvalidError("bad-answer", label=self.label or self.name)

    def _offers(self, given: Any) -> bool:
        return any(type(given) is type(value) and given == value for value, _ in self.options)

    def _player(self, given: Any) -> tuple[str, str]:
        match given:
            case [who, str(name)] if self._offers(who) and len(name) <= _LONGEST_TEXT:
                return who, " ".join(name.split()) if who == HUMAN else ""
        raise InvalidError("bad-answer", label=self.label)


def answers_to(form: Sequence[Field], given: Answers) -> Answers:
    return {field.name: field.answer(given.get(field.name)) for field in form}


def choice(name: str, label: str, options: Mapping[Any, str], *, rare: bool = False) -> Field:
    """The first option is the usual one."""
    return Field(name, "choice", label, next(iter(options)), list(options.items()), rare)


def names_field(label: str, boxes: Sequence[str]) -> Field:
    """Two people or more, at a real table."""
    return Field("players", "players", label, [(HUMAN, "")] * 2, [(HUMAN, "")], boxes=boxes)


def seat_fields(label: str, boxes: Sequence[str]) -> list[Field]:
    """Any mix of people and computers. The server itself reads the answer to `shared`."""
    named = {number: (word, f"{number}: {level_name(word)}") for word, number in LEVELS.items()}
    levels = [named.get(n, (f"level:{n}", _("Level {n}").format(n=n))) for n in tutor.LEVELS]
    options = [(HUMAN, _("A person")), *levels]
    phones = {False: _("each on a phone of his own"), True: _("on this one, in turns")}
    return [
        Field("players", "players", label, [(HUMAN, ""), ("normal", "")], options, boxes=boxes),
        choice("shared", _("The people play"), phones),
    ]


def tutor_field() -> Field:
    """The server itself reads its answer."""
    return choice("tutor", _("Before a blunder"), {False: _("say nothing"), True: _("stop me")})


def rule_fields(rules: type[HouseRules], but: Collection[str] = ()) -> list[Field]:
    fields = []
    for name, (usual, *others) in rules.choices().items():
        label, words = PLAIN_RULES[name]
        options = [(value, _(words[value])) for value in (usual, *others) if value in words]
        least, is_range, most = others[-1].partition("..")
        if is_range:
            bounds = int(least), int(most)
            fields.append(Field(name, "number", _(label), int(usual), options, True, bounds))
        elif name not in but:
            fields.append(Field(name, "choice", _(label), usual, options, rare=True))
    return fields


def rule_settings(rules: type[HouseRules], answers: Answers) -> list[str]:
    """The answers to `rule_fields`, as `--rule` takes them."""
    return [f"{name}={answers[name]}" for name in rules.choices() if name in answers]
