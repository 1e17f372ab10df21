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
