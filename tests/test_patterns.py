"""Regular expressions must match alike on every supported Python."""

import importlib
import pkgutil
import re
from re import _parser

import pytest

import langseam
import langseam_app


def unsafe_repeats(node):
    """Counts a parsed pattern's possessive repeats of anything but one character or an atomic group."""
    if not isinstance(node, _parser.SubPattern | list | tuple):
        return 0
    is_unsafe = False
    if isinstance(node, tuple) and node[0] is _parser.POSSESSIVE_REPEAT:
        (kind, _), *others = node[1][2]
        safe = (_parser.ATOMIC_GROUP, _parser.IN, _parser.ANY, _parser.LITERAL, _parser.NOT_LITERAL)
        is_unsafe = bool(others) or kind not in safe
    return is_unsafe + sum(map(unsafe_repeats, node))


@pytest.mark.parametrize("package", [langseam, langseam_app])
def test_a_group_that_is_repeated_possessively_is_atomic(package):
    """In Debian 12's Python, 3.11.2, `(?:(?!b).)*+` ends in the wrong place, and `(?>(?!b).)*+` does not."""
    assert unsafe_repeats(_parser.parse("a|((?:(?!b).)*+)")) == 1
    names = [each.name for each in pkgutil.walk_packages(package.__path__, f"{package.__name__}.")]
    modules = [importlib.import_module(name) for name in names if not name.endswith("__main__")]
    patterns = [each for module in modules for each in vars(module).values() if isinstance(each, re.Pattern)]
    assert patterns
    assert [
        each.pattern for each in patterns if unsafe_repeats(_parser.parse(each.pattern, each.flags))
    ] == []
