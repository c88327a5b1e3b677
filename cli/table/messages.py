"""Words for the records of the tables and of the server."""

from podarki.cli.language import N_, _
from podarki.cli.messages import Fields, Wording, words_of_json


def _correction_breaks(fields: Fields) -> str:
    text = _("{place}: this would then be impossible. {why} Go back to it with undo.")
    return text.format(place=fields["place"], why=words_of_json(fields["why"]))


WORDS: Wording = {
    "caution": "{text}",
    "script-stopped": N_(
        "The script stops at line {line}, {text:quoted}, which was refused. To go on past such "
        "lines, add --keep-going."
    ),
    "run-of-other-game": N_("The run {name:quoted} is of another game."),
    "unknown-command": N_("{word:quoted} is not a command. Type help for the list."),
    "game-over": N_("The game is over. You can still undo, or quit."),
    "nothing-to-undo": N_("There is nothing to undo."),
    "save-exists": N_(
        "{path:quoted} already exists. Go on with it by --resume, or choose another name."
    ),
    "no-saved-game": N_("No game of {table} has been saved yet."),
    "not-a-saved-game": N_("{path:quoted} is not a saved game."),
    "save-too-new": N_(
        "{path:quoted} is in format {version}, which needs a newer version of podarki."
    ),
    "save-of-other-table": N_("{path:quoted} is a game of {table}; resume it with that command."),
    "save-damaged": N_("{path:quoted} is damaged at line {line}: {text:quoted}."),
    "nothing-to-redo": N_("There is nothing to redo."),
    "step-count": N_("Give a number of steps from 1, or the word all; not {text:quoted}."),
    "save-in-use": N_("{path:quoted} is being played in another window. Leave it there first."),
    "save-changed": N_("Another program has changed {path:quoted}, so it is left as it is."),
    "not-your-turn": N_("It is not your turn."),
    "correction-breaks": _correction_breaks,
    "who-is-it": N_("Who is {name:quoted}? The players are: {names:list}."),
    "cannot-listen": N_("Cannot listen on port {port}: {cause}."),
    "port-in-use": N_("Port {port} is in use. Give another, or --port 0 for any free one."),
    "bad-request": N_("The server did not understand the request."),
    "bad-answer": N_("This cannot be used as it is: {label}."),
    "request-too-large": N_("The request is larger than the limit of {limit:number} bytes."),
    "no-such-saved-game": N_("There is no such saved game."),
    "bad-number": N_("{label}: give a whole number from {least:number} to {most:number}."),
    "game-changed": N_("Nothing was entered, since the game has moved on meanwhile. {meanwhile}"),
    "take-a-seat": N_("You are only watching this game. Take a seat first."),
    "not-your-seat": N_("That is another person's seat."),
    "petition-lapsed": N_("That request no longer stands."),
    "consent-undo": N_("{names:list}: may I take back the last step? Steps in all: {steps}."),
    "consent-redo": N_("{names:list}: may I make the undone step again? Steps in all: {steps}."),
    "consent-draw": N_("{names:list}: I offer a draw."),
    "consent-set": N_("{names:list}: may I correct a roll or a bank?"),
    "consent-seat": N_("Another phone asks to play as {names:list}, and to see those cards."),
    "rewind-form": N_("Give the number that the review gives the move, as in: rewind 12"),
    "rename-form": N_("Give the old name and then the new one, as in: rename Anna Anya"),
    "computers-name": N_("{name:quoted} is the name of a computer player. Choose another."),
    "computer-renamed": N_("Only a person can be renamed."),
    "nothing-to-judge": N_("{text:quoted} is no choice that can be judged here."),
    "no-mistakes": N_("The review has no mistake that can be played again. A bid cannot be."),
    "no-such-mistake": N_(
        "Give the number of a mistake, as in try 12. These can be tried: {numbers:list}."
    ),
    "puzzle-answered": N_("This puzzle is answered. Go on to the next."),
    "puzzle-open": N_("Answer first, or give up by typing answer."),
    "puzzle-none": N_("No puzzle has been found yet."),
    "puzzle-last": N_("This is the last of them."),
    "nothing-to-review": N_("{path:quoted} holds no saved game of this kind."),
    "no-such-player": N_(
        "No saved game has a player called {name:quoted}. There are: {names:list}."
    ),
    "only-in-terminal": N_("The page writes no files on the computer."),
    "sum-unfinished": N_("The sum {text:quoted} lacks a number beside a plus."),
    "score-impossible": N_(
        "{name} cannot have {points}: with the cards that were not seen, the nearest possible are "
        "{nearest:list}. If a card was entered wrongly, correct it, or stop following the deal."
    ),
    "too-many-searches": N_("The computer is busy at other tables. Try again in a moment."),
    "own-player-in-browser": N_("A game with a player of your own goes on only in the terminal."),
    "server-fault": N_("Something went wrong in the program. The game is as it was last saved."),
}
