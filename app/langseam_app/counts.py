"""Puts counts into words, for the command line and the window."""

from collections.abc import Mapping, Sequence

_MOST_NAMED = 2  # files that a message names for each reason


def format_count(number: int, noun: str, *, zero: str = "0") -> str:
    """Returns `number` followed by `noun`, in the plural unless the number is 1: "1,200 switches".

    `zero` is what to write for the number 0, such as "no".
    """
    if number == 1:
        return f"1 {noun}"
    plural = f"{noun}es" if noun.endswith("ch") else f"{noun}s"
    return f"{number:,} {plural}" if number else f"{zero} {plural}"


def describe_passed_over(by_reason: Mapping[str, Sequence[str]]) -> str:
    """Counts files that were passed over, and names a few for each reason: "1 file: 1 too large (a.txt)"."""
    reasons = []
    for reason, paths in by_reason.items():
        named = [*paths[:_MOST_NAMED], "…"] if len(paths) > _MOST_NAMED else paths
        reasons.append(f"{len(paths):,} {reason} ({', '.join(named)})")
    return f"{format_count(sum(map(len, by_reason.values())), 'file')}: {'; '.join(reasons)}"


def format_percent(percentage: float) -> str:
    """Returns `percentage` with one decimal. Anything short of all is at most "99.9%"."""
    return f"{min(percentage, 99.9) if percentage < 100 else percentage:.1f}%"
