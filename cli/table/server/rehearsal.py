"""Plays a little of each game as the server starts, so that the first hint does not wait.

The compiler holds up every other thread that needs a kernel. So another process fills the cache
first, and this one only loads from it.
"""

import os
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import suppress

from podarki.cli.table.face import View, tables_of
from podarki.cli.table.forms import answers_to
from podarki.cli.table.server.jobs import Job
from podarki.cli.table.session import verb_of
from podarki.cli.table.sitting import Sitting
from podarki.solvers.games import GAMES
from podarki.solvers.records import PodarkiError


def rehearse() -> None:
    for face in (face for game in GAMES for face in tables_of(game).faces):
        if face.rehearsal is None:
            continue
        answers, lines = face.rehearsal
        settings = face.settings(answers_to(face.form(), answers))
        sitting = Sitting.new(face.kind, settings)
        for line in lines:
            with suppress(PodarkiError):
                list(sitting.go_on())
                verb, rest = verb_of(line, face(sitting).verbs())
                if verb is None:
                    sitting.play(line)
                else:
                    verb.act(rest)


def rehearse_in_background(_job: Job) -> Iterator[View]:
    command, nowhere = [sys.executable, "-P", "-m", __name__], subprocess.DEVNULL
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=nowhere, stderr=nowhere
    ) as process:
        process.wait()
    rehearse()
    yield {}


def _end_with_server() -> None:
    os.read(0, 1)  # The pipe closes when the server ends, however it does.
    os._exit(0)


if __name__ == "__main__":
    threading.Thread(target=_end_with_server, daemon=True).start()
    rehearse()
