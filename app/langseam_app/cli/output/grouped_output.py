"""The listings of `track` that take `--by`: the summary, the phrases and the sentences."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from langseam.formats.exports import summary_tables
from langseam.formats.exports.csv_tables import group_columns
from langseam.formats.exports.row_templates import as_json, json_objects
from langseam.formats.exports.sentence_table import GroupedSentences, grouped_sentences
from langseam.formats.grouping import Grouping
from langseam.formats.source import Work
from langseam.formats.summarising import (
    GroupCounts,
    GroupedPhrases,
    GroupedSummary,
    count_groups,
    grouped_phrases,
    grouped_summary,
    tally_languages,
    tally_phrases,
)
from langseam.segmentation import Division

Grouped = GroupedSummary | GroupedPhrases | GroupedSentences


class CountedListing(NamedTuple):
    """A listing that is made from counts, so that several inputs can be pooled."""

    tally: Callable[[Work, Division], list[Any]]
    finish: Callable[[GroupCounts[Any]], GroupedSummary | GroupedPhrases]


COUNTED_LISTINGS = {
    "summary": CountedListing(tally_languages, grouped_summary),
    "phrases": CountedListing(tally_phrases, grouped_phrases),
}
GROUPED_LISTINGS = (*COUNTED_LISTINGS, "sentences")


def group(listing: str, grouping: Grouping, work: Work) -> Grouped:
    """Returns what the `listing` shows of `work`, in the groups that `grouping` makes."""
    if listing == "sentences":
        return grouped_sentences(work, grouping)
    tally, finish = COUNTED_LISTINGS[listing]
    return finish(count_groups(work, grouping, tally))


def grouped_objects(grouped: Grouped, separator: str) -> Iterator[str]:
    """Yields the JSON objects of `grouped` in batches, within which they are joined by `separator`."""
    if isinstance(grouped, GroupedSummary):
        yield from map(as_json, summary_tables.summary_objects(grouped))
    elif isinstance(grouped, GroupedPhrases):
        yield from map(as_json, summary_tables.phrase_objects(grouped))
    else:
        for source, batch, keys in grouped.batches():
            columns = {"source": [source.name] * len(keys), **batch._asdict(), **source.places(batch.start)}
            names = group_columns(grouped.by, columns)
            yield json_objects(columns | dict(zip(names, zip(*keys, strict=True), strict=True)), separator)
