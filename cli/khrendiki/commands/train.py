"""`podarki khrendiki train`."""

from pathlib import Path

from podarki.cli.framework.commands import command
from podarki.cli.framework.options import seed_option
from podarki.cli.framework.training import run_training, weights_option
from podarki.cli.text.language import N_


@command(
    N_(
        "Train the networks of shrewd and mc from nothing, by self-play.\n\n"
        "This is for developers. It takes about seven minutes, and makes weights like those that "
        "come with the program."
    ),
    "podarki khrendiki train -o weights.npz",
)
@seed_option
@weights_option
def train(seed: int, output: Path) -> None:
    from podarki.solvers.khrendiki.network import training

    run_training(training.train(seed=seed), output)
