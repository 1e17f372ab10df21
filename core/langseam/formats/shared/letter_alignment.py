"""Finds what two versions of one text have in common, in time that grows with their length."""

from collections.abc import Iterator

_ANCHOR = 24  # letters that must be equal before the two texts count as in step again


def common_runs(first: str, second: str) -> Iterator[tuple[int, int, int]]:
    """Yields, in order, the runs that `first` and `second` share, as a start in each and a length.

    `difflib` finds shorter runs too, but takes quadratic time.
    """
    here = there = 0
    while True:
        length = _equal_length(first, second, here, there)
        yield here, there, length
        here, there = here + length, there + length
        anchor = _next_anchor(first, second, here, there)
        next_here, next_there = anchor or (len(first), len(second))
        back = _equal_length(first[here:next_here][::-1], second[there:next_there][::-1])
        if not anchor:
            yield next_here - back, next_there - back, back
            return
        here, there = next_here - back, next_there - back


def _equal_length(first: str, second: str, here: int = 0, there: int = 0) -> int:
    """Returns how many characters are equal from the offsets `here` and `there`."""
    length, most = 0, min(len(first) - here, len(second) - there)
    while length < most and first[here + length] == second[there + length]:
        length += 1
    return length


def _next_anchor(first: str, second: str, here: int, there: int) -> tuple[int, int] | None:
    """Returns the nearest pair of offsets, from `here` and `there`, at which the texts are in step again."""
    reach = 4 * _ANCHOR
    while True:
        # One text is sampled, which saves memory. The caller goes back to where the run starts.
        sampled = range(here, min(here + reach, len(first) - _ANCHOR + 1), _ANCHOR // 4)
        seen = {first[start : start + _ANCHOR]: start for start in reversed(sampled)}
        starts = range(there, min(there + reach, len(second) - _ANCHOR + 1)) if seen else ()
        pairs = (
            (seen[piece], start) for start in starts if (piece := second[start : start + _ANCHOR]) in seen
        )
        if (nearest := min(pairs, key=sum, default=None)) or reach > max(
            len(first) - here, len(second) - there
        ):
            return nearest
        reach *= 4
