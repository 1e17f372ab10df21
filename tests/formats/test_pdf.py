"""Reading PDFs: right-to-left lines, vertical text, pages and forms."""

import pypdfium2
import pytest
from PySide6.QtGui import QPdfWriter, QTextDocument

from langseam.errors import FileError
from langseam.formats import read

ENGLISH = "The meeting starts at nine and everyone should bring a copy of the report."
ARABIC = "يبدأ الاجتماع في الساعة التاسعة وعلى الجميع إحضار نسخة من التقرير."
LINES = [
    ("ltr", "The meeting starts at nine (sharp)."),
    ("rtl", ARABIC),
    ("rtl", "لا تتأخروا (صباحا) عام 2024 مع Google Docs الساعة 12:30 اليوم."),
    ("ltr", "He said يبدأ الاجتماع في الساعة and then left."),
    ("ltr", "It starts at nine. يبدأ الاجتماع في الساعة التاسعة."),
    ("rtl", "הפגישה מתחילה בשעה תשע, וכולם מוזמנים."),
    ("rtl", "مَرْحَبًا بِكُمْ"),
]
# A font with Arabic is named, since a fallback font may not say which letters its glyphs are.
MARKUP = "<meta charset=utf-8><body style='font-family: DejaVu Sans'>" + "".join(
    f"<p dir={direction}>{line}</p>" for direction, line in LINES
)


@pytest.fixture(scope="module")
def from_writer(libreoffice, tmp_path_factory):
    folder = tmp_path_factory.mktemp("pages")
    (folder / "lines.html").write_text(MARKUP, encoding="utf-8")
    (folder / "naskh.html").write_text(MARKUP.replace("DejaVu Sans", "Noto Naskh Arabic"), encoding="utf-8")
    (folder / "Two Pages.html").write_text(
        f"<meta charset=utf-8><p>{ENGLISH}</p><p dir=rtl style='page-break-before: always'>{ARABIC}</p>",
        encoding="utf-8",
    )
    return libreoffice("pdf", *folder.iterdir(), options=["--infilter=HTML (StarWriter)"])


def test_lines_from_libreoffice_are_in_logical_order(from_writer):
    assert read(from_writer / "lines.pdf").text.split("\n") == [line for _, line in LINES]


def test_overlapping_glyphs_keep_their_order(from_writer):
    assert ARABIC in read(from_writer / "naskh.pdf").text


def test_lines_from_qt_are_in_logical_order(qapp, tmp_path):
    document = QTextDocument()
    document.setHtml(MARKUP)
    document.print_(QPdfWriter(str(tmp_path / "a.pdf")))
    assert read(tmp_path / "a.pdf").text.split("\n")[: len(LINES)] == [line for _, line in LINES]


def test_a_switch_has_its_page(from_writer, languages_of):
    source = read(from_writer / "Two Pages.pdf")
    assert (source.text, languages_of(source)) == (f"{ENGLISH}\n{ARABIC}", ["en", "ar"])
    assert [source.place(len(ENGLISH) + step)["page"] for step in (0, 1)] == [1, 2]


def test_pages_without_text_are_counted_and_mentioned(from_writer, tmp_path):
    document = pypdfium2.PdfDocument(from_writer / "Two Pages.pdf")
    document.new_page(200, 200, index=1)
    document.save(tmp_path / "a.pdf")
    source = read(tmp_path / "a.pdf")
    assert (source.parts.fields["page"], source.notes) == ([1, 3], ("1 of its 3 pages had no text layer",))


def test_a_scan_is_called_a_scan(tmp_path):
    document = pypdfium2.PdfDocument.new()
    document.new_page(200, 200)
    document.save(tmp_path / "a.pdf")
    with pytest.raises(FileError, match=r"a\.pdf: it has no text layer"):
        read(tmp_path / "a.pdf")


