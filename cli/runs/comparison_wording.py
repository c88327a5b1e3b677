"""Words for the records of tournaments, sweeps, tests, and questions to stored runs."""

from podarki.cli.text.language import N_
from podarki.cli.text.records import Wording

WORDS: Wording = {
    "run-not-duplicate": N_("A sequential test or a tournament needs duplicate play."),
    "sprt-hypotheses": N_("ELO0 must be less than ELO1, and both from -{most} to {most}."),
    "sprt-and-precision": N_("Give --sprt or --precision, not both."),
    "sprt-cells": N_("A sequential test is for one batch, not for a sweep or a tournament."),
    "tournament-players": N_("A tournament needs 2 to {most} players."),
    "tournament-twice": N_("The player {name:quoted} is named twice."),
    "sweep-name": N_("--vary cannot change {name:quoted}. It can change: {names:list}."),
    "sweep-form": N_("Give the values after the name, with commas: --vary {name}=V1,V2."),
    "sweep-twice": N_("--vary repeats {name:quoted}, or one of its values."),
    "sweep-cells": N_("A sweep holds 1 to {most:number} combinations of values."),
    "sweep-mixed": N_("The cells of a sweep must be of one kind, and vary the same names."),
    "sweep-standard-input": N_("--vary reads the input once for each value: give a file, not -."),
    "run-empty": N_("The run {name:quoted} has no games yet."),
    "run-no-such-game": N_(
        "The run {name:quoted} has no game with index {index}. Games kept: {n:number}, from "
        "index 0."
    ),
    "extend-fewer": N_(
        "-n is the number of games in all, and the run {name:quoted} has already reached "
        "{n:number}."
    ),
    "extend-too-many": N_("The run {name:quoted} has no more deals than {n:number}."),
    "extend-decided": N_(
        "The test of the run {name:quoted} is decided. For a closer estimate, start a batch with "
        "--duplicate."
    ),
    "top-key": N_("These games cannot be ranked by {key:quoted}. They can by: {keys:list}."),
    "compare-games": N_("{first:quoted} and {second:quoted} are runs of different games."),
    "compare-cells": N_("{name:quoted} is a sweep or a tournament. Compare two plain batches."),
    "compare-no-wins": N_("There are no lengths to compare: too few of the deals were won."),
    "replay-other-answer": N_(
        "Game {index} was kept without its moves, and the solver now plays it differently. Replay "
        "it with the version that made the run."
    ),
    "export-row": N_(
        "This is not a whole row of `runs export --format jsonl`. If the export is old, make it "
        "again."
    ),
    "export-own-player": N_(
        "This row has no moves, and a file is never trusted to run {name:quoted}. Replay the run "
        "from its store, with --trust-players."
    ),
    "export-no-such-row": N_("No line of the export is a JSON object with index {index}."),
}
