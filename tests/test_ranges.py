from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from rotowalk import ranges

pairs = st.lists(st.tuples(st.integers(0, 30), st.integers(0, 30)), max_size=6)


def members(some):
    return {frame for pair in some for frame in range(*pair)}


@given(pairs, pairs)
def test_ranges_behave_as_sets_and_stay_in_their_shortest_form(a, b):
    for result, expected in (
        (ranges.union(a, b), members(a) | members(b)),
        (ranges.subtract(a, b), members(a) - members(b)),
    ):
        assert members(result) == expected
        assert all(x < y for x, y in pairwise(end for pair in result for end in pair))
