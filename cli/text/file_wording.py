"""Words for the records about users' files: those that must be kept, and those that mislead."""

from podarki.cli.text.language import N_
from podarki.cli.text.records import Wording

WORDS: Wording = {
    "saved-game-as-output": N_("{path:quoted} is a saved game. Write to another file."),
    "input-as-output": N_("{path:quoted} is this command's input. Write to another file."),
    "output-twice": N_("{path:quoted} is named by two options: {options:list}. Give each its own."),
    "rule-twice": N_("The rule {name} is given twice, as {first:quoted} and as {last:quoted}."),
    # Chess
    "fen-several": N_("The input holds several positions ({count:number}). Give one."),
    "pgn-tag": N_('{text:quoted} is not a tag. Tags look like [White "Anna"].'),
    "pgn-dice-twice": N_("These dice follow others, with no move between them. A pass is --."),
}
