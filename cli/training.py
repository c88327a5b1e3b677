"""What the `train` commands of the three games share."""

import time
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
from tqdm import tqdm

from podarki.cli.commands import Reply
from podarki.cli.document import Prose
from podarki.cli.files import OutputFile, replacing
from podarki.cli.language import N_, _
from podarki.cli.messages import words
from podarki.cli.options import Decorator, option
from podarki.solvers.learning import Checkpoint

_CHECKPOINT_SECONDS = 60

weights_option: Decorator = option(
    "-o --output", N_("The weights' file."), OutputFile("npz"), required=True
)


def _write(path: Path, weights: Mapping[str, Any]) -> None:
    with replacing(path) as scratch, scratch.open("wb") as file:
        np.savez_compressed(file, **weights)


def run_training(checkpoints: Iterable[Checkpoint], output: Path) -> Reply:
    """Show the progress, and write the weights. Until then the latest are in `FILE.checkpoint`."""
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
    return Reply([Prose(_("The weights are in {path}.").format(path=output))], {})
