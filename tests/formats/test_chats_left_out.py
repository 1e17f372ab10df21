"""Chats and subtitles: each word of a file is read once, or is counted as left out."""

import json
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from langseam.formats.reading import parse


class Words:
    """Fills a template with distinct nonsense words: `{r}` must be read, and `{o}` may be left out."""

    def __init__(self):
        self._fresh = ("zq" + "".join(letters) for letters in product("bcdfgklmnp", repeat=3))
        self.every, self.read = [], []

    def __getitem__(self, kind):
        self.every.append(word := next(self._fresh))
        if kind == "r":
            self.read.append(word)
        return word

    def fill(self, template):
        first, *pieces = template.replace("{r}", "\0r").replace("{o}", "\0o").split("\0")
        return first + "".join(self[piece[0]] + piece[1:] for piece in pieces)


@pytest.fixture(scope="session")
def accounts_for(assert_accounted_for):
    def accounts_for(template, name, kind):
        words = Words()
        source = parse(words.fill(template).encode(), name, format=kind)
        assert_accounted_for(source, words.every)
        assert [word for word in words.read if word not in source.text] == []
        assert "{o}" in template or not source.messages

    return accounts_for


def some_of(*templates):
    return st.lists(st.sampled_from(templates), min_size=1, max_size=12)


TYPED = (
    "Ana: {r} {r}\n{r}: {r}\n\n{r}",
    'Luis "Lucho" Pérez: {r} "{r}: {r}"',
    "Luis - Trabajo: <{r} {r}>",
    "Ana: {r} <{r} {r}>",
    "Ana: {r} {r}.pdf ({r} {r})",
    "Ana: {r}\n3 May at 10:30 - {r}",
    "Ana: POLL:\n{r}\nOPTION: {r} (1 vote)\nOPTION: {r} {r} (0 votes)",
    "Ana: {r} <This message was edited>",
    'Ana changed the subject to "Plans: dinner"',
    "Ana left\n{o}",
)
PREAMBLES = st.sampled_from(["", "{r} {r}\n\n"])


@given(PREAMBLES, some_of(*TYPED, "Ana: <Media omitted>\n{r}", "Ana: a.jpg (file attached)\n{r}"))
def test_whatsapp_from_android(accounts_for, preamble, bodies):
    lines = [f"01/02/2024, 10:00 - {body}\n" for body in ["Ana: {r}", *bodies]]
    accounts_for(preamble + "".join(lines), "a.txt", "whatsapp")


@given(
    st.sampled_from("\u200e\u200f"),
    some_of(
        *TYPED, "Ana: ^{o} {o}", "Ana: ^{r}?", "^Ana: {r}\n{r} ^image omitted", "^Ana: ^GIF omitted\n{r}"
    ),
)
def test_whatsapp_from_an_iphone(accounts_for, mark, bodies):
    lines = [
        "^" * body.startswith("^") + f"[01/02/2024, 10:00:00] {body.removeprefix('^')}\n"
        for body in ["Club: ^Messages are encrypted.", "Ana: {r}", *bodies]
    ]
    accounts_for("".join(lines).replace("^", mark), "a.txt", "whatsapp")


@given(
    some_of(
        {"text": "{r}"},
        {"text": ["{r} ", {"type": "bold", "text": "{r}"}], "photo": "a.jpg"},
        {"text": "", "poll": {"question": "{r}", "answers": [{"text": "{r}"}, {"text": ["{r}"]}]}},
        {"text": "", "todo_list": {"title": "{r}", "answers": [{"text": "{r}"}]}},
        {"text": "{r}", "inline_bot_buttons": [[{"type": "url", "text": "{o}"}]]},
        {"rich_message": {"blocks": [{"text": {"type": "plain", "text": "{o}"}}]}},
        {"type": "service", "action": "pin_message", "text": ""},
        {"type": "service", "text": "{o}"},
    ),
    st.booleans(),
)
def test_telegram_as_json(accounts_for, messages, whole_account):
    export = {"messages": [{"type": "message", "from": "Ana", **each} for each in messages]}
    if whole_account:
        export = {"about": "Telegram", "stories": [{"caption": "{o}"}], "chats": {"list": [export]}}
    accounts_for(json.dumps(export), "result.json", "telegram")


