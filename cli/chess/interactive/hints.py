"""The engine's advice at a live table."""

from podarki.cli.chess.text.drawing import say_choices
from podarki.cli.chess.text.names import side_name
from podarki.cli.formats import fill
from podarki.cli.language import _
from podarki.cli.render.terminal import say
from podarki.cli.searching import Limits, searching
from podarki.solvers.chess import Game, Referee, Review, Seat, analyse, review
from podarki.solvers.records import IllegalError

# The deepest that answers within a second or so in version 2's middle game.
_DEPTH = 3
_SECONDS = 10
_SHOWN = 5
_REVIEW_LIMITS = Limits(seconds=60)


def say_hint(referee: Referee) -> None:
    position, current = referee.position, referee.current
    if referee.phase == "over":
        raise IllegalError("game-over")
    if referee.phase == "auction":
        bid = Seat(f"engine:{_DEPTH}", position).bid(current, referee.standing)
        text = _("The engine would bid {bid:number}.") if bid else _("The engine would yield.")
        say(fill(text, bid=bid))
    elif referee.phase == "offer":
        accepts = Seat(f"engine:{_DEPTH}", position).accepts(current, referee.standing)
        say(_("The engine would accept.") if accepts else _("The engine would refuse."))
    else:
        dice = current.dice if referee.phase == "action" else None
        with searching(Limits(_SECONDS)) as budget:
            found = analyse(position, dice, depth=_DEPTH, budget=budget)
        if dice is None:
            text = _("{side} to roll. Win chance: {win:percent}.")
            say(fill(text, side=side_name(position.side), win=found.win))
        else:
            say_choices(position, found.choices[:_SHOWN])


def reviewed(game: Game) -> Review:
    with searching(_REVIEW_LIMITS) as budget:
        return review(game, budget=budget)
