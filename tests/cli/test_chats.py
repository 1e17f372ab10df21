"""WhatsApp, Telegram and dialogues: telling them from plain text, reading messages, and marking."""

import csv
import json
import zipfile
from pathlib import Path

import pytest

from langseam.formats import read
from langseam.formats.reading import parse

SAID = [
    ("Ana María", "Are you coming to dinner on Saturday?\nNote: it starts at 7:30\nMay 5 at 10:30 - dentist"),
    ("+34 600 11 22 33", "@ana claro que sí, pero voy a llegar un poco tarde"),
    ("Ana María", "That is fine with me <3, see example.com (the new one)"),
]
TIMESTAMPS = [
    "12/31/23, 9:05 PM - ",
    "31/12/2023, 21:05 - ",
    "31.12.23, 21:05 - ",
    "31/12/23 9:05\u202fp.\xa0m. - ",
    "31-12-2023 21:05 - ",
    "2023-12-31, 9:05 p.m. - ",
    "31/12/2023 à 21:05 - ",
    "31.12.2023 klo 21.05 - ",
    "31/12/23 21.05 - ",
    "2023. 12. 31. 오후 9:05 - ",
    "2023/12/31 下午9:05 - ",
    "31/12/23, 9:05 in the evening - ",
    "\u200f٣١\u200f/١٢\u200f/٢٠٢٣، ٩:٠٥ م - ",
    "Dec 31, 2023, 9:05 PM - ",
    "[31/12/2023, 21:05:59] ",
    "[12/31/23, 9:05:59\u202fPM] ",
    "[31.12.23 21:05:59] ",
    "[21:05, 31/12/2023] ",
    "31/12/2023, 21:05:59: ",
    "31/12/2023,\xa021:05\xa0-\xa0",
    "[12/31/R5, 21:05:59] ",
]


def turns(source):
    return [*zip(source.parts.fields["speaker"], map(str.rstrip, pieces(source)), strict=True)]


def pieces(source):
    starts = source.parts.starts.tolist()
    return [source.text[start:end] for start, end in zip(starts, [*starts[1:], None], strict=True)]


def whatsapp(timestamp):
    if timestamp.startswith("["):
        aside = [
            f"{timestamp}Family: \u200eMessages are encrypted.",
            f"\u200e{timestamp}Ana María: \u200eBild weggelassen",
        ]
    else:
        aside = [
            f"{timestamp}Messages are encrypted.",
            f'{timestamp}Ana changed the subject to "Plans: dinner"',
        ]
        aside += [
            f"{timestamp}Ana María: {each}" for each in ("<Médias omis>", "IMG-1.jpg (file attached)", "null")
        ]
    lines = [f"{timestamp}{name}: {text}" for name, text in SAID]
    return (
        "\n".join([*aside, *lines[:2], f"{timestamp}Luis: This message was deleted", lines[2]])
        + " <This message was edited>\n"
    )


@pytest.mark.parametrize("timestamp", TIMESTAMPS)
def test_whatsapp_in_each_style_of_date(run, timestamp):
    Path("chat.txt").write_text(whatsapp(timestamp), encoding="utf-8-sig", newline="\r\n")
    assert turns(read("chat.txt")) == SAID


def test_a_chat_is_marked_as_a_table(run, rows):
    with zipfile.ZipFile("WhatsApp Chat.zip", "w") as archive:
        archive.writestr("_chat.txt", whatsapp(TIMESTAMPS[14]))
    run("mark", "WhatsApp Chat.zip", "-o", "a.csv")
    with Path("a.csv").open(encoding="utf-8-sig", newline="") as file:
        table = list(csv.DictReader(file))
    assert [(row["speaker"], row["langseam_language"], row["langseam_switches"]) for row in table] == [
        ("Ana María", "en", "0"),
        ("'+34 600 11 22 33", "es", "0"),
        ("Ana María", "en", "0"),
    ]
    assert (table[1]["time"], table[1]["text"]) == ("31/12/2023, 21:05:59", "'" + SAID[1][1])
    assert [json.loads(row["langseam_spans"])[-1]["end"] for row in table] == [
        len(row["text"]) for row in table
    ]
    assert "end its name with .csv" in run("mark", "WhatsApp Chat.zip", "-o", "a.txt", status=1).stderr


