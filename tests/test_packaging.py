"""What pyproject.toml leaves out is missing from the wheel alone, so no other test would see it."""

import tomllib
from collections import Counter
from pathlib import Path

ROOT = Path(__file__).parent.parent
SETUPTOOLS = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["tool"]["setuptools"]
LAYERS = [ROOT / folder for folder in SETUPTOOLS["package-dir"].values()]
FILES = {
    path
    for layer in LAYERS
    for path in layer.rglob("*")
    if path.is_file() and "__pycache__" not in path.parts and not path.name.startswith(".")
}
MODULES_IN = Counter(path.parent for path in FILES if path.suffix == ".py")


def test_every_folder_of_modules_is_a_package():
    assert [folder for folder in MODULES_IN if folder / "__init__.py" not in FILES] == []


def test_no_folder_has_more_than_16_modules():
    in_tests = Counter(path.parent for path in (ROOT / "tests").rglob("*.py"))
    assert {folder: n for folder, n in (MODULES_IN + in_tests).items() if n > 16} == {}


def test_every_data_file_is_listed():
    patterns = SETUPTOOLS["package-data"]["*"]
    listed = {path for folder in MODULES_IN for each in patterns for path in folder.glob(each)}
    assert {path for path in FILES if path.suffix != ".py"} - listed == set()


def test_every_layer_is_marked_as_typed():
    assert {layer / "py.typed" for layer in LAYERS} <= FILES
