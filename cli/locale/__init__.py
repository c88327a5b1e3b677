"""The catalogues. They are compiled as the package is built, so the program needs no Babel."""

from pathlib import Path

from babel.messages import Catalog, mofile, pofile
from setuptools.command.build_py import build_py


def compile_catalogues() -> None:
    """A language's `.po` files become one `.mo` beside them, where a checkout finds it too."""
    for folder in {source.parent for source in Path(__file__).parent.glob("*/*.po")}:
        merged = Catalog(folder.name)
        for source in sorted(folder.glob("*.po")):
            with source.open("rb") as file:
                for message in pofile.read_po(file, folder.name):
                    if message.id and message.string:
                        merged[message.id] = message
        (folder / "LC_MESSAGES").mkdir(exist_ok=True)
        with (folder / "LC_MESSAGES" / "podarki.mo").open("wb") as file:
            mofile.write_mo(file, merged)


class BuildWithCatalogues(build_py):  # type: ignore[misc]
    def run(self) -> None:
        compile_catalogues()
        super().run()
