"""The user's corrections. They lie over a result and never feed the tracker."""

import re

import numpy as np

from langseam.boundaries import Offsets
from langseam.errors import SettingsError
from langseam.profiles.names import language_name, languages
from langseam.ranges import Ranges, spans_as_ranges
from langseam.result import CATEGORIES, NEUTRAL, NEW_RECORD, NO_LANGUAGE, UNKNOWN, Result, Span, switch_of

_WELL_FORMED = re.compile("[A-Za-z]{2,3}(?:-[A-Za-z0-9]{1,8}){0,6}")


class Corrections(Ranges):
    def cleared(self, start: int, end: int) -> "Corrections":
        """Give `start:end` back to the tracker."""
        return self.inside(Ranges.of([(start, end, UNKNOWN)]), False)

    def with_language(self, start: int, end: int, language: str) -> "Corrections":
        return self.under(Ranges.of([(start, end, language)]))

    def with_language_at(self, starts: Offsets, ends: Offsets, language: str) -> "Corrections":
        """For many rising ranges at once."""
        return self.under(Ranges.tidied(starts, ends, 0 * starts, np.ones(len(starts)), (language,)))

    def language_replaced(self, shown: Result, old: str, new: str) -> "Corrections":
        """Give `new` to all that the corrected result `shown` has as `old`."""
        spans = spans_as_ranges(shown)
        found = spans.languages == (spans.tags.index(old) if old in spans.tags else -1)
        return self.with_language_at(spans.starts[found], spans.ends[found], new)

    def switch_added(self, shown: Result, offset: int, language: str) -> "Corrections":
        """Start `language` at `offset`, up to the end of that span of the corrected result `shown`."""
        return self.with_language(offset, _span_at(shown, offset).end, language)

    def switch_deleted(self, shown: Result, offset: int) -> "Corrections":
        """Carry the language before the switch at `offset` on to the next switch."""
        _, before, _, end = _neighbourhood(shown, offset)
        spans = shown.spans_of(*np.searchsorted(shown.rows["start"], [offset, end]))
        return self.under(Ranges.of((*span[:2], before) for span in spans if span.language not in NEUTRAL))

    def switch_moved(self, shown: Result, offset: int, target: int) -> "Corrections":
        """Move the switch at `offset` to `target`, but no further than the switches on either side."""
        start, before, after, end = _neighbourhood(shown, offset)
        if target < offset:
            return self.with_language(max(target, start), offset, after)
        return self.with_language(offset, min(target, end), before)


def checked_tag(given: str) -> str:
    """The tag for any valid BCP 47 tag, a known language's English name, or Name, Mixed or Ambiguous."""
    if not isinstance(given, str):
        raise SettingsError(f"a language must be a tag or a name, not {given!r}")
    spelling = given.strip().replace("_", "-")
    known = [*CATEGORIES, UNKNOWN, NO_LANGUAGE, *(each.tag for each in languages())]
    for spelt in (str, language_name):
        if found := [tag for tag in known if spelt(tag).casefold() == spelling.casefold()]:
            return found[0]
    import langcodes  # late, since it is slow to load

    if _WELL_FORMED.fullmatch(spelling) and langcodes.tag_is_valid(spelling):
        return langcodes.Language.get(spelling).to_tag()
    raise SettingsError(
        f"{given!r} is neither a known language nor a valid tag: give one such as fr or fr-CA, "
        "or Name, Mixed or Ambiguous"
    )


def _span_at(result: Result, offset: int) -> Span:
    following = int(np.searchsorted(result.rows["start"], offset, side="right"))
    return result.spans_of(following - 1, following)[0]


def _neighbourhood(result: Result, offset: int) -> tuple[int, str, str, int]:
    """For the switch at `offset`: the switch before, the languages on each side, and the switch after.

    The edge of its record stands in for a switch that lies beyond it.
    """
    offsets = np.concatenate([[0], result.switch_rows["start"], [result.length]])
    index = int(np.searchsorted(offsets, offset))
    if not 0 < index < len(offsets) - 1 or offsets[index] != offset:
        raise ValueError(f"there is no switch at {offset}")
    switch = switch_of(result.switch_rows[index - 1], result.tags)
    edges = np.concatenate([offsets, result.rows["start"][result.rows["before"] == NEW_RECORD]])
    return int(edges[edges < offset].max()), switch.before, switch.after, int(edges[edges > offset].min())
