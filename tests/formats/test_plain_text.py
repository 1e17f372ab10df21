"""Reading plain text: detecting its encoding, and refusing what is not text."""

import random
import unicodedata

import pytest

from langseam.errors import FileError
from langseam.formats import read

ENGLISH = "The meeting starts at nine and everyone should bring a copy of the report."
SECOND = {
    "fr": "La réunion commence à neuf heures et chacun doit apporter une copie du rapport.",
    "ar": "يبدأ الاجتماع في الساعة التاسعة وعلى الجميع إحضار نسخة من التقرير.",
    "ru": "Собрание начинается в девять часов, и каждый должен принести копию отчёта.",
    "ja": "会議は九時に始まりますので、報告書のコピーを持ってきてください。",
    "zh": "会议九点开始，请每个人带一份报告的复印件。",
}
LEGACY = [
    ("fr", "cp1252"),
    ("ar", "cp1256"),
    ("ru", "cp1251"),
    ("ru", "koi8-r"),
    ("ja", "shift_jis"),
    ("zh", "gb18030"),
]
UNICODE = [(tag, encoding) for tag in SECOND for encoding in ("utf-8", "utf-8-sig", "utf-16", "utf-16-be")]


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(("tag", "encoding"), LEGACY + UNICODE)
def test_every_encoding_and_line_ending_gives_the_same(read_bytes, languages_of, tag, encoding, ending):
    text = ENGLISH + ending + SECOND[tag] + ending
    source = read_bytes("My Notes.TXT", text.encode(encoding))
    assert source.text == text
    assert text.encode(encoding).decode(source.encoding).lstrip("\ufeff") == text
    assert source.editable
    assert languages_of(source) == ["en", tag]


@pytest.mark.parametrize("tag", SECOND)
def test_decomposed_text_is_kept_and_gives_the_same(read_bytes, languages_of, tag):
    text = unicodedata.normalize("NFD", f"{ENGLISH} {SECOND[tag]}")
    source = read_bytes("no extension", text)
    assert (source.text, languages_of(source)) == (text, ["en", tag])


@pytest.mark.parametrize("sentences", [20, 5000])
@pytest.mark.parametrize(("tag", "encoding"), [*LEGACY, ("ru", "utf-8")])
def test_one_foreign_sentence_in_much_english_survives(read_bytes, tag, encoding, sentences):
    text = f"{ENGLISH} " * sentences + SECOND[tag] + f" {ENGLISH}" * sentences
    assert read_bytes("a.txt", text.encode(encoding)).text == text


@pytest.mark.parametrize("text", ["", "é", "a ~{ab~} c", "1+AGE- is no UTF-7"])
def test_tiny_and_odd_texts(read_bytes, text):
    assert read_bytes("a.txt", text).text == text


@pytest.mark.parametrize(
    ("sentence", "encoding"),
    [
        ("Ieri sera è arrivato più tardi.", "cp1252"),
        ("Wczoraj poszliśmy nad rzekę, żeby łowić ryby.", "cp1250"),
        ("Včera jsme šli k řece a chytali ryby až do večera.", "cp1250"),
        ("Dün akşam nehir kıyısında balık tuttuk.", "cp1254"),
        ("เมื่อวานนี้เราไปตกปลาที่แม่น้ำ", "cp874"),
        ("Χθες πήγαμε στο ποτάμι για ψάρεμα.", "cp1253"),
        ("אתמול הלכנו לנהר לדוג דגים.", "cp1255"),
        ("어제 우리는 강에 낚시하러 갔습니다.", "cp949"),
    ],
)
def test_legacy_encodings_are_told_apart(read_bytes, sentence, encoding):
    text = f"{ENGLISH} " * 40 + sentence
    assert read_bytes("a.txt", text.encode(encoding)).text == text


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "utf-32"])
@pytest.mark.parametrize("tag", ["ru", "ar", "fr"])
def test_wide_encodings_need_no_english(read_bytes, tag, encoding):
    assert read_bytes("a.txt", SECOND[tag].encode(encoding)).text == SECOND[tag]


@pytest.mark.parametrize("sound", ["Se acabó la batería.", "Un café.", "She’s here.", SECOND["ja"]])
def test_utf8_with_a_bad_byte_is_never_read_as_a_legacy_encoding(read_bytes, sound):
    with pytest.raises(FileError, match="line 2 is not valid utf-8"):
        read_bytes("a.txt", sound.encode() + b"\rIt\x92s \x93flat\x94.")


@pytest.mark.parametrize("seed", range(20))
def test_packed_data_is_not_taken_for_utf16(read_bytes, seed):
    with pytest.raises(FileError, match="binary"):
        read_bytes("a.txt", random.Random(seed).randbytes(2000))


def test_a_log_with_colours_is_text(read_bytes):
    log = "\x1b[1;31mERROR\x1b[0m \x1b[32mok\x1b[0m\n" * 20
    assert read_bytes("a.log", log).text == log


def test_a_given_encoding_overrides_detection(read_bytes):
    assert read_bytes("a.txt", "é".encode(), encoding="cp1252").text == "Ã©"


@pytest.mark.parametrize(
    ("name", "content", "options", "cause"),
    [
        ("a.txt", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256)), {}, "a picture"),
        ("a.txt", bytes(range(1, 256)) * 4, {}, "binary"),
        ("a.txt", SECOND["ru"].encode() + b"\nit\x92s here", {}, "line 2 is not valid utf-8"),
        ("a.txt", SECOND["ru"].encode("cp1251"), {"encoding": "utf-8"}, "not valid utf-8"),
        ("a.txt", b"a", {"encoding": "klingon"}, "unknown encoding"),
        ("a.txt", b"a" * 2_000_001, {"max_bytes": 2_000_000}, "limit of 2 MB"),
        ("a.rtf", rb"{\rtf1 Hello}", {}, "save it as"),
    ],
    ids=[
        "picture",
        "binary without zeros",
        "damaged",
        "wrong encoding",
        "unknown encoding",
        "too large",
        "rtf",
    ],
)
def test_a_refusal_names_the_file_and_the_cause(read_bytes, name, content, options, cause):
    with pytest.raises(FileError, match=f"{name}: .*{cause}"):
        read_bytes(name, content, **options)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(FileError, match=r"gone\.txt: cannot read: No such file"):
        read(tmp_path / "gone.txt")


@pytest.mark.parametrize(("language", "encoding"), [("ru", "cp1251"), ("ja", "iso2022_jp"), ("ar", "utf-8")])
def test_the_encoding_is_found_from_text_that_comes_after_megabytes_of_ascii(tmp_path, language, encoding):
    text = (ENGLISH + "\n") * 70_000 + SECOND[language] * 5
    (tmp_path / "a.txt").write_bytes(text.encode(encoding))
    assert read(tmp_path / "a.txt").text == text
