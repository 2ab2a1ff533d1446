import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from undersong.domain.lookup import Lookup, digests, look_up

NAMES = st.text("ab\udcff", max_size=3)


def lookup_of(row_of):
    return Lookup.of(digests(row_of), np.array(list(row_of.values()), int))


@settings(deadline=None, max_examples=40)
@given(st.dictionaries(NAMES, st.integers(0, 10**6)), st.lists(NAMES))
def test_it_answers_as_a_dictionary_does(row_of, names):
    lookup = lookup_of(row_of)
    for some in names, (names * 3000)[:3000]:  # Many are found in another way.
        assert look_up(lookup, some).tolist() == [row_of.get(x, -1) for x in some]
    assert [(lookup.get(x), x in lookup) for x in names] == [
        (row_of.get(x), x in row_of) for x in names
    ]


def test_a_missing_name_is_a_key_error_and_row_zero_is_not():
    lookup = lookup_of({"a": 0})
    assert lookup["a"] == 0
    with pytest.raises(KeyError):
        lookup["b"]
