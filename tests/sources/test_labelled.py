"""Each kind of corpus becomes a labelled set, by the rules of the shipped manifest."""

import io
import json
import zipfile

import pytest
from training.metrics import read
from training.sources import manifest

SHIPPED = manifest.load(manifest.SHIPPED, "eval")


def toml(name, entry):
    keys = {key: value for key, value in entry.items() if key != "entities"}
    keys |= {f"entities.{key}": value for key, value in entry.get("entities", {}).items()}
    return f'["{name}"]\n' + "".join(f"{key} = {json.dumps(value)}\n" for key, value in keys.items())


@pytest.fixture
def convert(gather):
    """Gathers a shipped set from these files, and returns the folder of sets."""

    def run(name, files, *options, **changes):
        entry = SHIPPED[name] | {"repository": "corpus"} | changes
        return gather(files, "--only", "eval", *options, sets=toml(name, entry)) / "eval"

    return run


def labelled(folder, name, key="spans"):
    documents = read(folder / f"{name}.jsonl.xz")
    return [[(each["text"][start:end], *rest) for start, end, *rest in each[key]] for each in documents]


def sentence(name, text, *words):
    rows = [
        "\t".join([number, form, "_", tag, *"_____", misc])
        for number, form, tag, misc in map(str.split, words)
    ]
    return "\n".join([f"# sent_id = {name}", f"# text = {text}", *rows, "", ""])


def zipped(name, text):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        archive.writestr(name, text)
    return buffer.getvalue()


def test_a_treebank_keeps_its_spacing_and_gives_names_and_mixed_words_no_language(convert):
    first = [
        "1 Ali PROPN Lang=tr",
        "2 ben PRON Lang=tr",
        "3 de ADV Lang=tr",
        "4 , PUNCT _",
        "5 ja INTJ Lang=de",
    ]
    second = ["1-2 Schuledeyim _ _", "1 Schulede NOUN CSID=MIXED|Lang=qtd", "2 yim AUX Lang=tr"]
    treebank = sentence("A-1", "Ali ben de, ja", *first) + sentence("A-2", "Schuledeyim", *second)
    out = convert("mixed/talk-tr-de", {"x-train.conllu": treebank, "x-test.conllu": "never read"})
    assert read(out / "mixed/talk-tr-de.jsonl.xz")[0]["text"] == "Ali ben de, ja\nSchuledeyim"
    assert labelled(out, "mixed/talk-tr-de") == [[("ben de", "tr"), ("ja", "de")]]
    assert labelled(out, "kinds/talk-tr-de", "kinds") == [[("Ali", "name"), ("Schuledeyim", "mixed")]]


def test_a_name_needs_both_the_treebank_and_the_entities(gather):
    treebank = sentence("s-1", "Ann met Jo", "1 Ann PROPN _", "2 met VERB _", "3 Jo PROPN _")
    entry = SHIPPED["kinds/names-en"] | {"repository": "corpus"}
    sets = toml("kinds/names-en", entry | {"entities": entry["entities"] | {"repository": "corpus"}})
    files = {"x-dev.conllu": treebank, "x-dev.iob2": "1\tAnn\tB-PER\t-\n2\tmet\tO\t-\n3\tJo\tO\t-\n"}
    out = gather(files, "--only", "eval", sets=sets) / "eval"
    assert labelled(out, "kinds/names-en", "kinds") == [[("Ann", "name")]]
    assert labelled(out, "kinds/names-en") == [[("met", "en")]]


def test_tokens_are_joined_as_prose_without_handles_or_addresses(convert):
    tokens = "@ana N|¿ N|Un SPA|post BOR|so ENG|? N|ana@mail.es SPA".replace(" ", "\t").replace("|", "\r\n")
    out = convert("mixed/posts-es-en", {"data/train.conll": tokens})
    assert read(out / "mixed/posts-es-en.jsonl.xz")[0]["text"] == "@user ¿Un post so? user@example.com"
    assert labelled(out, "mixed/posts-es-en") == [[("Un", "es"), ("so", "en")]]
    assert labelled(out, "kinds/posts-es-en", "kinds") == [[("post", "loan")]]


def test_a_word_of_tokens_in_two_languages_is_not_judged(convert):
    rows = "id token category|0 hemm Arabic|0 il- Arabic|0 concept Code-Switching|0 paper Code-Switching"
    out = convert(
        "kinds/news-mt-en", {"src/etymology_data/annotations.tsv": rows.replace(" ", "\t").replace("|", "\n")}
    )
    assert labelled(out, "kinds/news-mt-en") == [[("hemm", "mt"), ("paper", "en")]]


