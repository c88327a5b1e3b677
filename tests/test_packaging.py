"""What pyproject.toml leaves out is missing from the wheel alone, so no other test would see it."""

import tomllib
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
PACKAGES = {path.parent for path in FILES if path.suffix == ".py"}


def test_every_folder_of_modules_is_a_package():
    assert [folder for folder in PACKAGES if folder / "__init__.py" not in FILES] == []


def test_every_data_file_is_listed():
    patterns = SETUPTOOLS["package-data"]["*"]
    listed = {path for folder in PACKAGES for each in patterns for path in folder.glob(each)}
    assert {path for path in FILES if path.suffix != ".py"} - listed == set()


def test_every_layer_is_marked_as_typed():
    assert {layer / "py.typed" for layer in LAYERS} <= FILES
