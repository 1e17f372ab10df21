"""Prepares a text's summary for the window: the fields to group it by, and the groups' names."""

import re
from collections import Counter
from itertools import islice

from langseam.formats.grouping import group_fields
from langseam.formats.parts import Value
from langseam.formats.registry import FILE
from langseam.formats.source import Source, Work
from langseam.formats.summarising import GroupedSummary, summarise
from langseam_app.desktop.document.places import shown_value

_OF_ONE_PART = ("row", "time", "sent_id")  # fields that would make a group of each part
_DATE = re.compile(r"\d{1,4}[-/.](?:\d{1,2}|[A-Za-z]{3})[-/.]\d{1,4}")
_SAMPLED = 20  # files, and values of each, that are looked at to see if a field holds dates


def summary_fields(source: Source) -> list[str]:
    """Returns what the summary of `source` can be grouped by. Dates come by day, month and year."""
    fields, owns = [], [each.source for each in source.files[:_SAMPLED]] or [source]
    for name in group_fields(source):
        columns = (parts.fields.get(name, ()) for own in owns for parts in (own.parts, own.metadata))
        values = [str(value) for column in columns for value in islice(column, _SAMPLED) if value != ""]
        if values and all(map(_DATE.match, values)):
            fields += [f"{name}:{period}" for period in ("day", "month", "year")]
        elif name not in _OF_ONE_PART and (name != FILE or source.files):
            fields.append(name)
    return fields


def named_summary(work: Work, by: tuple[str, ...]) -> GroupedSummary:
    """Summarises `work` by the fields `by`. A chapter goes by its title, with a number if that recurs."""
    summary, source = summarise(work, by), work.source
    if "chapter" not in by or "chapter" not in source.parts.fields:
        return summary
    titles: dict[Value, Value] = {"": ""}
    uses: Counter[Value] = Counter()
    for part, chapter in enumerate(source.parts.fields["chapter"]):
        if chapter not in titles:
            uses[title := shown_value(source, "chapter", part)] += 1
            titles[chapter] = title if uses[title] == 1 else f"{title} ({uses[title]})"
    groups = {
        tuple(
            titles.get(value, value) if name == "chapter" else value
            for name, value in zip(by, key, strict=True)
        ): group
        for key, group in summary.groups.items()
    }
    return summary._replace(groups=groups)
