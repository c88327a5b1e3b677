import pytest

from podarki.analysis.experiment import load_experiment
from podarki.analysis.upgrade import upgraded_settings
from tests.released import pinned, sample_rows


@pytest.mark.parametrize(("kind", "revision"), sorted(sample_rows.revisions().items()))
def test_rows_change_only_with_the_revision(kind, revision):
    samples = pinned.read(sample_rows.file_of(kind)).get(kind, {}).get(str(revision))
    assert samples, f"run: python -m tests.released.sample_rows {kind}"
    for number, sample in samples.items():
        experiment = load_experiment(kind, upgraded_settings(kind, sample["settings"]))
        again = sample_rows.play(experiment, len(sample["rows"]))
        assert pinned.differences(sample, again, number) == [], f"raise the revision of {kind}"


def test_the_rows_of_a_revision_are_never_written_again():
    with pytest.raises(SystemExit, match="Raise the revision"):
        sample_rows.add("khrest.solved")


def test_only_an_added_key_is_no_difference():
    row = {"moves": ["KD-E"], "deals": [{"won": True}]}
    assert not pinned.differences(row, {**row, "deals": [{"won": True, "new": 1}], "new": 1})
    for changed in ({"moves": []}, {"moves": ["KD-N"]}, {"deals": [{}]}, {"deals": [{"won": 1}]}):
        assert pinned.differences(row, row | changed)
