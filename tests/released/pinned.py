"""Reads, writes and compares the pinned data."""

import json
import math
from pathlib import Path

FOLDER = Path(__file__).parent
GAMES = ("khrest", "khrendiki", "chess")


def read(name):
    return json.loads((FOLDER / name).read_text(encoding="utf-8"))


def _as_text(value, levels, indent=""):
    if not levels or not value or not isinstance(value, dict | list):
        return json.dumps(value, ensure_ascii=False)
    inner = indent + " "
    if isinstance(value, list):
        ends, items = "[]", [_as_text(item, 0) for item in value]
    else:
        ends = "{}"
        items = [f'"{key}": {_as_text(item, levels - 1, inner)}' for key, item in value.items()]
    return f"{ends[0]}\n{inner}" + f",\n{inner}".join(items) + f"\n{indent}{ends[1]}"


def write(name, value, levels):
    """Only the outer `levels` are indented, so that a row is one line of a diff."""
    (FOLDER / name).write_text(_as_text(value, levels) + "\n", encoding="utf-8")


def as_plain_json(value):
    return json.loads(json.dumps(value))


def differences(pinned, current, path=""):
    """Where `current` departs from `pinned`. A key that was added, at any depth, is allowed."""
    if isinstance(pinned, dict) and isinstance(current, dict):
        found = [f"{path}/{key} is gone" for key in pinned if key not in current]
        for key in pinned:
            if key in current:
                found += differences(pinned[key], current[key], f"{path}/{key}")
        return found
    if isinstance(pinned, list) and isinstance(current, list) and len(pinned) == len(current):
        pairs = enumerate(zip(pinned, current, strict=True))
        return [line for at, pair in pairs for line in differences(*pair, f"{path}/{at}")]
    if isinstance(pinned, float) and type(current) in (int, float):
        # Processors round vector sums differently.
        same = math.isclose(pinned, current, rel_tol=1e-6, abs_tol=1e-6)
    else:
        same = type(pinned) is type(current) and pinned == current
    return [] if same else [f"{path} was {pinned!r:.200}, and is {current!r:.200}"]
