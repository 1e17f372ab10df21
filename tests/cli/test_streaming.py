"""Rows that are written while a text is still being tracked are those that the whole text would give."""

from pathlib import Path

from langseam import engine
from langseam.settings import Settings

ENGLISH = "and then we walked along the river until the evening came "
FIRST_WORD, OTHER_WORDS = "хорошо ", "очень красиво сегодня "


def first_chunk_end(text):
    return next(engine.chunks(text, Settings.of())).end.offset


def test_a_switch_at_the_end_of_a_batch_gets_its_kind_from_the_text_that_follows(rows):
    # One long sentence, whose first chunk ends after the first word of a Russian phrase.
    english = ENGLISH * (2 * engine.CHUNK // len(ENGLISH))
    end = first_chunk_end(english)
    start = end - len(FIRST_WORD)
    text = english[: english.rindex(" ", 0, start)].ljust(start) + FIRST_WORD + OTHER_WORDS + english
    assert first_chunk_end(text) == end
    Path("a.txt").write_text(text[: engine.CHUNK + 2 * engine.CONTEXT], encoding="utf-8")

    into_russian, _ = rows("track", "a.txt")
    assert (int(into_russian["offset"]), into_russian["kind"]) == (start, "within-sentence")
