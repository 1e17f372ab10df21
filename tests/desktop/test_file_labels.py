"""The window uses a file's labels as `track_file` does."""

import langseam.formats
from langseam.result import AMBIGUOUS

CHAT = """@Begin
@Languages:\teng, spa
*ANA:\tI was going to call@s you last night .
*BEN:\tse me acabó la batería okay@s:eng&spa y no pude encontrar el cargador .
@End
"""


def test_labels_are_shown_saved_and_outranked_by_corrections(user):
    path = user.folder / "a.cha"
    path.write_text(CHAT)
    work = langseam.track_file(path)
    assert [span.language for span in work.result.spans] == ["en", "es", "en", "es", AMBIGUOUS, "es"]
    user.open(path)
    assert user.session.findings.result == work.result
    assert langseam.track_file(user.write("Save", "work.json")).result == work.result

    start = work.source.text.index("call")
    user.session.correct(user.session.document.corrections.with_language(start, start + 5, "en"))
    user.wait()
    assert [span.language for span in user.session.findings.result.spans] == ["en", "es", AMBIGUOUS, "es"]


def test_saved_work_that_uses_only_labels_learns_nothing_over_them(user):
    path = user.folder / "a.cha"
    path.write_text(CHAT)
    work = langseam.track_file(path, marks="only")
    langseam.formats.export(work, user.folder / "a.json")
    user.open(user.folder / "a.json")
    assert user.session.findings.result == work.result
    start = work.source.text.index("acabó")
    user.session.correct(user.session.document.corrections.with_language(start, start + 6, "es"))
    user.wait()
    assert not user.session.findings.learnt
