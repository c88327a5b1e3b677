"""Actions as people type them at a table. Hands and scores are in `typed_scores`."""

import re
from collections.abc import Callable, Iterable
from functools import partial

from podarki.cli.language import N_
from podarki.cli.table.session import Verb
from podarki.solvers.card_reader import read_cards
from podarki.solvers.card_words import folded
from podarki.solvers.cards import JOKERS, Card, card_name
from podarki.solvers.khrendiki import Action, Deal, read_action
from podarki.solvers.khrendiki.notation import VERB_SPELLINGS
from podarki.solvers.records import IllegalError, InvalidError

_ACTION_HELP = {
    "flip": (N_("CELL"), N_("turn a face-down card; the cell's number alone will do")),
    "take": ("", N_("take every line")),
    "beat": (N_("CELL CARD"), N_("make a line with a card of your hand, and take it")),
    "draw": ("", N_("take the stock's top card")),
    "pass": ("", N_("leave a line or a beat, or pass once the stock is empty")),
    "pair": (N_("CELL"), N_("with a drawn joker, take the other joker and this card")),
}
_ONTO = re.compile(r"(.+) (?:на|on|onto) (.+)")


def action_verbs(understand: Callable[[str], Iterable[str]]) -> list[Verb]:
    """Each hands its line on with the verb in English."""

    def act(verb: str, rest: str) -> Iterable[str]:
        return understand(f"{verb} {rest}".strip())

    return [
        Verb(*VERB_SPELLINGS[verb], usage, purpose, partial(act, verb))
        for verb, (usage, purpose) in _ACTION_HELP.items()
    ]


def typed_action(line: str, deal: Deal) -> Action:
    """A cell alone is a flip, and a cell with a card is a beat."""
    verb = "" if not line[0].isdecimal() else "flip " if line.isdecimal() else "beat "
    try:
        return read_action(verb + line)
    except InvalidError as error:
        if beat := _spoken_beat(folded(line[:200]).removeprefix("beat "), deal):
            return beat
        if error.reason.code == "khrendiki-action":
            raise InvalidError("unknown-command", word=line.split()[0][:40]) from None
        raise


def _spoken_beat(text: str, deal: Deal) -> Action | None:
    """`Вк на 8`, `Вк на 6п`, `Вк 8`; or the card that lies there and one's own, as `6п Вк`."""
    if split := _ONTO.fullmatch(text) or re.fullmatch("(.+) ([1-9])", text):
        if re.fullmatch("[1-9]", split[2]):
            own = cards_in(split[1], deal)
            return Action("beat", int(split[2]), own[0]) if len(own) == 1 else None
        text = f"{split[2]} {split[1]}"
    cards = cards_in(text, deal)
    if len(cards) != 2:
        return None
    lying, own_card = cards if cards[0] in deal.field else cards[::-1]
    if lying not in deal.field:
        raise IllegalError("khrendiki-not-on-field", card=card_name(cards[0]))
    return Action("beat", deal.field.index(lying) + 1, own_card)


def cards_in(text: str, deal: Deal) -> list[Card]:
    """None if it cannot be read. A joker without its number is the one in the player's hand."""
    try:
        cards = read_cards(text, jokers=True)
    except InvalidError:
        return []
    if cards == [JOKERS[0]] and "1" not in text and JOKERS[1] in deal.hands[deal.seat]:
        return [JOKERS[1]]
    return cards
