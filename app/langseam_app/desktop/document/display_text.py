"""Formats switches, tags and percentages for display in the window."""

from langseam.profiles.names import language_name
from langseam.result import Switch


def describe_switch(switch: Switch) -> str:
    """Returns `switch` in words, such as "English → French"."""
    if not switch.before:
        return language_name(switch.after)
    if switch.before == switch.after:
        return f"Change within {language_name(switch.after)}"
    return f"{language_name(switch.before)} → {language_name(switch.after)}"


def short_tag(tag: str) -> str:
    """Returns `tag` without the private-use prefix that the categories Name, Mixed and Ambiguous have."""
    return tag.removeprefix("und-x-")


def percent(fraction: float) -> str:
    """Returns `fraction` as a whole percentage, which is 0% or 100% only if that is exact."""
    if 0 < fraction < 0.005:
        return "<1%"
    return ">99%" if 0.995 <= fraction < 1 else f"{fraction:.0%}"
