"""What the `train` commands of the three games share."""

import time
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from podarki.cli.framework.files import replacing
from podarki.cli.framework.options import OUTPUT_FILE, Decorator
from podarki.cli.text.language import N_, _
from podarki.cli.text.output import say
from podarki.cli.text.records import words

if TYPE_CHECKING:
    from podarki.solvers.learning import Checkpoint

_CHECKPOINT_SECONDS = 60

weights_option: Decorator = click.option(
    "-o", "--output", type=OUTPUT_FILE, metavar="FILE", required=True, help=N_("The weights' file.")
)


def _write(path: Path, weights: Mapping[str, Any]) -> None:
    import numpy as np

    with replacing(path) as scratch, scratch.open("wb") as file:
        np.savez_compressed(file, allow_pickle=False, **weights)


def run_training(checkpoints: Iterable["Checkpoint"], output: Path) -> None:
    """Show the progress, and write the weights. Until then the latest are in `FILE.checkpoint`."""
    from tqdm import tqdm

    unfinished, saved = output.with_name(f"{output.name}.checkpoint"), time.monotonic()
    with tqdm(disable=None) as bar:
        for checkpoint in checkpoints:
            bar.total = checkpoint.total
            if checkpoint.status:
                bar.set_postfix_str(words(checkpoint.status), refresh=False)
            bar.update(checkpoint.done - bar.n)
            if time.monotonic() - saved > _CHECKPOINT_SECONDS:
                _write(unfinished, checkpoint.weights)
                saved = time.monotonic()
    _write(output, checkpoint.weights)
    unfinished.unlink(missing_ok=True)
    say(_("The weights are in {path}.").format(path=output))
