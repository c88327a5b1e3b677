"""Any input gives a value, or an error that has words."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from podarki.cli.messages import words
from podarki.solvers.records import PodarkiError
from tests.solvers.readers import READERS

SIGNS = '{}()[]";,#%$?-:=.\n \0\x1b\u2028²٣İßхКx01'
ENCODINGS = ["utf-8", "utf-16", "cp1251", "latin-1"]


@st.composite
def mutations(draw, samples):
    text = draw(st.sampled_from(samples))
    for _ in range(draw(st.integers(1, 4))):
        at, cut = draw(st.integers(0, len(text))), draw(st.integers(0, 3))
        text = text[:at] + draw(st.text(SIGNS, max_size=3)) + text[at + cut :]
    return text.encode(draw(st.sampled_from(ENCODINGS)), "replace")


@pytest.mark.parametrize("name", READERS)
def test_any_input_gives_a_value_or_a_named_error(name):
    read, samples = READERS[name]
    assert all(read(sample) for sample in samples)

    @settings(max_examples=100)
    @given(st.one_of(mutations(samples), mutations(samples), st.text(), st.binary()))
    def check(source):
        try:
            read(source)
        except PodarkiError as error:
            reason = error.reason
        else:
            return
        assert not words(reason).startswith(reason.code)

    check()