def test_telegram_as_json_and_as_a_page(run):
    messages = [{"id": 1, "type": "service", "actor": "Ana", "text": ""}]
    for name, text in SAID:
        pieces = [text[:3], {"type": "bold", "text": text[3:]}]
        messages.append({"type": "message", "date": "2023-12-31T21:05:00", "from": name, "text": pieces})
    Path("result.json").write_text(
        json.dumps({"name": "Family", "type": "private_group", "messages": messages})
    )
    assert turns(read("result.json")) == SAID
    assert "not replaced" in run("track", "result.json", "-o", "result.json", status=1).stderr

    page = '<div class="message service" id="message-1"><div class="body details">31 December</div></div>'
    for name, text in SAID:
        markup = text.replace("<", "&lt;").replace("\n", "<br>")
        page += (
            '<div class="message default clearfix" id="message2"><div class="body">'
            '<div class="pull_right date details" title="31.12.2023 21:05:00">21:05</div>'
            f'<div class="from_name">\n{name}\n</div><div class="text">\n{markup}\n</div></div></div>'
        )
    Path("messages.html").write_text(page, encoding="utf-8")
    assert turns(read("messages.html")) == SAID
    assert read("messages.html").place(0)["time"] == "31.12.2023 21:05:00"


@pytest.mark.parametrize("opening", ["", "[00:01:02] "])
def test_lines_of_speaker_and_text(run, rows, opening):
    said = [
        ("Ana", "Are you coming to dinner on Saturday?"),
        ("Dr. Ruiz", "Claro que sí, pero llegaré tarde."),
    ] * 2
    Path("a.txt").write_text("".join(f"{opening}{name}: {text}\n" for name, text in said), encoding="utf-8")
    Path("b.txt").write_text(" ".join(text for _, text in said[:2]), encoding="utf-8")
    assert turns(read("a.txt")) == said
    assert [(row["speaker"], row["kind"]) for row in rows("track", "a.txt", "b.txt")][-2:] == [
        ("Dr. Ruiz", "between-turns"),
        ("", "between-sentences"),
    ]
    assert read("a.txt", format="text").text.startswith(opening + "Ana: ")


@pytest.mark.parametrize(
    "content",
    [
        "From: Ana\nTo: Luis\nSubject: dinner on Saturday night\n\nAre you coming?\n",
        "Title: The first of the books\nAuthor: A B Smith\n" * 3,
        "Ana: are you coming tonight?\nLuis: yes I am coming\nAna: that is good\n"
        + "She put the phone down.\n" * 9,
        "2024-01-01 10:00:00 - INFO: the server has started\n2024-01-01 10:00:01 - ERROR: the disk is full\n"
        * 2,
        "[2024-01-01 10:00:00] production.ERROR: the disk is full\n" * 4,
        "12/31/23, 9:05 PM - we left the house\n12/31/23, 9:45 PM - we came to the station\n",
        "Monday: we left the house early\nTuesday: it rained all day long\nFriday: we came back home\n",
        "Note: this is the first thing\nWarning: this is the second\n" * 3,
    ],
)
def test_what_only_looks_a_little_like_a_chat_stays_plain_text(run, content):
    Path("a.txt").write_text(content, newline="")
    assert (read("a.txt").kind, read("a.txt").text) == ("text", content)


