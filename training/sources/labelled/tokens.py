"""Converts corpora that label each token. The set's `labels` say what the corpus's own labels mean."""

import ast
import io
import json
import zipfile
from itertools import groupby

import regex

from langseam.formats.corpora.transcripts import talkbank

from .documents import KINDS, Converted, Entry, Piece, as_lines, label_of


def _blocks(content: bytes) -> list[str]:
    return regex.split(r"\n\n+", content.decode().replace("\r", "").strip("\n"))


def _placed(tokens: list[Piece], entry: Entry, text: str = "") -> list[Piece]:
    """Returns `tokens` with what stands between them in `text`, by default a space, less any `no_space`."""
    pieces, text = [], text or " ".join(form for form, _ in tokens)
    text = regex.sub(entry["no_space"], "", text) if "no_space" in entry else text
    for form, label in tokens:
        gap, found, rest = text.partition(form)
        if found:
            pieces += [(gap, ""), (form, label)]
            text = rest
    return [*pieces, (text, "")]


def _common_label(labels: list[str]) -> str:
    """Returns the label of a token whose words have `labels`: any kind among them, or the one they share."""
    return next((kind for kind in KINDS if kind in labels), labels[0] if len({*labels}) == 1 else "")


def with_entities(treebank: bytes, entities: bytes) -> bytes:
    """Returns `treebank` with one more column: each word's tag in Universal NER's file for it."""

    def spelling(sentence: str) -> str:  # the two files differ in their order or their ids
        return "".join(regex.findall(r"(?m)^\d+\t([^\t]*)", sentence))

    lines, tagged = [], {spelling(sentence): sentence for sentence in _blocks(entities)}
    for sentence in _blocks(treebank):
        tags = dict(regex.findall(r"(?m)^(\d+)\t[^\t]*(\t\S+)", tagged.get(spelling(sentence), "")))
        lines += [*(line + tags.get(line.partition("\t")[0], "") for line in sentence.split("\n")), ""]
    return "\n".join(lines).encode()


def treebank(name: str, content: bytes, entry: Entry) -> Converted:
    """Converts CoNLL-U. Sentences whose ids share a `group` are joined."""
    sentences = []
    for block in _blocks(content):
        if "skip" in entry and regex.search(entry["skip"], block):
            continue
        tokens, covered = [], 0
        for row in regex.finditer(r"(?m)^(\d+)(?:-(\d+))?\t([^\t]+)\t.*", block):
            if int(row[1]) > covered:
                tokens.append((row[3], []))
            if row[2]:  # a token of several words, which follow
                covered = int(row[2])
            else:
                tokens[-1][1].append(label_of(row[0], entry))
        comments = dict(regex.findall(r"(?m)^# (\w+) = (.*)", block))
        labelled = [(form, _common_label(labels)) for form, labels in tokens]
        group = regex.match(entry.get("group", ".*"), comments["sent_id"])[0]
        sentences.append((group, _placed(labelled, entry, comments["text"])))
    for group, members in groupby(sentences, lambda sentence: sentence[0]):
        yield name + group, as_lines(pieces for _, pieces in members)


def token_lines(name: str, content: bytes, entry: Entry) -> Converted:
    """Converts a token and its label a line, with blank lines between the documents."""
    for number, block in enumerate(_blocks(content), 1):
        tokens = [(line.split("\t")[0], label_of(line, entry)) for line in block.split("\n")]
        yield str(number), _placed(tokens, entry)


def token_table(name: str, content: bytes, entry: Entry) -> Converted:
    """Converts rows of a document's number, a token and its label, under a header."""
    rows = [line.split("\t") for line in content.decode().splitlines()[1:]]
    for number, members in groupby(rows, lambda row: row[0]):
        yield number, _placed([(row[1], label_of("\t".join(row[1:]), entry)) for row in members], entry)


def token_stream(name: str, content: bytes, entry: Entry) -> Converted:
    """Converts a zipped list of tokens, cut at the first end of a sentence after every 2,000 of them."""
    tokens, number = [], 1
    for line in zipfile.ZipFile(io.BytesIO(content)).read(entry["member"]).decode().splitlines():
        form = line.split("\t")[1].replace("*", "")  # a star would give away that the word is French
        tokens.append((form, label_of(line, entry)))
        if len(tokens) >= 2_000 and form.endswith((".", "?", "!")):
            yield str(number), _placed(tokens, entry)
            tokens, number = [], number + 1
    yield str(number), _placed(tokens, entry)


def tagged_messages(name: str, content: bytes, entry: Entry) -> Converted:
    """Converts hinglishNorm's JSON, without the messages that have more or fewer tags than words."""
    for message in json.loads(content):
        words, tags = message["inputText"].split(), ast.literal_eval(message["tags"])
        if len(words) == len(tags):
            tokens = [
                (word, label_of(f"{word}\t{tag}", entry)) for word, tag in zip(words, tags, strict=True)
            ]
            yield str(message["id"]), _placed(tokens, entry)


def transcript(name: str, content: bytes, entry: Entry) -> Converted:
    """Converts a CHAT transcript, as langseam reads it."""
    source, pieces, done = talkbank.read(content, None), [], 0
    length = len(source.text.rstrip())
    for start, end, language in [*source.declared.marks, (length, length, "")]:
        pieces.append((source.text[done:start], label_of(source.declared.background or "", entry)))
        pieces.append((source.text[start:end], label_of(language, entry)))
        done = end
    yield name, pieces
