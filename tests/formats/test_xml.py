"""TEI, TMX, ALTO and other XML."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree

from langseam.errors import FileError
from langseam.formats import check
from langseam.formats.errors import ChoiceNeeded
from langseam.formats.reading import parse

FRENCH = {"bon mot|tout à fait": "fr"}
SENTENCES = ["We went home early that night", "Nous sommes rentrés très tôt"]


def tei(body, language=' xml:lang="en"', doctype=""):
    return (
        f'{doctype}<TEI xmlns="http://www.tei-c.org/ns/1.0"{language}>'
        f"<teiHeader><title>A letter</title></teiHeader>\n<text><body>{body}</body></text></TEI>"
    )


def read_xml(markup, name="a.xml", **choices):
    return parse(markup.encode(), name, **choices)


def marked(source):
    return [(source.text[start:end], language) for start, end, language in source.declared.marks]


def left_out(source):
    return {each.place: each.words for each in source.left_out}


@pytest.mark.parametrize(
    ("body", "text"),
    [
        (
            "<head>One</head><p>two\n   <hi>th</hi>ree</p><lg><l>four</l><l>five</l></lg>",
            "One\ntwo three\nfour\nfive",
        ),
        ("<p>one<lb/>two<pb/>fold</p>", "one twofold"),
        ('<p>to\n  <lb break="no"/>\n  gether we <lb break="no"/>go</p>', "together we go"),
        ("<p>a<choice>\n<sic>dn</sic>\n<corr>nd</corr>\n</choice> so</p>", "and so"),
        (
            "<p><app><lem>this</lem><rdg>that</rdg></app> <app><rdg>one</rdg><rdg>two</rdg></app></p>",
            "this one",
        ),
        (
            "<p>we <subst><del>run</del> <add>ran</add></subst><note>A note.</note>off</p>",
            "we ran\nA note.\noff",
        ),
        ("<s><w>We</w><w>ran</w><pc>.</pc></s><s><w>Stop</w></s>", "We ran. Stop"),
        ("<p><![CDATA[a < b]]> &amp; caf&eacute;</p>", "a < b & café"),
    ],
)
def test_tei_is_read_as_an_edition_shows_it(body, text):
    assert read_xml(tei(body)).text == text


def test_tei_counts_the_words_that_it_does_not_read():
    source = read_xml(
        tei("<fw>Page one</fw><p><del>no</del><choice><abbr>Dr</abbr><expan>Doctor</expan></choice></p>")
    )
    assert left_out(source) == {"the header": 2, "running heads": 2, "deletions": 1, "other readings": 1}
    assert read_xml(tei("<fw>Page one</fw><p>x</p>"), format="xml", column="fw").text == "Page one"


def test_tei_gives_pages_and_speakers():
    source = read_xml(
        tei(
            '<pb n="7"/><sp who="#ana"><speaker>A.</speaker><p>one <pb n="8"/>two</p><stage>exit</stage></sp>'
            "<sp><speaker><hi>L</hi>UC.</speaker><l>three</l></sp><p>four</p>"
        )
    )
    places = {
        word[0]: tuple(source.place(word.start()).values()) for word in re.finditer(r"\w+", source.text)
    }
    assert places == {
        "one": ("7", "ana"), "two": ("8", "ana"), "exit": ("8", ""), "three": ("8", "LUC"), "four": ("8", "")
    }  # fmt: skip


def test_the_language_of_most_divisions_is_the_documents_own():
    source = read_xml(
        tei(
            '<div xml:lang="la"><p>arma virumque <foreign xml:lang="grc">καί</foreign> cano</p></div>'
            "<div><p>Notes</p></div>"
        )
    )
    assert source.declared.background == "la"
    assert marked(source) == [("καί", "grc"), ("Notes", "en")]


def test_each_document_of_a_corpus_is_a_record():
    source = read_xml(f"<teiCorpus>{tei('<p>one</p>')}{tei('<p>two</p>')}</teiCorpus>")
    assert source.boundaries.records.tolist() == [source.text.index("two")]


@pytest.mark.parametrize(
    ("body", "copy"),
    [
        ("<p>A bon mot here</p>", '<p>A <foreign xml:lang="fr">bon mot</foreign> here</p>'),
        ("<p>A <hi>bon mot</hi></p>", '<p>A <hi xml:lang="fr">bon mot</hi></p>'),
        ("<p>A <foreign>bon mot</foreign></p>", '<p>A <foreign xml:lang="fr">bon mot</foreign></p>'),
        ("<p>Yes</p><l>bon mot</l>", '<p>Yes</p><l xml:lang="fr">bon mot</l>'),
        ('<p>A <q xml:lang="it">bon mot</q></p>', None),
        ("<p>A <idno>the bon mot</idno> <code>bon mot</code></p>", None),
    ],
)
def test_tei_is_marked_where_its_schema_allows(mark_as, body, copy):
    assert mark_as("a.xml", tei(body), FRENCH) == tei(copy or body)


@pytest.mark.parametrize("definition", ['"Wolf and Sons"', 'SYSTEM "firm.txt"'])
def test_the_text_after_an_entity_of_the_files_own_is_marked(mark_as, definition):
    markup = tei(
        "<p>At &firm; it is a {} &firm;.</p>", doctype=f"<!DOCTYPE TEI [<!ENTITY firm {definition}>]>"
    )
    copy = markup.format('<foreign xml:lang="fr">bon mot</foreign>')
    assert mark_as("a.xml", markup.format("bon mot"), FRENCH) == copy


def test_tei_without_a_language_is_given_one_and_keeps_its_prefix(mark_as):
    markup = (
        '<t:TEI xmlns:t="http://www.tei-c.org/ns/1.0"><t:text{}><t:p>That was a {}</t:p></t:text></t:TEI>'
    )
    assert mark_as("a.xml", markup.format("", "bon mot"), FRENCH) == markup.format(
        ' xml:lang="en"', '<t:foreign xml:lang="fr">bon mot</t:foreign>'
    )


def test_tei_p4_is_read_with_its_languages_but_not_marked(mark_as):
    markup = '<TEI.2><text lang="en"><p>It is a <foreign lang="fr">bon mot</foreign></p></text></TEI.2>'
    assert marked(read_xml(markup)) == [("bon mot", "fr")]
    with pytest.raises(FileError, match="P4"):
        mark_as("a.xml", markup, FRENCH)


@given(
    pieces=st.lists(
        st.sampled_from(
            [
                "one ",
                "deux",
                " &amp; ",
                "<lb/>",
                "<hi>три</hi>",
                "</p>\n<p>",
                "<note>a note</note>",
                "<!-- c -->",
                "😀é",
            ]
        )
    ),
    random=st.randoms(),
)
def test_a_marked_copy_of_tei_keeps_its_text(mark_at_random, pieces, random):
    content = tei(f"<p>{''.join(pieces)}</p>").encode()
    copy = mark_at_random("a.xml", content, random)
    assert etree.fromstring(copy).xpath("string()") == etree.fromstring(content).xpath("string()")


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_tmx_counts_lines_with_any_line_end(work_by_pattern, line_end):
    lines = ["<tmx><body>", "<tu>", '<tuv xml:lang="de"><seg>bon mot</seg></tuv>', "</tu></body></tmx>"]
    (wrong,) = check(work_by_pattern(read_xml(line_end.join(lines), "a.tmx"), FRENCH)).disagreements
    assert wrong.line == 3


def test_tmx_gives_each_segment_its_language_without_its_codes(work_by_pattern):
    source = read_xml(
        '<tmx><header><prop type="x">1</prop></header><body><tu><note>Check this</note>\n'
        '<tuv xml:lang="en"><seg>A <bpt i="1">&lt;b&gt;</bpt>joke<ph>&lt;br&gt;</ph>here</seg></tuv>\n'
        '<tuv lang="DE-DE"><seg>bon mot</seg></tuv></tu></body></tmx>',
        "a.tmx",
    )
    assert marked(source) == [("A joke here", "en"), ("bon mot", "DE-DE")]
    assert left_out(source) == {"notes": 2} and source.place(12) == {"row": 1}
    (wrong,) = check(work_by_pattern(source, FRENCH)).disagreements
    assert (wrong.text, wrong.line) == ("bon mot", 3)


def test_alto_joins_hyphenated_words_and_gives_pages():
    source = read_xml(
        "<alto><Description><fileName>scan one</fileName></Description><Layout><Page><TextBlock>"
        '<TextLine><String CONTENT="We"/><SP/><String CONTENT="stay-" SUBS_TYPE="HypPart1"/></TextLine>'
        '<TextLine><String CONTENT="ed" SUBS_TYPE="HypPart2"/><String CONTENT="in"/><HYP/></TextLine>'
        '<TextLine><String CONTENT="doors"/></TextLine><TextLine><String CONTENT="today"/></TextLine>'
        '</TextBlock></Page><Page><TextBlock LANG="fr"><TextLine><String CONTENT="bon"/>'
        '<String CONTENT="mot"/></TextLine></TextBlock></Page></Layout></alto>'
    )
    assert source.text == "We stayed indoors\ntoday\nbon mot"
    assert marked(source) == [("bon mot", "fr")] and source.place(len(source.text) - 1) == {"page": 2}


@pytest.mark.parametrize(
    "item",
    [
        "<post id='7'><date>2020-01-01</date><body>{}</body></post>",
        "<sms type='1' body='{}'/>",
        "<div><seg>\n  {}\n</seg></div>",
    ],
)
def test_other_xml_is_read_from_what_holds_its_sentences(item):
    source = read_xml(f"<all>{''.join(map(item.format, SENTENCES))}</all>")
    assert source.text.splitlines() == SENTENCES and not source.messages
    assert source.boundaries.records.tolist() == [len(SENTENCES[0]) + 1]


def test_other_xml_keeps_what_is_round_a_text_for_grouping():
    posts = "<post city='Lyon'><body>{}</body><by>Ana</by></post>"
    posts += "<post><user><by>Luc</by></user><body>{}</body></post>"
    metadata = read_xml(f"<all year='2020'>{posts.format(*SENTENCES)}</all>").metadata
    assert metadata.fields == {"year": ["2020", "2020"], "city": ["Lyon", ""], "by": ["Ana", "Luc"]}
    assert metadata.starts.tolist() == [0, len(SENTENCES[0]) + 1]


def test_a_long_label_that_recurs_is_not_taken_for_the_text():
    post = "<post><plan>more than ten a day</plan><sms>we went home on day {}</sms></post>"
    assert read_xml(f"<all>{''.join(map(post.format, range(9)))}</all>").text.startswith("we went")


def test_other_xml_joins_tokens_and_inline_elements():
    sentences = ("".join(f"<w>{word}</w>" for word in each.split()) for each in SENTENCES)
    assert read_xml(f"<all><s>{'</s><s>'.join(sentences)}</s></all>").text.splitlines() == SENTENCES
    source = read_xml(
        '<doc><p>It <b>w</b>as a<br/>fine <i xml:lang="fr">bon mot</i></p><by>Ana Ruiz</by></doc>'
    )
    assert source.text == "It was a fine bon mot" and marked(source) == [("bon mot", "fr")]
    assert left_out(source) == {'the element "by"': 2}


def test_other_xml_asks_where_two_elements_are_as_likely():
    markup = "<unit><source>{}</source><target>{}</target></unit>".format(*SENTENCES)
    with pytest.raises(ChoiceNeeded, match="--column") as asked:
        read_xml(markup)
    assert {each.value: each.samples[0] for each in asked.value.text_choice.options} == dict(
        zip(("source", "target"), SENTENCES, strict=True)
    )
    assert read_xml(markup, column="Target").text == SENTENCES[1]
    assert read_xml(markup, column="target,source").text.splitlines() == SENTENCES
    with pytest.raises(FileError, match='no element "seg"'):
        read_xml(markup, column="seg")


@pytest.mark.parametrize("encoding", ["utf-16", "koi8-r", "utf-8-sig"])
def test_xml_is_known_by_its_root_in_any_encoding_and_under_any_name(encoding):
    label = encoding.removesuffix("-sig")
    markup = f'\n<?xml version="1.0" encoding="{label}"?><!-- <alto> -->{tei("<p>да</p>")}'
    source = parse(markup.encode(encoding), "a.txt")
    assert (source.kind, source.text) == ("tei", "да")


@pytest.mark.parametrize(
    "markup",
    [
        tei("<p>We went home &far; early</p>"),
        "<tmx><tu><tuv><seg>We went home &far; early</seg></tuv></tu></tmx>",
        "<doc><p>We went home &far; early</p></doc>",
    ],
)
@pytest.mark.parametrize(
    "doctype",
    [
        '<!DOCTYPE a [<!ENTITY far SYSTEM "{text}">]>',
        '<!DOCTYPE a SYSTEM "{definitions}">',
        '<!DOCTYPE a [<!ENTITY % more SYSTEM "{definitions}"> %more;]>',
        '<!DOCTYPE a [<!ENTITY near "outside"><!ENTITY far "&near;&near;">]>',
    ],
)
def test_no_entity_is_resolved_from_another_file_or_entity(read_bytes, tmp_path, markup, doctype):
    (text := tmp_path / "far.txt").write_text("outside")
    (definitions := tmp_path / "far.dtd").write_text('<!ENTITY far "outside">')
    source = read_bytes(
        "a.xml", doctype.format(text=text.as_uri(), definitions=definitions.as_uri()) + markup
    )
    assert source.text == "We went home \ufffd early"
    assert 'the entities "far" are not read' in source.notes[0]


def test_an_included_file_is_named_and_not_read(read_bytes):
    read_bytes("two.xml", tei("<p>outside</p>"))
    source = read_bytes("a.xml", tei('<p>one</p><xi:include href="two.xml"/>'))
    assert source.text == "one" and '"two.xml"' in source.notes[0]


@pytest.mark.parametrize(
    ("markup", "cause"),
    [
        (tei("<p>one"), "line 2 is not sound XML"),
        ("", "not sound XML"),
        ("<a><b n='1'/></a>", "holds no text"),
        ("<a>" * 501, "deeper than the limit"),
        (tei("<p>" * 501), "deeper than the limit"),
    ],
)
def test_bad_xml_is_refused_with_its_cause(markup, cause):
    with pytest.raises(FileError, match=cause):
        read_xml(markup)


def test_xml_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr("langseam.formats.documents.xml.xml_text.MAX_MARKUP_CHARACTERS", 100)
    with pytest.raises(FileError, match="longer than the limit"):
        read_xml(tei("<p>one</p>"))
