"""Rows that are written while a text is still being tracked are those that the whole text would give."""

import random
from contextlib import nullcontext
from pathlib import Path

import pytest

from langseam import engine
from langseam.settings import Settings

ENGLISH = "and then we walked along the river until the evening came "
FIRST_WORD, OTHER_WORDS = "хорошо ", "очень красиво сегодня. "


def first_chunk_end(text):
    return next(engine.chunks(text, Settings.of())).end.offset


def test_a_switch_at_the_end_of_a_batch_gets_its_kind_from_the_text_that_follows(rows):
    # One long sentence, whose first chunk ends after the first word of the Russian phrase that closes it.
    english = ENGLISH * (2 * engine.CHUNK // len(ENGLISH))
    end = first_chunk_end(english)
    start = end - len(FIRST_WORD)
    text = (
        english[: english.rindex(" ", 0, start)].ljust(start)
        + FIRST_WORD
        + OTHER_WORDS
        + english.capitalize()
    )
    assert first_chunk_end(text) == end
    Path("a.txt").write_text(text[: engine.CHUNK + 2 * engine.CONTEXT], encoding="utf-8")

    into_russian, _ = rows("track", "a.txt")
    assert (int(into_russian["offset"]), into_russian["kind"]) == (start, "within-sentence")


@pytest.mark.parametrize("seed", range(3))
def test_streamed_rows_equal_those_of_the_whole_text(seed, run, rows, monkeypatch):
    # Sentences and spans that outlast a chunk, between stretches that switch every few words.
    pieces = [ENGLISH, FIRST_WORD, OTHER_WORDS, "очень красиво ", "The end. ", "\n", "12 34 " * 20]
    chance = random.Random(seed)
    text = "".join(
        "".join(chance.choices(pieces, k=500)) + chance.choice(pieces[:3]) * chance.choice([1, 30, 1500])
        for _ in range(6)
    )
    Path("a.txt").write_text(text, encoding="utf-8")
    run("track", "a.txt", "-o", "whole.json")
    arrivals = [text[start : start + 9000] for start in range(0, len(text), 9000)]
    monkeypatch.setattr("langseam_app.cli.streaming.StdinReader", lambda _encoding: nullcontext(arrivals))
    for listing in ([], ["--spans"]):
        whole = rows("track", "whole.json", *listing)
        assert len(whole) > 100
        assert [row | {"source": "a.txt"} for row in rows("track", "-", *listing)] == whole
