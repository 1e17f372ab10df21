"""The user's corrections. They are laid over a result, and never change what the tracker finds."""

import numpy as np

from langseam.boundaries import Offsets
from langseam.errors import SettingsError
from langseam.profiles.names import language_name, languages
from langseam.profiles.tags import LANGUAGE_TAG
from langseam.ranges import Ranges, spans_as_ranges
from langseam.result import CATEGORIES, NEUTRAL, NEW_RECORD, NO_LANGUAGE, UNKNOWN, Result, Span, switch_of


class Corrections(Ranges):
    """The ranges whose language the user has set. Each method returns a changed copy.

    An argument named `shown` is the result that the user sees, with the earlier corrections applied.
    """

    def cleared(self, start: int, end: int) -> "Corrections":
        """Remove the corrections from `start` to `end`, so that the tracker's result shows there."""
        return self.inside(Ranges.of([(start, end, UNKNOWN)]), False)

    def with_language(self, start: int, end: int, language: str) -> "Corrections":
        """Set the text from `start` to `end` to `language`."""
        return self.overridden_by(Ranges.of([(start, end, language)]))

    def with_language_at(self, starts: Offsets, ends: Offsets, language: str) -> "Corrections":
        """Set many ranges to `language` at once. `starts` and `ends` must be in order."""
        return self.overridden_by(
            Ranges.from_arrays(starts, ends, np.zeros_like(starts), np.ones(len(starts)), (language,))
        )

    def language_replaced(self, shown: Result, old: str, new: str) -> "Corrections":
        """Set every span that `shown` has in the language `old` to the language `new`."""
        spans = spans_as_ranges(shown)
        found = spans.languages == (spans.tags.index(old) if old in spans.tags else -1)
        return self.with_language_at(spans.starts[found], spans.ends[found], new)

    def switch_added(self, shown: Result, offset: int, language: str) -> "Corrections":
        """Add a switch to `language` at `offset`, which lasts to the end of that span of `shown`."""
        return self.with_language(offset, _span_at(shown, offset).end, language)

    def switch_deleted(self, shown: Result, offset: int) -> "Corrections":
        """Delete the switch of `shown` at `offset`: the language before it runs on to the next one."""
        _, before, _, end = _neighbourhood(shown, offset)
        spans = shown.spans_of(*np.searchsorted(shown.rows["start"], [offset, end]))
        return self.overridden_by(
            Ranges.of((*span[:2], before) for span in spans if span.language not in NEUTRAL)
        )

    def switch_moved(self, shown: Result, offset: int, target: int) -> "Corrections":
        """Move the switch of `shown` at `offset` to `target`, but not past a neighbouring switch."""
        start, before, after, end = _neighbourhood(shown, offset)
        if target < offset:
            return self.with_language(max(target, start), offset, after)
        return self.with_language(offset, min(target, end), before)


def checked_tag(given: str) -> str:
    """Return the tag for what the user has `given` as a language, or raise a SettingsError.

    That may be any valid BCP 47 tag, the English name of a known language, or Name, Mixed or Ambiguous.
    """
    if not isinstance(given, str):
        raise SettingsError(f"a language must be a tag or a name, not {given!r}")
    spelling = given.strip().replace("_", "-")
    known = [*CATEGORIES, UNKNOWN, NO_LANGUAGE, *(each.tag for each in languages())]
    for spelt in (str, language_name):
        if found := [tag for tag in known if spelt(tag).casefold() == spelling.casefold()]:
            return found[0]
    import langcodes  # late, since it is slow to load

    if LANGUAGE_TAG.fullmatch(spelling) and langcodes.tag_is_valid(spelling):
        return langcodes.Language.get(spelling).to_tag()
    raise SettingsError(
        f"{given!r} is neither a known language nor a valid tag: give one such as fr or fr-CA, "
        "or Name, Mixed or Ambiguous"
    )


def _span_at(result: Result, offset: int) -> Span:
    following = int(np.searchsorted(result.rows["start"], offset, side="right"))
    return result.spans_of(following - 1, following)[0]


def _neighbourhood(result: Result, offset: int) -> tuple[int, str, str, int]:
    """Describe the switch at `offset` as (previous switch, language before, language after, next switch).

    The start or end of its record takes the place of a neighbouring switch that lies outside the record.
    """
    offsets = np.concatenate([[0], result.switch_rows["start"], [result.length]])
    index = int(np.searchsorted(offsets, offset))
    if not 0 < index < len(offsets) - 1 or offsets[index] != offset:
        raise ValueError(f"there is no switch at {offset}")
    switch = switch_of(result.switch_rows[index - 1], result.tags)
    edges = np.concatenate([offsets, result.rows["start"][result.rows["before"] == NEW_RECORD]])
    return int(edges[edges < offset].max()), switch.before, switch.after, int(edges[edges > offset].min())
