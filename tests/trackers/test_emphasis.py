"""A short phrase in italics is judged by itself, helped by the languages that the text has used."""

import pytest

from langseam.engine import track_text
from langseam.formats.reading import parse
from langseam.settings import Settings

OPENING = """<p>The old man looked at us for a long time before he spoke. “Je ne sais pas pourquoi vous
êtes venus ici ce soir, mes enfants, mais vous êtes les bienvenus,” he said, and led us inside.</p>"""


def french_in(sentence):
    source = parse(f"{OPENING}<p>{sentence} and waited there until the morning.".encode(), "a.html")
    spans = track_text(source.text, Settings.of(), source.boundaries).spans
    return [source.text[span.start : span.end].strip() for span in spans if span.language == "fr"][1:]


@pytest.mark.parametrize("word", ["grenier", "jardin", "salle"])
def test_one_word_in_italics_is_enough_for_a_language_that_the_text_uses(word):
    assert french_in(f"We sat down in the <i>{word}</i>") == [word]


@pytest.mark.parametrize("word", ["on", "me", "a", "large", "very"])
def test_a_word_that_is_only_stressed_stays(word):
    assert french_in(f"He said <i>{word}</i> again") == []