@given(
    some_of(
        '<div class="text">{r}<br><strong>{r}</strong> {r}</div>',
        '<div class="media_wrap"><div class="media"><div class="title">Photo</div></div></div>'
        '<div class="text">{r}</div>',
        '<div class="forwarded body"><div class="from_name">Eva</div><div class="text">{r}</div></div>',
        '<div class="media_poll"><div class="question bold">{r}</div><div class="details">Poll</div>'
        '<div class="answer">- {r} <span class="details">2 votes</span></div></div>',
        '<table class="bot_buttons_table"><tr><td><div class="bot_button">{o}</div></td></tr></table>',
    )
)
def test_telegram_as_a_page(accounts_for, bodies):
    opening = '<div class="message default clearfix"><div class="body"><div class="from_name">Ana</div>'
    accounts_for("".join(f"{opening}{body}</div></div>" for body in bodies), "messages.html", "telegram")


@given(
    PREAMBLES,
    some_of("Ana: {r} {r}", "Luis: {r}: {r}", "{r} {r}", "", "{o}: {r}", "Note: {r}", "Eva {o}: {r}"),
)
def test_dialogue(accounts_for, preamble, lines):
    accounts_for(preamble + "\n".join(["Ana: {r}", "Luis: {r}"] * 2 + lines), "a.txt", "dialogue")


@given(PREAMBLES, some_of("Ana  0:09\n{r}", "{r}: {r}", "", "{r} {r} 10:30", "\n0:12\n{r}"))
def test_a_meetings_transcript(accounts_for, preamble, lines):
    turns = ["Ana  0:01\n{r}", "Luis  0:02\n{r}"] * 4
    accounts_for(preamble + "\n".join([*sorted(turns), *lines]), "a.txt", "dialogue")


@given(
    st.sampled_from(["", "{o} {o}\n\n"]), some_of("{r}", "<i>{r}</i>\n- {r}", "{r}\n\n{r}", "<{r}> {r}: {r}")
)
def test_srt(accounts_for, preamble, payloads):
    cues = [f"{n}\n00:00:{n:02},000 --> 00:00:{n:02},900\n{each}\n\n" for n, each in enumerate(payloads)]
    accounts_for(preamble + "".join(cues), "a.srt", "subtitles")


@given(
    st.sampled_from(["", "\nKind: captions", "\n{o} {o}"]),
    some_of(
        "<v Ana>{r}</v>\n<v Luis>{r}",
        "{r}\n\n{o} {o}",
        "{r}\n\nNOTE {o}\n{o}",
        "{r}\n\nNOTE Confidence: 0.93",
        "{r}\n\nSTYLE\n::cue { color: red }",
        "<ruby>{r}<rt>{o}</rt></ruby>",
        "<{o} {o}> {r}",
    ),
)
def test_webvtt(accounts_for, header, payloads):
    cues = [f"\n\ncue-{n}\n00:{n:02}.000 --> 00:{n:02}.900\n{each}" for n, each in enumerate(payloads)]
    accounts_for(f"WEBVTT{header}" + "".join(cues), "a.vtt", "subtitles")


@pytest.mark.parametrize("label", ["José:\xa0", "José\xa0: ", "José\u202f:\xa0", "Jose\u0301: "])
def test_a_speaker_is_the_same_however_a_word_processor_spaces_or_encodes_the_label(label):
    turns = [label, "Ana: ", "José: ", "Ana: "]
    source = parse("".join(f"{each}we went home early\n" for each in turns).encode(), "a.txt")
    assert (source.text, source.messages) == ("we went home early\n" * 4, [])
    assert source.parts.fields["speaker"] == ["José", "Ana"] * 2


@pytest.mark.parametrize("kind", ["message", "a type of a later release"])
def test_a_telegram_export_is_read_with_its_keys_in_any_order(kind):
    pieces = ["we went ", {"type": "bold", "text": "home"}]
    message = {"type": kind, "date_unixtime": "1710234000", "from": "Ana", "text": pieces}
    source = parse(json.dumps({"messages": [message]}, sort_keys=True).encode(), "result.json")
    assert (source.text, source.place(0)) == ("we went home\n", {"speaker": "Ana"})
