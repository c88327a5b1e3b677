"""`podarki completion`."""

import click
from click.shell_completion import BashComplete, FishComplete, ZshComplete

from podarki.cli.framework.commands import command
from podarki.cli.text.language import N_

_SHELLS = {"bash": BashComplete, "zsh": ZshComplete, "fish": FishComplete}


@command(
    N_(
        "Print the script that makes Tab complete commands in a shell.\n\n"
        "Put the example's line for your shell into its start-up file."
    ),
    'eval "$(podarki completion bash)"',
    'eval "$(podarki completion zsh)"',
    "podarki completion fish | source",
)
@click.argument("shell", type=click.Choice(list(_SHELLS)))
def completion(shell: str) -> None:
    program = click.get_current_context().find_root().command
    print(_SHELLS[shell](program, {}, "podarki", "_PODARKI_COMPLETE").source())
