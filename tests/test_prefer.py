"""`prefer` is a prior: it decides close cases, and hides no language. So is a file's declared language."""

import json
from pathlib import Path

import pytest
from click.testing import CliRunner

import langseam
from langseam.formats import export
from langseam.formats.collection import build_collection
from langseam.formats.reading import parse
from langseam.settings import Settings
from langseam.trackers.registry import TRACKERS
from langseam_app.cli.commands import langseam as command

SCRAP = "hospital"  # English, unless Portuguese is preferred


def streamed(text, **settings):
    stream = langseam.Stream(**settings)
    stream.feed(text)
    return stream.result()


def page(language):
    return parse(f'<html lang="{language}"><p>{SCRAP}</p></html>'.encode(), "a.html")


@pytest.mark.parametrize("tracker", TRACKERS)
@pytest.mark.parametrize(("prefer", "expected"), [(None, "en"), (["Portuguese"], "pt"), ("fi,pt", "pt")])
def test_a_preferred_language_wins_a_close_case(tracker, prefer, expected):
    settings = {"tracker": tracker, "prefer": prefer}
    results = [
        langseam.track(SCRAP, **settings),
        streamed(SCRAP, **settings),
        *langseam.track_many([SCRAP], **settings),
        *langseam.Review([SCRAP], **settings).results(),
    ]
    assert [[*each.shares] for each in results] == [[expected]] * 4
    assert langseam.label([[SCRAP]], **settings) == [[expected]]


def test_a_clear_sentence_in_another_language_is_still_found():
    text = (
        "O comboio chegou atrasado outra vez. Mae'r tywydd yn braf iawn heddiw. We walked home in the rain."
    )
    assert [span.language for span in langseam.track(text, prefer=["pt"]).spans] == ["pt", "cy", "en"]


def test_a_limit_outranks_a_preference():
    limited = langseam.track(SCRAP, languages=["en", "fr"])
    assert langseam.track(SCRAP, languages=["en", "fr"], prefer=["pt"]) == limited
    assert [*langseam.track(SCRAP, languages=["en", "pt"], prefer=["pt"]).shares] == ["pt"]


@pytest.mark.parametrize(("wrong", "message"), [(["Portugese"], "did you mean pt"), ([], "is empty")])
def test_a_wrong_list_is_refused(wrong, message):
    with pytest.raises(langseam.SettingsError, match=message):
        langseam.track(SCRAP, prefer=wrong)


@pytest.mark.parametrize(
    ("declared", "preferred"),
    [("zh-TW", ("zh-Hant",)), ("pt_br", ("pt",)), ("no", ("nb", "nn"))]
    + [(tag, None) for tag in ("", "und", "zxx", "tlh", "x-own", "en--", "{{ language }}")],
)
def test_a_declared_tag_stands_for_its_profiles(declared, preferred):
    assert page(declared).tracked_text().settings(Settings.of()).prefer == preferred


def test_a_collection_prefers_every_language_that_its_files_declare():
    source = build_collection("site", [(f"{tag}.html", page(tag)) for tag in ("pt-BR", "de", "pt", "")])
    assert source.tracked_text().settings(Settings.of()).prefer == ("de", "pt")


def test_the_command_lines_preference_is_saved_and_used_again(tmp_path):
    (path := tmp_path / "a.txt").write_text(SCRAP)
    saved = tmp_path / "a.json"
    CliRunner().invoke(command, ["track", str(path), "--prefer", "Portuguese", "-o", str(saved)])
    again = langseam.track_file(saved, unit="sentence")
    assert (again.settings.prefer, [*again.result.shares]) == (("pt",), ["pt"])


def test_saved_work_opens_where_its_preferred_language_was_not_taught(tmp_path):
    export(langseam.track_file(Path(__file__).parents[1] / "sample_texts/no-switch.txt"), tmp_path / "a.json")
    saved = json.loads((tmp_path / "a.json").read_bytes())
    assert saved["settings"]["prefer"] is None
    saved["settings"]["prefer"] = ["tlh"]
    (tmp_path / "a.json").write_text(json.dumps(saved))
    assert langseam.track_file(tmp_path / "a.json").settings.prefer == ("tlh",)
