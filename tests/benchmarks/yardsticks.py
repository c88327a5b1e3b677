"""What the benchmarks share: their options, and building and timing the programs to beat."""

import argparse
import resource
import subprocess
import tempfile
from pathlib import Path

_BUILT = tempfile.TemporaryDirectory(prefix="podarki-yardsticks-")


def options(description):
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument(
        "--yardsticks", type=Path, metavar="DIR", help="the folder of the C++ yardsticks' sources"
    )
    parser.add_argument("--quick", action="store_true", help="take smaller samples")
    return parser


def build(folder, name):
    """The program compiled from `name`.cpp, or None if no folder was given."""
    if folder is None:
        return None
    program = Path(_BUILT.name) / name
    if not program.exists():
        source = folder / f"{name}.cpp"
        subprocess.run(["g++", "-O2", "-std=c++17", source, "-o", program], check=True)
    return program


def timed(*command, text=""):
    """What a program prints, given `text` as its input, and the CPU seconds that it takes."""
    before = _children_seconds()
    done = subprocess.run(
        [str(word) for word in command], input=text, capture_output=True, text=True, check=True
    )
    return done.stdout, _children_seconds() - before


def _children_seconds():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime
