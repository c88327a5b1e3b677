"""The lines of an interactive game, from a keyboard or from a script on standard input."""

import codecs
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress

from podarki.cli.text.output import say
from podarki.solvers.typed_text import MAX_BYTES, as_text

_MAX_UTF16_SCRIPT = 100 * MAX_BYTES
# A stray key must spoil only its own line, and not end the game.
_CONTROL = re.compile(rb"[\x01-\x08\x0e-\x19\x1b-\x1f]")


def typed_lines(prompt: Callable[[], str]) -> Iterator[str]:
    """Each line but the comments, and a script's blank ones. A script is echoed, as if typed."""
    if sys.stdin is None:
        return
    at_keyboard = sys.stdin.isatty()
    for typed in _from_keyboard(prompt) if at_keyboard else _from_script():
        line = " ".join(typed.split())
        if (line or at_keyboard) and not line.startswith("#"):
            if not at_keyboard:
                say(prompt() + line)
            yield line.partition(" #")[0]
            sys.stdout.flush()


def _from_keyboard(prompt: Callable[[], str]) -> Iterator[str]:
    with suppress(ImportError):
        import readline  # noqa: F401  (gives `input` history and editing)
    while True:
        try:
            yield input(prompt())
        except UnicodeDecodeError as error:  # Backspace over half of a Russian letter.
            yield error.object.decode(errors="ignore")
        except KeyboardInterrupt:
            say()
            raise
        except EOFError:
            say()
            return


def _from_script() -> Iterator[str]:
    """A line at a time, so that another program can play by answering what it reads."""
    sys.stdout.flush()
    while data := sys.stdin.buffer.readline(MAX_BYTES + 1):
        if b"\0" in data or data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            data += sys.stdin.buffer.read(_MAX_UTF16_SCRIPT)
            yield from as_text(data, _MAX_UTF16_SCRIPT).split("\n")
        else:
            yield from as_text(_CONTROL.sub(b"?", data)).split("\n")
