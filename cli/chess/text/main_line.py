"""What an analysis expects next, and how far it can be believed."""

from podarki.cli.chess.text.names import action_text, dice_text, side_name
from podarki.cli.formats import fill, number, points
from podarki.cli.language import N_, _
from podarki.cli.render.terminal import say, say_table, say_wrapped
from podarki.solvers.chess import Action, Analysis, Choice, Position
from podarki.solvers.chess.accuracy import kind_of

_ERROR_BY_KIND = {
    "usual": N_("In such positions it is typically off by {error} points."),
    "endgame": N_("In endgames it is typically off by {error} points."),
    "rich": N_("With banks this large it is typically off by {error} points."),
}
_LEAST_SHOWN = 0.001


def say_dead_draw() -> None:
    say(_("Neither king can ever be attacked: it is a dead draw."))


def say_error(position: Position, found: Analysis) -> None:
    if found.error:
        error = points(max(_LEAST_SHOWN, found.error))
        say(fill(_(_ERROR_BY_KIND[kind_of(position)]), error=error))
    elif position.v2 and 0 < found.win < 1:
        say_dead_draw()
    else:
        say(_("This chance is exact."))


def say_main_line(position: Position, found: Analysis) -> None:
    """The answers to the best action, the likeliest first."""
    if (start := found.line_start) is None:
        return
    by_action: dict[Action, list[Choice]] = {}
    for choice in found.line:
        by_action.setdefault(choice.action, []).append(choice)
    best = found.choices[0]
    if best.action.move and not best.as_roll().played:
        text = _("The main line: {action} is outbid, and then {side} plays:")
    else:
        text = _("The main line: {action}, and then {side} plays:")
    say()
    say_wrapped(fill(text, action=action_text(position, best.action), side=side_name(start.side)))
    rows = [
        (
            action_text(start, action),
            f"{number(_ways(choices))}/36",
            " ".join(dice_text(choice.dice) for choice in choices),
        )
        for action, choices in sorted(by_action.items(), key=lambda item: -_ways(item[1]))
    ]
    say_table([_("Answer"), _("How often"), _("Dice")], rows, right=[1])


def _ways(choices: list[Choice]) -> int:
    return sum(len(set(choice.dice)) for choice in choices)
