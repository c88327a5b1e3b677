"""Words for what is measured to test the essay's claims, and for the results' errors."""

from collections.abc import Callable

from podarki.cli.formats import fill
from podarki.cli.language import N_, _
from podarki.cli.messages import Fields, Wording

ACES = {"strict": N_("strict aces"), "wild": N_("wild aces")}


def _naming_aces(template: str) -> Callable[[Fields], str]:
    return lambda fields: fill(_(template), **{**fields, "aces": _(ACES[fields["aces"]])})


def _too_dear(fields: Fields) -> str:
    if fields["raises"]:
        text = _("{player}: checks too dear to hold until the capture is {confidence:.0%} sure")
    else:
        text = _("{player}: checks too dear to hold, if the defender never raises")
    return fill(text, **fields)


WORDS: Wording = {
    # Khrest
    "deals-solved": _naming_aces(N_("deals solved, deck of {deck}, {aces}")),
    "solution-length": _naming_aces(N_("moves of the quick solver, deck of {deck}, {aces}")),
    "solver-length": _naming_aces(N_("moves of the solver, deck of {deck}, {aces}")),
    "won-blind": _naming_aces(N_("deals won by {player}, deck of {deck}, {aces}")),
    "blind-length": _naming_aces(N_("moves of {player}, deck of {deck}, {aces}")),
    "wins-gained": _naming_aces(
        N_("wins of {player} less those of {other}, deck of {deck}, {aces}")
    ),
    # Chess
    "score": N_("score of {player} against {opponent}, {variant}"),
    "banked-score": N_("score of {player} with a bank of {bank} against {opponent}, {variant}"),
    "score-gain": N_("score of {player} against {opponent}, v2 less v1"),
    "decided-gain": N_("score of {player} against {opponent}, v2 less v1, in decided games only"),
    "blockade-too-dear": _too_dear,
    "blockade-cost": N_("{player}: median cost of holding a check"),
    "attacker-bank": N_("{player}: median bank of the attacker"),
    # The commands
    "measuring": N_("{work}; games of this experiment: {games:number} of {planned:number}"),
    "results-damaged": N_(
        "The data of the part {part} are damaged or edited. Measure it again with --part {part}."
    ),
    "results-format": N_(
        "The data of the part {part} are not in format {ours}, which this podarki reads. Measure "
        "it again with --part {part}."
    ),
    "results-foreign-page": N_(
        "{path:quoted} is not a page of results, and is left as it is. Name another folder with -o."
    ),
    "results-no-data": N_("There are no data in {path:quoted} to make a page from."),
}
