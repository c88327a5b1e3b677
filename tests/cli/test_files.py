import pytest

from podarki.cli.files import read_input, replacing, write_file
from podarki.solvers.records import InvalidError


def test_a_failed_write_leaves_the_old_file_whole(tmp_path):
    path = tmp_path / "moves.txt"
    path.write_text("old")

    def write_half():
        with replacing(path) as scratch:
            scratch.write_text("ne")
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        write_half()
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("moves.txt", "old")]


def test_writing_keeps_a_link_and_the_files_mode(tmp_path):
    target, link = tmp_path / "target", tmp_path / "link"
    target.touch(0o600)
    link.symlink_to(target)
    write_file(link, "new")
    assert (link.is_symlink(), target.read_text(), target.stat().st_mode & 0o777) == (
        True,
        "new",
        0o600,
    )


def test_a_file_over_the_limit_is_refused(tmp_path):
    (tmp_path / "deal").write_text("KH QS")
    assert read_input(str(tmp_path / "deal"), limit=5) == "KH QS"
    with pytest.raises(InvalidError, match="input-too-large"):
        read_input(str(tmp_path / "deal"), limit=4)


def test_an_argument_in_windows_1251():
    assert read_input("дама пик".encode("cp1251").decode(errors="surrogateescape")) == "дама пик"


def test_a_rule_given_twice_is_noticed(cli):
    line = ("khrest", "verify", "--deal", 1, "JD-N", "--json", "--rule", "aces=wild", "--rule")
    assert cli(*line, "Aces=Wild").err == ""
    result = cli(*line, "aces=strict")
    assert "aces is given twice, as 'wild' and as 'strict'" in result.err
    assert result.json["rules"]["aces"] == "strict"