def test_a_colon_inside_a_turn_makes_no_speaker(run):
    said = [("Ana", "What did you tell her then?"), ("Luis", "She asked twice.\nSo I said: not today")]
    said += [("Ana", "And what did she do?"), ("Mr Diaz", "She left the room."), ("Luis", "That is true.")]
    Path("a.txt").write_text("".join(f"{name}: {text}\n" for name, text in said))
    assert turns(read("a.txt", format="dialogue")) == said


def test_a_link_adds_nothing_to_a_languages_share(run):
    link = "https://example.org/" + "a" * 40
    Path("a.txt").write_text(f"Ana: {SAID[1][1]}, look at this one {link}\n", encoding="utf-8")
    run("mark", "a.txt", "--as", "dialogue", "-o", "a.csv")
    assert ',"es","{' in Path("a.csv").read_text("utf-8")


BATTERY = "pero se me acabó la batería del teléfono"
CALL = "I was going to call you last night"
POLL = "Dónde comemos hoy\nEn casa\nFuera"


@pytest.mark.parametrize(
    ("name", "speakers", "some_texts"),
    [
        ("chat-nickname.txt", ["Ana", 'Luis "Lucho" Pérez', "Ana", "Eva"], {1: "I will be there at nine"}),
        (
            "wa_link.txt",
            ["Ana", "Bob"] * 2,
            {
                1: "te mando el documento que me pediste, se llama informe.pdf (la versión nueva)",
                2: "<no sé qué decirte amiga>",
            },
        ),
        ("wa_dash.txt", ["Ana", "Luis - Trabajo"] * 3, {}),
        ("chat-many-joins.txt", ["Ana", "Luis", "Ana"], {0: "hola a todos cómo están"}),
        ("chat-ios-arabic.txt", ["Sara", "Omar", "Omar"], {1: "I am fine thank you"}),
        ("chat-ios-arabic-notes.txt", ["Sara", "Omar", "Omar"], {2: "that is a nice picture"}),
        ("chat-android-poll.txt", ["Ana", "Luis", 'Luis "Lucho" Pérez', "Ana"], {1: POLL}),
        ("chat-ios-video.txt", ["Ana", "Luis", "Luis"], {2: POLL}),
        ("otter.txt", ["Speaker 1", "Speaker 2"] * 2, {0: CALL, 1: BATTERY}),
    ],
)
def test_every_message_is_read_and_none_of_the_apps_notes(faults, name, speakers, some_texts):
    source = read(faults / name)
    assert [speaker for speaker, _ in turns(source)] == speakers
    assert {index: turns(source)[index][1] for index in some_texts} == some_texts
    assert not source.messages


def read_text(content, **options):
    return parse(content.encode(), "chat.txt", **options)


def android(*bodies):
    return "".join(f"01/02/2024, 10:00 - {body}\n" for body in ("Ana: hola", "Luis: hello", *bodies))


@pytest.mark.parametrize(
    "typed",
    [
        "<no sé qué decirte>",
        "the quote is from <insert a name>",
        "read notes.txt (the long one)",
        "estamos por aquí: https://maps.google.com/?q=1.5,2.5",
        "Scores:\nlast night\nTeam: Reds (3 points)\nTeam: Blues (1 point)",
        "\u200epasted from elsewhere",
    ],
)
def test_a_typed_message_that_resembles_a_note_is_read(typed):
    assert turns(read_text(android(f"Ana: {typed}", f"Luis: {typed}")))[2:] == [
        ("Ana", typed),
        ("Luis", typed),
    ]


@pytest.mark.parametrize("name", ["Ana :)", 'Joe 6"', "Luis «Lucho» Pérez", "Eva " * 17 + "Ruiz"])
def test_a_speakers_name_may_have_any_punctuation_or_length(name):
    assert turns(read_text(android(f"{name}: good morning")))[2] == (name, "good morning")


