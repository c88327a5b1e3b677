"""Moves as people type them at a table."""

import re
from collections.abc import Iterator

from podarki.solvers.card_reader import Token, read_cards
from podarki.solvers.card_words import folded
from podarki.solvers.khrest import Move, Position, read_moves
from podarki.solvers.khrest.notation.moves import PLACE_SPELLINGS, read_place
from podarki.solvers.khrest.rules import CENTRE, PLACE_NAMES, MutablePosition, Place
from podarki.solvers.records import IllegalError, InvalidError

_GENITIVES = ("севера", "востока", "юга", "запада", "центра")
_PLACES = {
    word: place
    for place, words in enumerate(PLACE_SPELLINGS)
    for word in (*words, _GENITIVES[place])
}
_PLACE = f"(?:the )?({'|'.join(_PLACES)})"
_SPOKEN = re.compile(
    rf"(?:(?P<card>.+?):? )??(?:(?:(?:с|со|из|от|from) )?{_PLACE} )?(?:на|в|to|→) {_PLACE}"
)


def typed_moves(line: str, position: Position) -> Iterator[Move]:
    """The moves of a typed line, played on from this position.

    Besides moves in full, one place takes the centre's card there, and two places take the top
    card from the first to the second. A move from side to side is made as its two moves.
    """
    try:
        moves = _written(line, position)
    except InvalidError:
        moves = _spoken(line, position)
        if not moves:
            raise
    for move in moves:
        on_other_side = move.to != CENTRE and any(
            pile[-1:] == (move.card,)
            for side, pile in enumerate(position.piles[:CENTRE])
            if side != move.to
        )
        steps = [Move(move.card, CENTRE), move] if on_other_side else [move]
        position = position.play(*steps)
        yield from steps


def _written(line: str, position: Position) -> list[Move]:
    words = list(re.finditer(r"[^\s,>→-]+", line))
    places = [read_place(Token(word[0], 1, word.start() + 1)) for word in words[:3]]
    named = [place for place in places if place is not None]
    if 1 <= len(named) == len(words) <= 2:
        source, to = [CENTRE, *named][-2:]
        return [_from_top(position, source, to)]
    return read_moves(line)


def _spoken(line: str, position: Position) -> list[Move]:
    """`на запад`, `с юга на север`, or a gesture as it is shown: `7♥: юг → север`."""
    said = _SPOKEN.fullmatch(" ".join(re.sub("-?>|→", " → ", folded(line[:200])).split()))
    if said is None:
        return []
    source, to = _PLACES.get(said[2]), _PLACES[said[3]]
    if said["card"] is None:
        return [_from_top(position, CENTRE if source is None else source, to)]
    cards = read_cards(said["card"])
    if len(cards) != 1:
        return []
    lies = MutablePosition(position).place_of(cards[0])
    if lies is not None and source not in (None, lies):
        raise IllegalError("khrest-lies-elsewhere", card=cards[0], place=PLACE_NAMES[lies])
    return [Move(cards[0], to)]


def _from_top(position: Position, source: Place, to: Place) -> Move:
    if not position.piles[source]:
        raise IllegalError("khrest-empty-pile", place=PLACE_NAMES[source])
    return Move(position.piles[source][-1], to)
