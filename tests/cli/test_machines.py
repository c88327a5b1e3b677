"""The program among a shell's signals, and a user's own settings."""

import locale
import os
import pty
import signal
import subprocess
import sys

import pytest

from podarki.cli.language import language_of_locale

# Ctrl-C comes as the module of this name is imported.
INTERRUPTED_AT = """
import signal, sys
from podarki.cli.__main__ import main
module = sys.argv.pop(1)
def press(event, details):
    if event == "import" and details[0] == module:
        signal.raise_signal(signal.SIGINT)
sys.addaudithook(press)
main()
"""
PLOT = """
import sys
from podarki.cli.document import Distribution
from podarki.cli.render.plots import plots_svg
sys.stdout.buffer.write(plots_svg([Distribution("", "x", "y", {"a": {1: 2, 3: 4}})]))
"""


@pytest.mark.parametrize("module", ["click", "importlib.metadata"])
@pytest.mark.parametrize(("terminal", "status"), [(False, 130), (True, -signal.SIGINT)])
def test_ctrl_c_at_any_moment_ends_by_the_signal_only_at_a_terminal(module, terminal, status):
    keyboard, device = pty.openpty()
    line = [sys.executable, "-c", INTERRUPTED_AT, module, "--version"]
    stdin = device if terminal else subprocess.DEVNULL
    result = subprocess.run(line, stdin=stdin, capture_output=True, text=True)
    os.close(keyboard)
    os.close(device)
    assert (result.returncode, "Traceback" in result.stderr) == (status, False)


def test_a_users_matplotlibrc_changes_no_plot(tmp_path):
    def plot(settings, **environment):
        (tmp_path / "matplotlibrc").write_bytes(settings)
        line, environment = [sys.executable, "-c", PLOT], os.environ | environment
        return subprocess.run(line, cwd=tmp_path, env=environment, capture_output=True).stdout

    usual = plot(b"")
    assert b"<svg" in usual
    assert plot(b"text.usetex: True\nfont.size: 40") == usual


@pytest.mark.parametrize(("name", "language"), [("UTF-8", "en"), ("ru_XX", "ru")])
def test_a_locale_that_python_does_not_know(monkeypatch, name, language):
    for variable in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"):
        monkeypatch.delenv(variable, raising=False)
    for function in ("setlocale", "_setlocale"):
        monkeypatch.setattr(locale, function, lambda _category: name)
    assert language_of_locale() == language
