import pytest

from podarki.cli.text import catalogues


@pytest.fixture
def source(tmp_path, monkeypatch):
    monkeypatch.setenv("PODARKI_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(catalogues, "LOCALES", tmp_path)
    path = tmp_path / "ru" / "pets.po"
    path.parent.mkdir()
    path.write_text('msgid "cat"\nmsgstr "кот"\n\nmsgid "dog"\nmsgstr ""\n', "utf-8")
    return path


def translated(message="cat"):
    return catalogues.load_catalogue("ru").gettext(message)


def test_it_is_compiled_once_for_each_edit(source, tmp_path, monkeypatch):
    assert (translated(), translated("dog")) == ("кот", "dog")
    source.write_text('msgid "cat"\nmsgstr "кит"\n', "utf-8")
    assert translated() == "кит"
    monkeypatch.delattr(catalogues, "_compiled")
    assert translated() == "кит"
    assert len(list(tmp_path.glob("cache/*/*"))) == 1


@pytest.mark.parametrize(
    "damage",
    [
        lambda _: b"",
        lambda whole: whole[:-9],
        lambda whole: whole.replace("кот".encode(), "кит".encode()),
    ],
)
def test_a_damaged_entry_is_made_again(source, tmp_path, damage):
    translated()
    [entry] = tmp_path.glob("cache/*/*")
    damaged = damage(entry.read_bytes())
    entry.write_bytes(damaged)
    assert translated() == "кот"
    assert entry.read_bytes() != damaged


def test_it_needs_no_cache(source, tmp_path):
    (tmp_path / "cache").write_text("A file where the folder would be.")
    assert translated() == "кот"
