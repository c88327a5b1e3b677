"""Runs the command line in this process, so that kernels are loaded only once."""

import io
import json
import os
import sys
from dataclasses import dataclass
from unittest import mock

from podarki.cli.language import set_language
from podarki.cli.main import run


@dataclass
class Result:
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


class _Screen(io.BytesIO):
    def isatty(self):
        return True


def run_in_process(*arguments, stdin="", lang="en", encoding="utf-8", terminal=False, merged=False):
    """With `terminal`, the output is taken for a screen's; with `merged`, `out` has `err` in it."""
    typed = stdin.encode() if isinstance(stdin, str) else stdin
    device = _Screen if terminal else io.BytesIO
    out, err = (io.TextIOWrapper(device(), encoding, write_through=True) for _ in range(2))
    err = out if merged else err
    streams = {"stdin": io.TextIOWrapper(io.BytesIO(typed), "utf-8"), "stdout": out, "stderr": err}
    with mock.patch.multiple(sys, **streams), mock.patch.dict(os.environ, LANGUAGE=lang):
        try:
            status = run([str(argument) for argument in arguments])
        finally:
            set_language("en")
    return Result(status, *(stream.buffer.getvalue().decode(encoding) for stream in (out, err)))
