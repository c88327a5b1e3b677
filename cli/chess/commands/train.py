"""`podarki chess train`."""

from pathlib import Path

from podarki.cli.framework.commands import command
from podarki.cli.framework.options import seed_option
from podarki.cli.framework.training import run_training, weights_option
from podarki.cli.text.language import N_


@command(
    N_(
        "Train the engine's networks from nothing, for both versions.\n\n"
        "This is for developers. It takes about two hours, and makes weights like those that "
        "come with the program."
    ),
    "podarki chess train -o weights.npz",
)
@seed_option
@weights_option
def train(seed: int, output: Path) -> None:
    from podarki.solvers.chess.training import rounds

    run_training(rounds.train(seed=seed), output)
