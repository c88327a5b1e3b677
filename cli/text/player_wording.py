"""Words for the records of players of one's own, of the games' interface and of environments."""

from podarki.cli.text.formats import fill, suggestion
from podarki.cli.text.language import N_, _
from podarki.cli.text.records import Fields, Wording


def _in_game(fields: Fields, message: str) -> str:
    if fields["game"] is None:
        return message
    return message + " " + fill(_("This was in the game with index {game}."), **fields)


def _fault(fields: Fields) -> str:
    if fields["line"] is None:
        return str(fields["error"])
    return fill(_("{error} (line {line})"), **fields)


def _raised(fields: Fields) -> str:
    message = _("The player {player} failed: {fault}.")
    return _in_game(fields, fill(message, player=fields["player"], fault=_fault(fields)))


def _illegal(fields: Fields) -> str:
    message = _("The player {player} returned {action}, which is not a legal action: {legal:list}.")
    return _in_game(fields, fill(message, **fields))


def _not_loaded(fields: Fields) -> str:
    message = _("The player {player} cannot be loaded: {fault}.")
    return fill(message, player=fields["player"], fault=_fault(fields))


def _missing(fields: Fields) -> str:
    message = fill(_("{place} has no function {name:quoted}."), **fields)
    return message + suggestion(fields["name"], fields["names"])


WORDS: Wording = {
    "player-form": N_(
        "A player of your own is named as FILE.py:NAME or MODULE:NAME, not as {name:quoted}."
    ),
    "player-file": N_(
        "The player's file {path} is missing, unreadable or over {most:number} bytes."
    ),
    "player-load": _not_loaded,
    "player-missing": _missing,
    "player-raised": _raised,
    "player-illegal": _illegal,
    "player-died": N_("The process that ran {players:list} ended suddenly, with status {status}."),
    "player-not-portable": N_(
        "{players:list} cannot be passed to another process: {error}. Use one job."
    ),
    "player-untrusted": N_(
        "Going on would run the code of {player}. If you trust it, add --trust-players."
    ),
    "player-changed": N_(
        "The source of {player} has changed since it began to play. Restore it, or start afresh."
    ),
    "player-nameless": N_(
        "The player {player} has no name to be loaded by. Define it at the top level of a file."
    ),
    # Only the library raises these.
    "illegal-action": N_("{action} is not a legal action."),
    "state-over": N_("This game has ended."),
    "state-goes-on": N_("The game is not over."),
    "no-such-seat": N_("There is no seat {seat}."),
    "no-such-game": N_("There is no game {name:quoted}. The games are: {names:list}."),
    "max-moves": N_("The limit of moves cannot be {moves}."),
    "reset-first": N_("The environment must be reset first."),
    "render-mode": N_("The only ways to render are: {modes:list}."),
    "batch-size": N_("From 1 to {most:number} games can step together."),
    "batch-actions": N_("A step needs one whole number for each game: {games:number} in all."),
}
