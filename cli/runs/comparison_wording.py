"""Words for the records of tournaments, sweeps and tests."""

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
}
