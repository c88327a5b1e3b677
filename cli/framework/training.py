"""What the `train` commands of the three games share."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import click

from podarki.cli.framework.files import replacing
from podarki.cli.framework.options import OUTPUT_FILE, Decorator
from podarki.cli.text.language import N_, _
from podarki.cli.text.output import say

weights_option: Decorator = click.option(
    "-o", "--output", type=OUTPUT_FILE, metavar="FILE", required=True, help=N_("The weights' file.")
)


def write_weights(output: Path, weights: Mapping[str, Any]) -> None:
    import numpy as np

    with replacing(output) as scratch, scratch.open("wb") as file:
        np.savez_compressed(file, allow_pickle=False, **weights)
    say(_("The weights are in {path}.").format(path=output))
