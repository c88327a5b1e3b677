"""`podarki khrest train`."""

from pathlib import Path
from typing import Any

import click

from podarki.cli.framework.commands import command
from podarki.cli.framework.options import seed_option
from podarki.cli.framework.training import weights_option, write_weights
from podarki.cli.text.language import N_, _


@command(
    N_(
        "Train the solver's beam search from nothing, for both ace rules.\n\n"
        "This is for developers. The defaults take about five minutes, and make the weights that "
        "come with the program."
    ),
    "podarki khrest train -o beam_weights.npz",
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
    help=N_("Train the weights of blind play instead, which takes about three times as long."),
)
@seed_option
@weights_option
def train(steps: int, blind: bool, seed: int, output: Path) -> None:
    write_weights(output, _blind_weights(steps, seed) if blind else _beam_weights(steps, seed))


def _beam_weights(steps: int, seed: int) -> dict[str, Any]:
    from tqdm import tqdm

    from podarki.solvers.khrest import Rules
    from podarki.solvers.khrest.beam import training

    weights = {}
    for aces in training.LARGEST_DECKS:
        with tqdm(training.train(Rules(aces), steps, seed), aces, steps, disable=None) as lessons:
            for lesson in lessons:
                weights[aces] = lesson.weights
                state = _("deck {deck}: {won:.0%} won, in {length:.0f} moves")
                lessons.set_postfix_str(state.format(**vars(lesson)), refresh=False)
    return weights


def _blind_weights(steps: int, seed: int) -> dict[str, Any]:
    from tqdm import tqdm

    from podarki.solvers.khrest.blind import training

    lessons = tqdm(training.train(steps, seed), total=training.step_count(steps), disable=None)
    return {lesson.name: lesson.weights for lesson in lessons}
