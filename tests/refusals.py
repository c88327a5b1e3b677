import pytest

from podarki.solvers.records import InvalidError


def reason(function, *arguments, **how):
    """Why the call is refused, as JSON."""
    with pytest.raises(InvalidError) as refusal:
        function(*arguments, **how)
    return refusal.value.reason.as_json()
