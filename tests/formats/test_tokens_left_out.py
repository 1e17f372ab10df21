"""The readers of CoNLL-U and of a token a line read each word of a file, or report it as left out."""

from itertools import count

from hypothesis import given
from hypothesis import strategies as st

from langseam.formats.reading import parse

SIGNS = ["#", "<3", "<", "#1", "&", "meta", '"', ","]
COMMENTS = ["# text_en = {} {}", "# {} {}", "#{} {}", "# note = {}", "#s1: {} {}", "# gloss: {}", "# {}"]


class Words(list):
    """Makes nonsense words that all differ, and keeps them."""

    def __init__(self):
        self._numbers = count(100)

    def new(self):
        self.append("".join("bdfgklmnpv"[int(digit)] + "u" for digit in str(next(self._numbers))[::-1]))
        return self[-1]

    def fill(self, template):
        return template.format(*[self.new() for _ in range(template.count("{}"))])


# Each sentence has its comments, and its tokens: a sign or None for a word, and whether it has a gloss.
tokens = st.lists(st.tuples(st.none() | st.sampled_from(SIGNS), st.booleans()), max_size=4)
sentences = st.lists(
    st.tuples(st.lists(st.sampled_from(COMMENTS), max_size=2), tokens), min_size=1, max_size=4
)


@given(sentences, st.booleans())
def test_a_treebank(assert_accounted_for, sentences, has_other_text):
    words, lines, forms = Words(), [], []
    for comments, tokens in sentences:
        own = [sign or words.new() for sign, _ in tokens]
        lines += [
            *map(words.fill, comments),
            f"# text = {' '.join(own)}" + words.fill(" {}" * has_other_text),
        ]
        for number, (form, (_, glossed)) in enumerate(zip(own, tokens, strict=True), 1):
            lines.append(f"{number}\t{form}" + "\t_" * 7 + words.fill("\tGloss={}" if glossed else "\t_"))
        lines.append("")
        forms += own
    source = parse("\n".join(lines).encode(), "a.conllu")
    assert source.text.split() == forms
    assert_accounted_for(source, words)
    assert bool(source.messages) == bool({*words} - {*forms})


@given(sentences, st.sampled_from("\t,"), st.booleans(), st.booleans(), st.booleans())
def test_a_token_a_line(assert_accounted_for, sentences, separator, numbered, labelled, headed):
    words, forms = Words(), []
    header = ["id"] * numbered + ["token"] + ["lang"] * labelled + ["gloss"]
    lines = [separator.join(header)] * headed
    for comments, tokens in sentences:
        lines += map(words.fill, comments)
        for number, (sign, glossed) in enumerate([(None, False), *tokens], 1):
            forms.append(form := sign or words.new())
            if separator == "," and form in ',"':
                form = '"' + form.replace('"', '""') + '"'
            cells = [str(number)] * numbered + [form] + ["en"] * labelled + [words.fill("{}" * glossed)]
            lines.append(separator.join(cells))
        lines.append("")
    source = parse("\n".join(lines).encode(), "a.conll")
    assert source.text.split() == forms
    assert_accounted_for(source, words)
    assert bool(source.messages) == bool({*words} - {*forms})


def test_a_first_line_that_may_be_text_is_reported(assert_accounted_for):
    source = parse(b"word\tpalabra\nhouse\tcasa\nwater\tagua\n", "a.conll")
    assert_accounted_for(source, ["word", "palabra", "house", "casa", "water", "agua"])
