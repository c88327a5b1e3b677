"""A process that runs an area's measurements on one version of Podarki, a turn at a time."""

import importlib
import json
import os
import subprocess
import sys
import traceback
from contextlib import contextmanager, suppress
from pathlib import Path

from tests.benchmarks.measuring import Figure, measurements_of

ROOT = Path(__file__).parents[3]
_SERVE = sys.executable, "-c", f"from {__name__} import main; main()"


class Worker:
    """The harness's end. `failure` is the reason that the last measurement broke off, if it did."""

    def __init__(self, process):
        self.process, self.running, self.failure = process, False, None

    def begin(self, name):
        self.name, self.running, self.failure = name, True, None

    def take_turn(self):
        """The figure that this turn gave, or None."""
        try:
            os.write(self.process.stdin.fileno(), f"{self.name}\n".encode())
            line = self.process.stdout.readline()
        except BrokenPipeError:
            line = ""
        kind, content = json.loads(line) if line else ("end", "its process has ended")
        if kind == "end":
            self.running, self.failure = False, content
        return Figure(*content) if kind == "figure" else None


@contextmanager
def started_worker(area, quick, unpacked=None):
    """A worker on the `podarki` in the folder `unpacked`, or else on the installed one."""
    command = [*_SERVE, json.dumps([area, quick, unpacked])]
    environment = dict(os.environ)
    if unpacked:
        # The commands that a measurement starts inherit this too.
        paths = [unpacked, os.environ.get("PYTHONPATH")]
        environment["PYTHONPATH"] = os.pathsep.join(filter(None, paths))
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, cwd=ROOT, env=environment, **pipes) as process:
        yield Worker(process)


def _check_origin(unpacked):
    """An editable install would silently supply any module that the unpacked commit lacks."""
    for name, module in list(sys.modules.items()):
        if name.startswith("podarki.") and not Path(module.__file__).is_relative_to(unpacked):
            raise ImportError(f"{name} is not in that commit")


def _answers(area_name, name, quick, unpacked):
    try:
        area = importlib.import_module(area_name)
        if warm_up := vars(area).pop("warm_up", None):
            warm_up()
        for figure in measurements_of(area)[name](quick):
            if figure is None:
                yield "turn", None
                continue
            if unpacked:
                _check_origin(unpacked)
            yield "figure", figure._replace(value=float(figure.value))
    except Exception as error:
        if not unpacked:
            traceback.print_exc()
        yield "end", f"{type(error).__name__}: {error}"
    else:
        yield "end", None


def _serve(area, quick, unpacked):
    channel, sys.stdout = sys.stdout, sys.stderr
    for line in sys.stdin:
        for kind, content in _answers(area, line.strip(), quick, unpacked):
            print(json.dumps([kind, content]), file=channel, flush=True)
            if kind != "end" and not sys.stdin.readline():
                return


def main():
    with suppress(KeyboardInterrupt):
        _serve(*json.loads(sys.argv[1]))
