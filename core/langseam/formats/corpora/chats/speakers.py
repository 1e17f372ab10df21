"""Tells a speaker's name from the other labels that can open a line."""

import re
from collections import Counter
from collections.abc import Sequence

# What starts the lines of logs, forms, recipes and letters.
_NOT_NAME = re.compile(
    r"(?i:abstract|address|author|authors|body|category|caution|cc|city|comment|copyright|country"
    r"|critical|date|debug|files|licen[cs]e|definition|description|e-?mail|err|error|example|fatal|fixme|from|hint"
    r"|id|important|info|ingredients|input|keywords|language|location|main|message|name|note|notes|notice"
    r"|output|phone|price|result|root|source|status|subject|summary|tags|target|text|time|tip|title|to|todo"
    r"|trace|translation|type|url|value|version|warn|warning|year|(?:chapter|day|figure|item|part|step) \d+)"
    r"|.*\b(?:DEBUG|INFO|WARN(?:ING)?|ERROR|CRITICAL)\b.*|.*\[\d+\]|[a-z_]+(?:\.[a-z_]+)+"
)


def are_people(labels: Sequence[str]) -> bool:
    """Returns whether `labels`, one for each turn, are nearly all names."""
    return sum(bool(_NOT_NAME.fullmatch(label)) for label in labels) < 0.2 * len(labels)


def mostly_recur(labels: Sequence[str]) -> bool:
    """Returns whether most of `labels`, one for each turn, occur more than once."""
    return sum(count for count in Counter(labels).values() if count > 1) >= 0.6 * len(labels)


def speakers_among(labels: Sequence[str]) -> set[str]:
    """Returns the `labels` that are names. One such as "I said" counts only if it recurs."""
    return {
        label
        for label, count in Counter(labels).items()
        if not _NOT_NAME.fullmatch(label)
        and (count > 1 or not any(word.islower() for word in label.split()[1:]))
    }
