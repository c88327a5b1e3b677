"""A language's `.po` files as one catalogue. Babel is slow to import, so its work is cached."""

import hashlib
from collections.abc import Sequence
from gettext import GNUTranslations
from io import BytesIO
from pathlib import Path

from podarki.solvers.kernels.entries import read_entry, write_entry
from podarki.solvers.kernels.folders import cache_root

LOCALES = Path(__file__).parent / "locale"


def load_catalogue(language: str) -> GNUTranslations:
    folder = LOCALES / language
    sources = [path.read_bytes() for path in sorted(folder.glob("*.po"))]
    key = hashlib.sha256(b"\0".join(sources)).digest()
    # One entry for each installation, so that edits leave no old ones behind.
    entry = cache_root() / "catalogues" / hashlib.sha256(bytes(folder)).hexdigest()[:20]
    stored = read_entry(entry)
    if stored is None or not stored.startswith(key):
        stored = key + _compiled(language, sources)
        write_entry(entry, stored)
    return GNUTranslations(BytesIO(stored.removeprefix(key)))


def _compiled(language: str, sources: Sequence[bytes]) -> bytes:
    from babel.messages import Catalog, mofile, pofile

    merged, compiled = Catalog(language), BytesIO()
    for source in sources:
        for message in pofile.read_po(BytesIO(source)):
            if message.id and message.string:
                merged[message.id] = message
    mofile.write_mo(compiled, merged)
    return compiled.getvalue()
