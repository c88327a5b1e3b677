"""`podarki khrendiki train`."""

from pathlib import Path

from podarki.cli.commands import command
from podarki.cli.language import N_
from podarki.cli.options import seed_option
from podarki.cli.training import run_training, weights_option


@command(
    "podarki khrendiki train -o weights.npz",
    details=N_(
        "This is for developers. It takes about seven minutes, and makes weights like those that "
        "come with the program."
    ),
)
@seed_option
@weights_option
def train(seed: int, output: Path) -> None:
    from podarki.solvers.khrendiki import training

    run_training(training.train(seed=seed), output)
