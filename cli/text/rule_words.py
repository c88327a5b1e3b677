"""The house rules' Russian names, which `--rule` takes as well as the English ones."""

from podarki.solvers.card_words import folded

_YES_NO = {"off": "нет", "on": "да"}
_RUSSIAN: dict[str, tuple[str, dict[str, str]]] = {
    "aces": ("тузы", {"strict": "строгие", "wild": "дикие"}),
    "sides": ("стороны", {}),
    "jokers": ("джокеры", {}),
    "draw": ("тянуть", {"open-field": "при-открытом-поле", "any-time": "всегда"}),
    "ending": ("конец", {"play-on": "доигрывать", "literal": "сразу"}),
    "four-sevens": ("четыре-семёрки", _YES_NO),
    "mountain": ("гора", {"auto": "авто"}),
    "leap": ("прыжок", _YES_NO),
    "bank": ("банк", {"extends": "удлиняет", "castling-only": "только-рокировка"}),
    "pass": ("пас", {"restricted": "ограничен", "free": "свободный"}),
    "fine": ("штраф", {}),
}
_JOKERS = {"да": "2", "нет": "0"}


def in_english(setting: str) -> str:
    """`тузы=дикие` as `aces=wild`. What it does not know is left for the rules to refuse."""
    name, equals, value = setting.partition("=")
    for rule, (russian, values) in _RUSSIAN.items():
        if equals and _plain(name) in (rule, _plain(russian)):
            known = _JOKERS if rule == "jokers" else {word: key for key, word in values.items()}
            return f"{rule}={known.get(_plain(value), value)}"
    return setting


def in_russian(rule: str, values: list[str]) -> str:
    name, words = _RUSSIAN.get(rule, (rule, {}))
    return f"{name}={'|'.join(words.get(value, value) for value in values)}"


def _plain(word: str) -> str:
    return "-".join(folded(word).split())
