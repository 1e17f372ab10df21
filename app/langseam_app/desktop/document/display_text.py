"""How the window words switches, tags and numbers."""

from langseam.profiles.names import language_name
from langseam.result import Switch


def describe(switch: Switch) -> str:
    if not switch.before:
        return language_name(switch.after)
    if switch.before == switch.after:
        return f"Change within {language_name(switch.after)}"
    return f"{language_name(switch.before)} → {language_name(switch.after)}"


def short_tag(tag: str) -> str:
    """Name, Mixed and Ambiguous have tags that only a file needs."""
    return tag.removeprefix("und-x-")


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{('es' if noun.endswith('ch') else 's') * (number != 1)}"


def percent(fraction: float) -> str:
    """Rounding never turns a little into none, nor nearly all into all."""
    if 0 < fraction < 0.005:
        return "<1%"
    return ">99%" if 0.995 <= fraction < 1 else f"{fraction:.0%}"
