"""`podarki chess train`."""

from pathlib import Path

from podarki.cli.commands import command
from podarki.cli.language import N_
from podarki.cli.options import seed_option
from podarki.cli.training import run_training, weights_option
from podarki.solvers.chess import training


@command(
    "podarki chess train -o weights.npz",
    details=N_(
        "This is for developers. It takes about two hours, and makes weights like those that come"
        " with the program."
    ),
)
@seed_option
@weights_option
def train(seed: int, output: Path) -> None:
    run_training(training.train(seed=seed), output)