def test_messages_with_too_few_tags_and_repeats_are_dropped(convert):
    tags = ["['Looks Good', 'Hindi']", "['Looks Good', 'Hindi']", "['Hindi']"]
    messages = [
        {"id": n, "inputText": "office " + "hai" * (1 + n // 2), "tags": each} for n, each in enumerate(tags)
    ]
    out = convert("mixed/chat-hi-en", {"dataset/hinglishNorm_trainSet.json": json.dumps(messages)})
    assert labelled(out, "mixed/chat-hi-en") == [[("office", "en"), ("hai", "hi-Latn")]]


def test_a_list_of_tokens_is_cut_into_documents_without_its_stars(convert):
    tokens = "M\tpane.\tcos\n" * 2_000 + "M\tiè\tcos\nM\t*bon\tfra\n"
    files = {"data_test_gold/BDLC.zip": zipped("BDLC/gold_BDLC_ethno.txt", tokens)}
    out = convert("mixed/interviews-co-fr", files, ids="2")
    assert read(out / "mixed/interviews-co-fr.jsonl.xz")[0]["text"] == "iè bon"


def test_a_transcript_leaves_names_and_undetermined_words_unjudged(convert):
    chat = (
        "@Begin\n@Languages:\tspa, eng\n*ANA:\tpero Miami ok@s:eng&spa yes@s:eng .\n*ANA:\t[- eng] I know .\n"
    )
    out = convert("real/speech-en-es", {"beta/a.cha": chat, "beta/b.cha": "not chosen"}, ids="a")
    assert labelled(out, "real/speech-en-es") == [[("pero", "es"), ("yes", "en"), ("I know", "en")]]


def test_a_chapter_has_its_marked_languages_and_no_note_numbers(convert):
    page = """<html xmlns:epub="e"><body><p>
        She  said <i xml:lang="fr">eh bien</i><a epub:type="noteref">7</a>.</p></body></html>"""
    out = convert("real/novel-en-fr", {"src/epub/text/chapter-1.xhtml": page}, ids="villette/chapter-1")
    assert read(out / "real/novel-en-fr.jsonl.xz")[0]["text"] == "She said eh bien."
    assert labelled(out, "real/novel-en-fr") == [[("She said", "en"), ("eh bien", "fr")]]


def test_a_debate_has_only_its_speeches_by_their_proofing_language(convert):
    page = """<w:document xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main">
        <w:p><w:r><w:t>La presidenta</w:t></w:r></w:p>
        <w:p><w:pPr><w:pStyle w:val="D3Textnormal"/></w:pPr><w:r><w:t>Gràcies. </w:t></w:r>
        <w:r><w:rPr><w:i/></w:rPr><w:t>(Pausa.) </w:t></w:r>
        <w:r><w:rPr><w:lang w:val="es-ES"/></w:rPr><w:t>Gracias.</w:t></w:r></w:p></w:document>"""
    files = {"docx_files/PCAT-1-01012016.docx": zipped("word/document.xml", page)}
    out = convert("real/parliament-ca-es", files, ids="PCAT-1-01012016/1")
    assert labelled(out, "real/parliament-ca-es") == [[("Gràcies", "ca"), ("Gracias", "es")]]


def test_a_book_is_an_epub_without_images(convert):
    files = {
        "src/epub/text/a.xhtml": "<html/>",
        "src/epub/images/a.svg": "",
        "src/mimetype": "application/epub+zip",
    }
    with zipfile.ZipFile(convert("books/nostromo", files) / "books/nostromo.epub") as book:
        assert book.namelist() == ["mimetype", "epub/text/a.xhtml"]
        assert book.getinfo("mimetype").compress_type == zipfile.ZIP_STORED


def test_spliced_documents_take_each_span_from_its_language_and_from_even_stories(convert):
    letters = {"en": "e", "fr": "f", "de": "d", "ar": "ب"}
    files = {"DOCUMENT_IDS.tsv": "even\n" * 5 + "odd\n" * 5}
    for tag, letter in letters.items():
        name = "src.eng" if tag == "en" else f"ref.{tag}"
        files[f"NTREX-128/news-{name}.txt"] = (f"{letter * 4} " * 12 + "\n") * 5 + (
            "held out " * 9 + "\n"
        ) * 5
    out = convert(
        "spliced", files, core="en=eng fr=fr de=de ar=ar", wide="en=eng fr=fr de=de ar=ar", close=["fr de"]
    )
    for name in ("paragraphs", "phrases", "scrambled", "close"):
        spans = [span for document in labelled(out, f"spliced/{name}") for span in document]
        assert spans
        assert all({*text} - {" "} == {letters[tag]} for text, tag in spans)


@pytest.mark.parametrize("options", [[], ["--test-parts"]])
def test_a_test_file_is_read_only_on_request(convert, options):
    out = convert("web/fi", {"x-test.conllu": sentence("1", "Hei", "1 Hei INTJ _")}, *options)
    assert (out / "web/fi.jsonl.xz").exists() == bool(options)


def test_an_unknown_set_is_refused(convert, capsys):
    with pytest.raises(SystemExit):
        convert("web/en", {"a": ""}, "--only", "eval/wed")
    assert "has no eval/wed" in capsys.readouterr().err
