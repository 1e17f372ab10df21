import numpy as np
import pytest

import langseam
from langseam import engine
from langseam.boundaries import EMPHASIS, NO_BOUNDARIES, PARAGRAPH, Boundaries
from langseam.profiles.current import current_model
from langseam.settings import Settings
from langseam.text.codes import code_points
from langseam.text.context import HASHTAG, QUOTED, ROLES
from langseam.text.word_stage import read_words


def read(text, boundaries=NO_BOUNDARIES):
    return read_words(code_points(text), 0, len(text), *boundaries, current_model().struct[0])


def words_of(text):
    return " ".join(text[word["start"] : word["end"]] for word in read(text)[0])


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("Cher(e) ami(e), bonjour", "fr"),
        ("Please select your file(s)", "en"),
        ("Liebe Lehrer(innen), willkommen", "de"),
        ("<p>Un piccolo programma per ordinare le foto.</p>", "it"),
        ("10:41 <marc> tu viens ce soir\n10:42 <lea> oui\n10:43 <marc> à huit heures", "fr"),
        ("Use --force to overwrite.\nCall reset() first.", "en"),
        ("Appelez open_file() avec --verbose", "fr"),
        ("merci beaucoup =)", "fr"),
        ("It was a de facto standard and the status quo for version 2 of the C# compiler", "en"),
    ],
)
def test_prose_with_pieces_of_code_keeps_its_language(text, language):
    assert [span.language for span in langseam.track(text).spans] == [language]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('<a href="a b.html" title="Read more">voir</a> &nbsp;ici<br/>', "voir ici"),
        ("if a<b and c>d", "if a b and c d"),
        ("voir [le guide](http://example.org/user-guide) et `make all`", "voir le guide et"),
        (
            r"\begin{proof}\label{a b} soit $x \in A$ un \emph{point}\footnote{ici} \[ y \]",
            "soit un point ici",
        ),
        (r"dans C:\Users\public\notes", "dans"),
        ("costs $5 or $6 in US$ terms", "costs or in terms"),
        ("\x1b[1;31mBonjour \x1b[0m toi", "Bonjour toi"),
        ("chien = dog", "chien dog"),
        ("ma7adesh 3aref delwa2ty 25km a3f0c2", "ma7adesh 3aref delwa2ty"),
        ("[3/4/31, 18:02:11] Ana Paz: hola\n4/3/31, 9:15 PM - Tom: hi", "hola hi"),
        ("Ana: hola\nTom: hi\nAna: vale\nTom: good", "hola hi vale good"),
        ("Hund: dog\nKatze: cat", "Hund dog Katze cat"),
        (
            "Voici :\nfor (int i = 0; i < n; i++) {\n    total += values[i];\n    return total;\n}\nMerci",
            "Voici Merci",
        ),
        ("她对我说おはよう然后", "她对 我说 おは よう 然后"),
    ],
)
def test_only_what_is_said_is_read(text, words):
    assert words_of(text) == words


def test_only_a_hash_that_starts_a_word_makes_a_hashtag():
    words, (text,) = read("## Title of the C# book #reading#now @someone")
    assert ((words["role"] == HASHTAG).tolist(), text["tags"]) == ([False] * 5 + [True] * 2, 2)


def test_emphasis_makes_a_gap_like_a_quotation_mark():
    italics = Boundaries(np.array([4, 8]), np.full(2, EMPHASIS, np.uint8))
    assert (read("one two six ten", italics)[0]["gap"] == QUOTED).tolist() == [False, True, True, False]


def test_true_paragraphs_are_not_taken_for_wrapped_lines():
    lines = [
        "the shop opens at nine today",
        "le magasin ouvre à neuf heures",
        "der Laden öffnet um neun Uhr",
        "la tienda abre a las nueve hoy",
    ]
    starts = Boundaries(np.cumsum([len(line) + 1 for line in lines[:-1]]), np.full(3, PARAGRAPH, np.uint8))
    result = engine.track_text("\n".join(lines), Settings.of(unit="paragraph"), starts)
    assert [span.language for span in result.spans] == ["en", "fr", "de", "es"]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Bonjour {name}, voici {{ item.title }} et %s ou %(count)d :smile:", "Bonjour voici et ou"),
        ("[quote=anna]merci[/quote] [b]bien[/b] [sic]", "merci bien sic"),
        ("Am  F#m  C7  Gsus4\nla vie est belle", "la vie est belle"),
        ("A cat\nAm I late", "A cat Am I late"),
        ("ありがとう (・ω・)", "ありがとう"),
        ("custa R$12,50 ou US$ 3", "custa ou"),
        ("в 5% и 10:30", "в и"),
    ],
)
def test_placeholders_tags_chords_and_emoticons_are_no_words(text, words):
    assert words_of(text).replace(" ", "") == words.replace(" ", "")


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("K A P I T E L", 1),
        ("a b c", 3),
        ("Twin-kle lit-tle star I won-der qui-et-ly", 6),
        ("well-to-do", 3),
    ],
)
def test_spaced_letters_and_sung_syllables_are_joined(text, count):
    assert len(read(text)[0]) == count


@pytest.mark.parametrize(
    ("text", "roles"),
    [
        ("by Ludwig van Beethoven", "plain name particle name"),
        ("by Carmen de la Fuente", "plain name particle particle name"),
        ("by Carmen and her own Fuente", "plain name plain plain plain name"),
        ("the TSH was 4 mmol/l", "plain abbreviation plain abbreviation abbreviation"),
        ("Guten Morgen", "title title"),
    ],
)
def test_roles(text, roles):
    assert [ROLES[role] for role in read(text)[0]["role"]] == roles.split()
