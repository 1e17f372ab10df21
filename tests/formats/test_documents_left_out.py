"""Each reader of documents reads every word of a file, or counts it as left out."""

import io
import zipfile
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from langseam.formats.reading import parse

W = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
ODF = " ".join(
    f'xmlns:{prefix}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
    for prefix, name in {
        "office": "office", "style": "style", "text": "text", "table": "table", "draw": "drawing",
        "svg": "svg-compatible", "form": "form",
    }.items()
)  # fmt: skip
XHTML = '<html xmlns="http://www.w3.org/1999/xhtml"><head>{head}</head><body>{body}</body></html>'
RUN = "<w:r><w:t>{}</w:t></w:r>"

# For each format, pairs of a part of the file and markup for it. READ and LEFT each stand for a new word.
PAGE = [
    ("head", "<title>LEFT</title>"),
    ("head", '<meta name="description" content="LEFT"/>'),
    ("body", '<p title="LEFT">READ <img alt="LEFT" src="a.png"/></p>'),
    ("body", '<div hidden="">LEFT <b>LEFT</b><script>code</script></div>'),
    ("body", '<p style="visibility: hidden">LEFT <i style="visibility: visible">READ</i></p>'),
    ("body", "<noscript><p>LEFT</p></noscript><template><p>LEFT</p></template>"),
    ("body", "<p><ruby>READ<rt>LEFT</rt></ruby></p>"),
    ("body", '<input placeholder="LEFT"/><input type="submit" value="LEFT"/><button>READ</button>'),
    ("body", "<svg><desc>LEFT</desc><text>READ</text></svg>"),
    ("body", "<table><caption>READ</caption><tr><td>READ</td></tr></table>"),
]
PLACES = {
    "html": [*PAGE, ("body", '<p>READ {{ _("LEFT LEFT") }}</p>')],
    "xhtml": PAGE,
    "epub": [*PAGE, ("outside", "<p>LEFT</p>"), ("contents", "<text>LEFT</text>"), ("title", "LEFT ")],
    "md": [
        ("head", "description: LEFT\n"),
        ("body", 'READ ![LEFT](a.png "LEFT") [READ](a "LEFT") <!-- LEFT -->\n\n'),
        ("body", '<p title="LEFT">READ</p>\n\n<!--\nLEFT\n\nLEFT\n-->\n\n'),
        ("body", '!!! note "READ"\n\n    READ\n\n::: tip READ\nREAD\n:::\n\n> [!tip] READ\n> READ\n\n'),
        ("body", "[[READ]] costs $5, READ $6. %% LEFT %%\n\n[//]: # (LEFT)\n\n"),
        ("body", '{% include a.html content="LEFT LEFT" %}\n\n| READ |\n|-|\n| READ |\n\n'),
    ],
    "docx": [
        ("body", f"<w:p>{RUN.format('READ')}<w:del><w:r><w:delText>LEFT</w:delText></w:r></w:del></w:p>"),
        ("body", f"<w:p><w:ins>{RUN.format('READ')}</w:ins></w:p>"),
        ("body", "<w:p><w:r><w:rPr><w:vanish/></w:rPr><w:t>LEFT</w:t></w:r></w:p>"),
        ("body", '<w:p><w:r><w:drawing><docPr title="LEFT" descr="LEFT"/></w:drawing></w:r></w:p>'),
        ("body", f'<w:p><w:hyperlink w:tooltip="LEFT">{RUN.format("READ")}</w:hyperlink></w:p>'),
        ("body", '<w:p><w:r><w:pict><shape><textpath string="LEFT"/></shape></w:pict></w:r></w:p>'),
        ("body", f"<w:p><w:r><w:ruby><w:rt>{RUN.format('LEFT')}</w:rt></w:ruby></w:r></w:p>"),
        ("comments", f"<w:comment><w:p>{RUN.format('LEFT')}</w:p></w:comment>"),
        ("header", f"<w:p>{RUN.format('READ')}</w:p>"),
        ("title", "LEFT "),
    ],
    "odt": [
        ("body", "<text:p>READ<office:annotation><text:p>LEFT</text:p></office:annotation></text:p>"),
        ("body", "<text:tracked-changes><text:p>LEFT</text:p></text:tracked-changes>"),
        ("body", '<text:p>READ <text:span text:style-name="secret">LEFT</text:span></text:p>'),
        ("body", '<text:section text:display="none"><text:p>LEFT</text:p></text:section>'),
        ("body", '<text:p><text:hidden-text text:string-value="LEFT"/></text:p>'),
        ("body", "<draw:frame><svg:title>LEFT</svg:title><svg:desc>LEFT</svg:desc></draw:frame>"),
        ("body", "<table:covered-table-cell><text:p>LEFT</text:p></table:covered-table-cell>"),
        ("body", '<office:forms><form:text form:current-value="LEFT"/></office:forms>'),
        ("object", "<text:p>LEFT</text:p>"),
        ("title", "LEFT "),
    ],
    "pdf": [
        ("body", "(READ) '"),
        ("notes", "<</Subtype/Text/Contents(LEFT)>>"),
        ("notes", "<</Subtype/Highlight/Contents(LEFT)>>"),
        ("notes", "<</Subtype/FreeText/Contents(READ)>>"),
        ("notes", "<</Subtype/FreeText/F 2/Contents(LEFT)>>"),
        ("title", "LEFT "),
    ],
}  # fmt: skip


