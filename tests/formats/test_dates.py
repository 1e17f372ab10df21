"""Reading dates, to group by day, month or year."""

from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from langseam.formats.dates import periods_of
from langseam.formats.errors import Unreadable

FORMS = [
    "%Y-%m-%d",
    "%Y-%m-%dT%H:%M:%S+02:00",
    "%Y/%m/%d %H:%M",
    "%Y%m%d",
    "%d-%b-%Y",
    "%d-%b-%y",
    "%d %B %Y",
    "%B %d, %Y",
    "%a, %d %b %Y %H:%M:%S -0700",
    "%a %b %d %H:%M:%S +0000 %Y",
    "%a %b %d %H:%M:%S %Y",
    "%d.%m.%Y %H:%M:%S UTC+01:00",
    "%d.%m.%y, %H:%M",
]
MOMENTS = st.datetimes(datetime(1980, 1, 1), datetime(2060, 1, 1), timezones=st.just(UTC))


@given(MOMENTS)
def test_each_clear_form_gives_the_date_that_it_was_written_from(moment):
    values = [*map(moment.strftime, FORMS), f"{moment.year}年{moment.month}月{moment.day}日"]
    values += str(int(moment.timestamp())), str(1000 * int(moment.timestamp()))
    for period, form in (("day", "%Y-%m-%d"), ("month", "%Y-%m"), ("year", "%Y")):
        assert periods_of(values, period) == dict.fromkeys(values, moment.strftime(form))


@pytest.mark.parametrize(
    ("values", "period", "order", "first"),
    [
        (["01/02/24, 9:15 PM", "13/02/24"], "day", None, "2024-02-01"),
        (["9:15, 1/2/2024", "2/13/2024"], "day", None, "2024-01-02"),
        (["01/02/2024"], "year", None, "2024"),
        (["01/02/2024"], "month", "mdy", "2024-01"),
        (["24-02-01"], "day", "ymd", "2024-02-01"),
        (["2024-05"], "month", None, "2024-05"),
        (["2024"], "month", None, None),
        (["2024-02-30"], "day", None, None),
        (["00:01:02.500"], "year", None, None),
        (["n/a"], "year", None, None),
    ],
)
def test_the_other_dates_or_the_user_settle_the_order(values, period, order, first):
    assert periods_of(values, period, order).get(values[0]) == first


@pytest.mark.parametrize("values", [["01/02/2024"], ["01/02/2024", "13/02/2024", "02/13/2024"]])
def test_an_order_that_matters_is_never_guessed(values):
    with pytest.raises(Unreadable, match=r"01/02/2024.*--date-order"):
        periods_of(values, "month")
