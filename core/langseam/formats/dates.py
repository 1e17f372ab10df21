"""Reads the dates in a field's values, so that a summary can be grouped by day, month or year."""

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from datetime import date, timedelta

from langseam.formats.errors import Unreadable

PERIODS = {"day": 10, "month": 7, "year": 4}  # how many characters of an ISO date name each
DATE_ORDERS = ("dmy", "mdy", "ymd")

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH_NAME = (
    r"(?P<m>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\b\.?"
)
_DAY = r"(?P<d>\d\d?)(?:st|nd|rd|th)?"
# The forms that can be read in only one way. Any time of day after the date is ignored.
_CLEAR_FORMS = [
    re.compile(form, re.IGNORECASE)
    for form in (
        r"(?<!\d)(?P<y>\d{4})(?:[-/年]|\. ?)(?P<m>\d\d?)(?:[-/月]|\. ?)(?P<d>\d\d?)(?!\d)",
        r"\A(?P<y>(?:19|20)\d\d)(?P<m>\d\d)(?P<d>\d\d)(?:\Z|[T _])",
        rf"(?<!\d){_DAY}\.?[- ]{_MONTH_NAME},?[- ](?P<y>\d{{4}}|\d\d)(?![\d:])",  # CHAT's, and e-mail's
        rf"\b{_MONTH_NAME} +{_DAY},? (?:[\d:]{{8}} (?:\S+ )?)?(?P<y>\d{{4}})(?!\d)",  # also Twitter's
        rf"\A{_MONTH_NAME}[- ](?P<y>\d{{4}})\Z",
        r"\A(?P<y>\d{4})(?:[-/](?P<m>\d\d?))?\Z",
    )
]
_THREE_NUMBERS = re.compile(r"(?<![\d.:])(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)(?!\d)")
_UNIX_TIME = re.compile(r"(\d{9,10})(?:\d{3})?(?:\.\d+)?")  # in seconds or milliseconds
_FIRST_YEAR = 1969  # of those that two digits stand for, as in POSIX


def periods_of(values: Iterable[str], period: str, order: str | None = None) -> dict[str, str]:
    """Returns the day, month or year of each of `values` that has one, as in "2024-05".

    A date is taken as it is written, whatever its time zone. Unix time is taken in UTC.

    Args:
        values: All the values of one field. Together they show how a date such as 01/02/2024 is to be read.
        period: A key of `PERIODS`.
        order: One of `DATE_ORDERS`, if the user said how such dates are to be read.

    Raises:
        Unreadable: The order of day and month matters, and the values do not show it.
    """
    length, found, numeric = PERIODS[period], {}, {}
    for value in dict.fromkeys(values):
        if clear := _clear_date(value[:100]):
            found[value] = clear
        elif numbers := _THREE_NUMBERS.search(value[:100]):
            numeric[value] = numbers
    found |= _numeric_dates(numeric, length, order)
    return {value: iso[:length] for value, iso in found.items() if len(iso) >= length}


def _clear_date(value: str) -> str:
    """Returns as much of an ISO date as `value` gives, or "" if it has none in a clear form."""
    for form in _CLEAR_FORMS:
        if found := form.search(value):
            return _iso_date(**found.groupdict())
    if seconds := _UNIX_TIME.fullmatch(value):
        return str(date(1970, 1, 1) + timedelta(seconds=int(seconds[1])))
    return ""


def _numeric_dates(numeric: Mapping[str, re.Match[str]], length: int, order: str | None) -> dict[str, str]:
    """Reads dates of three numbers in the `order` given, or else in the only one that fits them all."""
    # No country writes the month first with full stops.
    has_stops = all(found[2] == "." for found in numeric.values())
    readings = [
        {
            value: _iso_date(**dict(zip(each, found.group(1, 3, 4), strict=True)))[:length]
            for value, found in numeric.items()
        }
        for each in ([order] if order else ["dmy"] if has_stops else ["dmy", "mdy"])
    ]
    first, last = readings[0], readings[-1]
    only_first = any(first[value] and not last[value] for value in numeric)
    only_last = any(last[value] and not first[value] for value in numeric)
    if only_first != only_last:
        return first if only_first else last
    for value in numeric:
        if first[value] and last[value] and first[value] != last[value]:
            raise Unreadable(
                f'the date "{numeric[value][0]}" may start with the day or the month: '
                "give --date-order dmy or mdy"
            )
    return {value: first[value] or last[value] for value in numeric}


def _iso_date(y: str, m: str | None = None, d: str | None = None) -> str:
    """Returns as much of an ISO date as the year, month and day give, or "" if there is no such date."""
    year = int(y) if len(y) > 2 else _FIRST_YEAR + (int(y) - _FIRST_YEAR) % 100
    with suppress(ValueError):
        month = 1 if m is None else int(m) if m.isdecimal() else _MONTHS.index(m[:3].lower()) + 1
        return str(date(year, month, int(d or 1)))[: PERIODS["day" if d else "month" if m else "year"]]
    return ""