def zipped(entries):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as written:
        for name, content in entries.items():
            written.writestr(name, content)
    return file.getvalue()


def page(head="", body=""):
    return XHTML.format(head=head, body=f"<p>Start</p>{body}").encode()


def markdown(head="", body=""):
    return f"---\nlayout: post\n{head}---\nStart\n\n{body}".encode()


def epub(head="", body="", outside="", contents="", title=""):
    kinds = {"a": "application/xhtml+xml", "b": "application/xhtml+xml", "c": "application/x-dtbncx+xml"}
    items = "".join(f'<item id="{name}" href="{name}" media-type="{kind}"/>' for name, kind in kinds.items())
    return zipped(
        {
            "META-INF/container.xml": '<container><rootfile full-path="book.opf"/></container>',
            "book.opf": f'<package><title>{title}</title>{items}<itemref idref="a"/></package>',
            "a": page(head, body),
            "b": XHTML.format(head="", body=outside),
            "c": f"<ncx>{contents}</ncx>",
        }
    )


def docx(body="", comments="", header="", title=""):
    def links(*kinds):
        return "<r>" + "".join(f'<r Type="a/{kind}" Target="/{kind}"/>' for kind in kinds) + "</r>"

    return zipped(
        {
            "_rels/.rels": links("core-properties"),
            "word/_rels/document.xml.rels": links("comments", "header"),
            "word/document.xml": f"<w:document {W}><w:body>{body}</w:body></w:document>",
            "comments": f"<w:comments {W}>{comments}</w:comments>",
            "header": f"<w:hdr {W}>{header}</w:hdr>",
            "core-properties": f"<properties><title>{title}</title><creator>Ana</creator></properties>",
        }
    )


def odt(body="", object="", title=""):
    styles = """<office:automatic-styles><style:style style:name="secret" style:family="text">
    <style:text-properties text:display="none"/></style:style></office:automatic-styles>"""
    text = f"<office:body><office:text>{body}</office:text></office:body>"
    return zipped(
        {
            "content.xml": f"<office:document-content {ODF}>{styles}{text}</office:document-content>",
            "Object 1/content.xml": f"<office:document-content {ODF}>{object}</office:document-content>",
            "meta.xml": f"<meta><title>{title}</title><creator>Ana</creator></meta>",
        }
    )


def pdf(body="", notes="", title=""):
    stream = f"BT /F 9 Tf 12 TL 9 780 Td (Start) Tj {body} ET"
    font = "/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>"
    objects = [
        f"<</Type/Catalog/Pages 2 0 R/Outlines<</First<</Title({title})>>>>>>",
        "<</Type/Pages/Kids[3 0 R]/Count 1>>",
        f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents 4 0 R{font}/Annots[{notes}]>>",
        f"<</Length {len(stream)}>>\nstream\n{stream}\nendstream",
    ]
    listed = "".join(f"{number} 0 obj\n{each}\nendobj\n" for number, each in enumerate(objects, 1))
    return f"%PDF-1.4\n{listed}trailer\n<</Root 1 0 R>>\n%%EOF".encode()


WRITERS = {"html": page, "xhtml": page, "md": markdown, "epub": epub, "docx": docx, "odt": odt, "pdf": pdf}


@pytest.mark.parametrize("extension", PLACES)
@given(data=st.data())
def test_every_word_is_read_or_counted_as_left_out(assert_accounted_for, extension, data):
    nonsense = ("zq" + "".join(letters) for letters in product("bdfgklmn", "aeiou", "prst"))
    parts, words = {}, {"READ": [], "LEFT": []}
    for part, markup in data.draw(st.lists(st.sampled_from(PLACES[extension]), max_size=12)):
        for sign, used in words.items():
            while sign in markup:
                used.append(next(nonsense))
                markup = markup.replace(sign, used[-1], 1)
        parts[part] = parts.get(part, "") + markup
    source = parse(WRITERS[extension](**parts), f"a.{extension}")
    assert_accounted_for(source, words["READ"] + words["LEFT"])
    assert [word for word in words["READ"] + words["LEFT"] if word in source.prose] == words["READ"]
    assert sum(each.words for each in source.left_out) == len(words["LEFT"])
    assert len(source.messages) == bool(words["LEFT"])


def test_a_title_that_repeats_words_which_were_read_is_not_lost():
    body = '<h1>Getting started!</h1><img alt="logo.png"/><p title="Acme">By ACME.</p><!-- end of header -->'
    assert parse(page("<title>Getting Started | Acme</title>", body), "a.html").messages == []
    assert parse(page("<title>Acme started | Acme</title>", body), "a.html").messages == [
        "left out titles and alt text (2 words): copy such text into the body to have it tracked"
    ]


@pytest.mark.parametrize("line_end", [b"\n", b"\r\n", b"\r"])
def test_a_title_in_front_matter_is_counted_whatever_the_line_ends(line_end):
    [omission] = parse(markdown("title: Two words\n").replace(b"\n", line_end), "a.md").left_out
    assert omission.words == 2


def test_settings_code_and_directives_in_markdown_are_not_lost_text():
    body = "<!-- more -->\n\n<!-- prettier-ignore -->\n\n`code` $x$ {{ page.title }} [link](a/b)"
    assert parse(markdown("title: Start\ntags: [a, b]\n", body), "a.md").messages == []
