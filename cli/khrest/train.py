"""`podarki khrest train`."""

from pathlib import Path

import click

from podarki.cli.commands import command
from podarki.cli.language import N_
from podarki.cli.options import seed_option
from podarki.cli.training import run_training, weights_option
from podarki.solvers.khrest.beam.training import train as train_beam
from podarki.solvers.khrest.blind.training import train as train_blind


@command(
    "podarki khrest train -o beam_weights.npz",
    details=N_(
        "This is for developers. The defaults take half an hour, and make weights like those that"
        " come with the program."
    ),
)
@click.option(
    "--steps",
    type=click.IntRange(1, 1_000_000),
    default=1200,
    show_default=True,
    metavar="N",
    help=N_("Steps of training for each ace rule."),
)
@click.option(
    "--blind",
    is_flag=True,
    help=N_("Train the weights of blind play instead, which takes about ten minutes."),
)
@seed_option
@weights_option
def train(steps: int, blind: bool, seed: int, output: Path) -> None:
    run_training((train_blind if blind else train_beam)(steps, seed), output)