def test_androids_notes_in_another_language_are_learnt_from_the_export():
    files = ["Ana: IMG-20240201-WA0001.jpg (liite mukana)\nkuva", "Ana: cv.pdf (liite mukana)\ncv.pdf"]
    source = read_text(android(*files, *["Luis: <ei mediaa>"] * 3, "Ana: <en tiedä>"))
    assert source.text == "hola\nhello\nkuva\n<en tiedä>\n"
    assert source.messages == [
        "left out what seem to be WhatsApp's own notes (6 words): give --as text to read the whole file"
    ]


def test_on_an_iphone_captions_and_dictated_messages_are_read():
    timestamp = "[27/3/2022, 21:41:35] "
    lines = [
        f"\u200f{timestamp}Sara: انظر هنا \u200fلم يتم إدراج الصورة",
        *[f"{timestamp}Omar: \u200fصورة جميلة"] * 2,
    ]
    assert read_text("\n".join(lines)).text == "انظر هنا\n" + "\u200fصورة جميلة\n" * 2


def test_text_before_the_first_timestamp_is_read():
    assert turns(read_text("the end of an earlier message\n" + android()))[:2] == [
        ("", "the end of an earlier message"),
        ("Ana", "hola"),
    ]


def test_an_old_export_may_drop_the_year_from_its_later_timestamps():
    lines = ["23:58, 31 Dec 2014 - Ana: nearly", "23:59, 31 Dec 2014 - Luis: wait", "00:01, 1 Jan - Ana: now"]
    assert turns(read_text("\n".join(lines))) == [("Ana", "nearly"), ("Luis", "wait"), ("Ana", "now")]


@pytest.mark.parametrize(
    "heading",
    [
        "{name}  0:0{n}  ",
        "[{name}] 19:00:0{n}",
        "{name} (00:00:0{n}):",
        "{name} 0:0{n}",
        "00:00:0{n} {name}",
        "0:0:{n}.0 --> 0:0:{n}.900\n{name}",
    ],
)
def test_a_speaker_and_a_time_on_a_line_of_their_own(heading):
    said = [("Ana García", f"{CALL}\nso call me at 10:30"), ("Speaker 2", f"Mira: {BATTERY}")] * 2
    content = "".join(f"{heading.format(name=name, n=n)}\n{text}\n\n" for n, (name, text) in enumerate(said))
    assert turns(read_text(content)) == said


@pytest.mark.parametrize(
    "content",
    [
        "John 3:16\nThe first verse is here.\n\nLuke 2:10\nThe second.\n\nJohn 1:14\nAnd the third one.\n",
        "Monday 9:00\nWe open.\nMonday 10:00\nWe count.\nTuesday 11:00\nWe rest.\nTuesday 12:00\nAgain.\n",
        "Colour: a deep sea blue\nShape: long and very thin\nHabitat: cold northern lakes\n\n" * 4,
        "Maker: the old mill company\nSize: big\nWeight: low\nFinish: oiled\n"
        + "Feature: it folds quite flat\n" * 9,
        "Opening Song  3:15\nSecond Song  4:02\nThird Song  4:40\n",
        "09:00 Welcome\nThe chair speaks.\n10:00 Coffee\nIn the hall.\n11:00 Panel\nFour guests.\n",
        "17/06/09 20:10:40 INFO store: Block one: stored\n17/06/09 20:10:41 INFO store: Block two: stored\n",
        "2024-01-01 10:00:00 - worker: it has started\n2024-01-01 10:00:01 - worker: it has stopped\n",
        "".join(
            f"1/2/24, 9:05 - {each}\n" for each in ["Lunch: soup", "we walked", "it rained", "we slept"] * 2
        ),
    ],
)
def test_records_verses_timetables_logs_and_diaries_stay_plain_text(content):
    assert read_text(content).kind == "text"


def test_a_label_that_is_not_laid_out_like_the_speakers_is_speech():
    said = [("Ana", f"{CALL}\nRemember: buy some milk"), ("Luis", BATTERY), ("Ana", CALL), ("Luis", BATTERY)]
    assert turns(read_text("\n\n".join(f"{name}: {text}" for name, text in said))) == said
