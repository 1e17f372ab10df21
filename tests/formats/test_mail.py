"""E-mail messages and mailboxes, as Python's own `email` and `mailbox` write them."""

import mailbox
from email.message import EmailMessage

import pytest

from langseam.errors import FileError
from langseam.formats import read

BODY = "Вчера мы ходили к бабушке.\nFrom there we went home."


def message(body=BODY, sender="Ana Ruiz <Ana@example.org>", **options):
    mail = EmailMessage()
    mail["From"], mail["Subject"], mail["Date"] = sender, "Привет всем", "Tue, 5 Mar 2024 09:30:00 +0100"
    mail.set_content(body, **options)
    return mail


@pytest.mark.parametrize("charset", ["utf-8", "koi8-r", "utf-7", "iso-2022-jp"])
@pytest.mark.parametrize("transfer", ["base64", "quoted-printable", "8bit"])
def test_a_message_gives_its_subject_body_sender_and_time(read_bytes, charset, transfer):
    source = read_bytes("a.eml", message(charset=charset, cte=transfer).as_bytes())
    assert source.text == f"Привет всем\n{BODY}\n" and not source.messages
    assert source.place(0) == {"time": "2024-03-05 09:30:00+01:00", "speaker": "ana@example.org"}


@pytest.mark.parametrize("name", ["a.mbox", "Inbox"])
def test_each_message_of_a_mailbox_is_a_record(tmp_path, name):
    box = mailbox.mbox(tmp_path / name)
    box.add(message())
    box.add(message("Bien reçu.", "luc@example.org"))
    box.close()
    source = read(tmp_path / name)
    assert source.text == f"Привет всем\n{BODY}\nПривет всем\nBien reçu.\n"
    assert source.boundaries.records.tolist() == source.parts.starts.tolist()
    assert source.parts.fields["speaker"] == ["ana@example.org", "luc@example.org"]


@pytest.mark.parametrize(
    ("plain", "text"),
    [("We all went home early", "We all went home early"), ("See HTML", "We all went\nhome very early")],
)
def test_one_alternative_is_read_and_attachments_are_named(read_bytes, plain, text):
    mail = message(plain)
    mail.add_alternative("<style>p {}</style><p>We all <b>went</b></p>home very early", subtype="html")
    mail.add_attachment(b"%PDF-", "application", "pdf", filename="menú.pdf")
    mail.add_attachment(message("Forwarded words"))
    source = read_bytes("a.eml", mail.as_bytes())
    assert source.text == f"Привет всем\n{text}\nПривет всем\nForwarded words\n"
    assert '"menú.pdf"' in source.notes[0]


def test_text_that_declares_no_charset_or_a_wrong_one(read_bytes):
    assert read_bytes("a.eml", "Subject: Café\r\n\r\nDéjà vu\r\n").text == "Café\nDéjà vu\n"
    content = b"Content-Type: text/plain; charset=utf-8\n\nD\xe9j\xe0 vu"
    assert "not valid in their encoding" in read_bytes("a.eml", content).notes[0]
    assert read_bytes("a.eml", content, encoding="latin-1").text == "Déjà vu\n"


def test_a_space_after_the_transfer_encoding_changes_nothing(read_bytes):
    content = message(cte="base64").as_bytes().replace(b"base64", b"base64 ")
    assert BODY in read_bytes("a.eml", content).text


def test_old_line_ends_and_a_stray_nul_change_nothing(read_bytes):
    assert read_bytes("a.mbox", "From a\rTo: b\r\rOne\0\r\rFrom b\rTo: a\r\rTwo\r").text == "One\nTwo\n"


def test_flowed_lines_are_joined(read_bytes):
    content = "Content-Type: text/plain; format=flowed; delsp=yes\n\nto \ngether  \nagain"
    assert read_bytes("a.eml", content).text == "together again\n"


def test_text_with_no_header_is_refused(read_bytes):
    with pytest.raises(FileError, match="no e-mail header"):
        read_bytes("a.eml", "Ana: see you at nine\n")
