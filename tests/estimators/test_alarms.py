"""The rules that raise an alarm from a running estimate."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from langseam.estimators.alarms import find_departures, find_leader_changes


def test_a_takeover_needs_another_column_to_reach_the_level():
    first = np.array([0.5, 0.9, 0.5, 0.9, 0.3, 0.1, 0.7, 0.1, 0.8])
    assert find_leader_changes(np.column_stack([first, 1 - first]), 0.8).tolist() == [5, 8]


def departures(drift, estimates=None):
    """The stream is all 0s. Unless `estimates` are given, each is as far from that as can be."""
    estimates = np.array(estimates or [[0, 1]] * len(drift), float).reshape(-1, 2)
    return find_departures(
        np.zeros(len(drift), int), estimates, np.array(drift, float), 1, 1, 2, 0.5
    ).tolist()


def test_a_climb_raises_one_alarm_and_the_next_needs_a_fall_first():
    assert departures([3, 1, 2, 3.5, 9, 8.5, 12, 10, 11, 12.5]) == [3, 9]


def test_a_climb_waits_until_the_estimate_has_left_a_long_regime():
    assert departures([0] * 10 + [3] * 3, [[1, 0]] * 11 + [[0.9, 0.1], [0.1, 0.9]]) == [12]


@given(st.lists(st.floats(-5, 5)), st.integers(0, 50))
def test_later_values_change_no_alarm(values, stop):
    assert departures(values[:stop]) == [alarm for alarm in departures(values) if alarm < stop]