def test_a_password_is_named_as_the_cause(libreoffice, tmp_path):
    (tmp_path / "a.txt").write_text(ENGLISH)
    options = (
        '{"EncryptFile": {"type": "boolean", "value": "true"},'
        ' "DocumentOpenPassword": {"type": "string", "value": "open"}}'
    )
    with pytest.raises(FileError, match=r"a\.pdf: it is password-protected"):
        read(libreoffice(f"pdf:writer_pdf_Export:{options}", tmp_path / "a.txt") / "a.pdf")


def minimal_pdf(content, annotations=()):
    """Returns a one-page PDF, whose missing table of objects PDFium rebuilds. The font /V is vertical."""
    fonts = (
        "/H<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>/V<</Type/Font/Subtype/Type0/BaseFont/HeiseiMin-W3"
        "/Encoding/UniJIS-UCS2-V/DescendantFonts[<</Type/Font/Subtype/CIDFontType0/BaseFont/HeiseiMin-W3"
        "/CIDSystemInfo<</Registry(Adobe)/Ordering(Japan1)/Supplement 2>>>>]>>"
    )
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        "<</Type/Pages/Kids[3 0 R]/Count 1>>",
        f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents 4 0 R/Resources<</Font<<{fonts}>>>>>>",
        f"<</Length {len(content)}>>stream\n{content}\nendstream",
    ]
    if annotations:
        numbers = " ".join(f"{number} 0 R" for number in range(5, 5 + len(annotations)))
        objects[0] = objects[0][:-2] + f"/AcroForm<</Fields[{numbers}]>>>>"
        objects[2] = objects[2][:-2] + f"/Annots[{numbers}]>>"
    body = "".join(
        f"{number} 0 obj\n{each}\nendobj\n" for number, each in enumerate([*objects, *annotations], 1)
    )
    return f"%PDF-1.4\n{body}trailer<</Root 1 0 R>>".encode()


def vertical_text(x, y, text):
    return f"BT /V 14 Tf {x} {y} Td <{text.encode('utf-16-be').hex()}> Tj ET\n"


@pytest.mark.parametrize("glyph_by_glyph", [False, True])
def test_columns_are_read_from_the_right_and_tiers_from_the_top(read_bytes, glyph_by_glyph):
    columns = [(500, 700, "朝ごはんを食べて"), (476, 700, "学校へ行きました"), (452, 700, "おわり")]
    columns += [(500, 400, "下の段です"), (476, 400, "つづきます")]
    if glyph_by_glyph:
        pieces = [(x, y - 14 * step, each) for x, y, text in columns for step, each in enumerate(text)]
    content = "".join(vertical_text(*piece) for piece in (pieces if glyph_by_glyph else columns))
    source = read_bytes("a.pdf", minimal_pdf(content + "BT /H 10 Tf 300 50 Td (Page one) Tj ET"))
    assert source.text.split("\n") == [text for *_, text in columns] + ["Page one"]


@pytest.mark.parametrize("label", ["Your answers", ""])
def test_what_was_typed_into_a_form_is_read(read_bytes, label):
    fields = [
        "/Widget/FT/Tx/T(b)/V(Merci beaucoup)/Rect[50 500 300 520]",
        "/Widget/FT/Ch/Ff 131072/T(a)/Opt[[(1)(Deutschland)]]/V(1)/Rect[50 600 300 620]",
        "/Widget/FT/Btn/T(c)/V/Yes/Rect[50 400 60 410]",
        "/Widget/FT/Tx/T(d)/V(hidden)/F 2/Rect[50 300 300 320]",
        "/Widget/FT/Tx/Ff 8192/T(e)/V(password)/Rect[50 200 300 220]",
        "/FreeText/Contents(Typed on the page)/Rect[50 100 300 120]",
    ]
    form = minimal_pdf(f"BT /H 10 Tf 50 700 Td ({label}) Tj ET", [f"<</Subtype{each}>>" for each in fields])
    assert (
        read_bytes("a.pdf", form).text == f"{label}\nDeutschland\nMerci beaucoup\nTyped on the page".strip()
    )
