"""The rules that raise an alarm from a running estimate."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from langseam.estimators.alarms import find_leader_changes, find_rises


def test_a_takeover_needs_another_column_to_reach_the_level():
    first = np.array([0.5, 0.9, 0.5, 0.9, 0.3, 0.1, 0.7, 0.1, 0.8])
    assert find_leader_changes(np.column_stack([first, 1 - first]), 0.8).tolist() == [5, 8]


def test_a_climb_raises_one_alarm_and_the_next_needs_a_fall_first():
    assert find_rises(np.array([3, 1, 2, 3.5, 9, 8.5, 12, 10, 11, 12.5]), 2).tolist() == [3, 9]


@given(st.lists(st.floats(-5, 5)), st.integers(0, 50))
def test_later_values_change_no_alarm(values, stop):
    whole = find_rises(np.array(values), 1)
    assert find_rises(np.array(values[:stop]), 1).tolist() == whole[whole < stop].tolist()
