"""The window says what a reader left out, and offers to read it."""

import openpyxl
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox

Button = QMessageBox.StandardButton


@pytest.fixture
def table(say):
    return f'id,text,<b>reply</b>\n1,"{say.english}","{say.french}"\n'


def button(user, label):
    (found,) = [each for each in user.window.report.buttons if each.text() == label]
    return found


def only(label):
    """Answers the dialog with one column or sheet."""

    def choose(dialog):
        for row in range(dialog.list.count()):
            item = dialog.list.item(row)
            if item.text() == label:
                dialog.list.setCurrentRow(row)
            if item.data(Qt.ItemDataRole.CheckStateRole) is not None:
                item.setCheckState(Qt.CheckState.Checked if item.text() == label else Qt.CheckState.Unchecked)
        dialog.accept()

    return choose


def test_a_file_with_nothing_left_out_has_no_report(user, table, say):
    user.open_text(table, "posts.csv")
    user.open_text(say.english)
    assert not user.report


def test_a_column_that_was_left_out_is_named_and_can_be_read_instead(user, table, say):
    user.open_text(table, "posts.csv")
    assert '"<b>reply</b>" (15 words)' in user.report and "--" not in user.report
    starts_with = []
    user.will_answer(lambda dialog: (starts_with.append(dialog.value), only("<b>reply</b>")(dialog)))
    user.click(button(user, "Choose Column…"))
    assert starts_with == ["text"] and user.stretches == [(say.french.strip(), "fr")]
    user.choose("Western European (iso8859-15)")
    assert user.text.startswith("Le bateau")


def test_other_news_and_another_encoding_leave_the_report(user, table):
    user.open_text(table, "posts.csv")
    report = user.report
    user.view.setFocus()
    user.type("a")
    assert "is read-only" in user.notice and user.report == report != ""
    user.choose("Unicode (utf-8)")
    assert user.report == report


def test_reading_again_asks_before_it_drops_a_correction(user, table, say):
    user.open_text(table, "posts.csv")
    user.select("ferry")
    user.window.correcting.set_language("cy")
    user.will_answer(only("<b>reply</b>"), Button.Cancel)
    user.click(button(user, "Choose Column…"))
    assert user.languages_of("ferry") == ["cy"] and user.report
    user.will_answer(only("<b>reply</b>"), Button.Save, user.folder / "work.json")
    user.click(button(user, "Choose Column…"))
    user.wait()
    assert user.text.startswith("Le bateau") and '"cy"' in (user.folder / "work.json").read_text("utf-8")


def test_a_sheet_that_was_left_out_can_be_read_though_its_columns_differ(user, say):
    book = openpyxl.Workbook()
    for sheet, rows in (
        (book.active, [["id", "text"], [1, say.english]]),
        (book.create_sheet("Replies"), [["remark"], [say.french]]),
    ):
        for row in rows:
            sheet.append(row)
    book.save(user.folder / "book.xlsx")
    user.open(user.folder / "book.xlsx")
    assert "Replies" in user.report
    user.will_answer(only("Replies"))
    user.click(button(user, "Choose Sheet…"))
    assert user.stretches == [(say.french.strip(), "fr")]


def test_a_tier_that_was_left_out_is_added_to_those_that_were_read(user, say):
    def tick_the_gestures(dialog):
        ticked.append(dialog.value)
        dialog.list.item(2).setCheckState(Qt.CheckState.Checked)
        dialog.accept()

    ticked, tiers = [], [("ana", say.french), ("luc", say.french), ("gesture", "nods")]
    body = "".join(
        f'"IntervalTier" "{name}" 0 9 1 {n} {n + 1} "{text}" ' for n, (name, text) in enumerate(tiers)
    )
    user.open_text(f'"ooTextFile" "TextGrid" 0 9 <exists> 3 {body}', "a.TextGrid")
    assert "gesture" in user.report
    user.will_answer(tick_the_gestures)
    user.click(button(user, "Choose Tier…"))
    assert ticked == ["ana,luc"] and user.text.split()[-1] == "nods"


def test_every_file_of_a_collection_is_reported_and_like_files_share_one_question(user, table, say):
    for number in range(12):
        (user.folder / f"{number}.csv").write_text(table, "utf-8")
    (user.folder / "notes.txt").write_text(say.german, "utf-8")
    user.open(user.folder)
    assert {line.partition(":")[0] for line in user.report.splitlines()} == {f"{n}.csv" for n in range(12)}
    assert user.window.report.height() < 150 and user.window.report.text.verticalScrollBar().maximum() > 0
    user.will_answer(only("<b>reply</b>"))
    user.click(button(user, "Choose Column…"))
    assert [language for _, language in user.stretches] == ["fr"] * 12 + ["de"]


@pytest.mark.parametrize("is_pasted", [False, True])
def test_a_chat_that_left_lines_out_can_be_read_as_plain_text(user, say, is_pasted):
    chat = "".join(f"1/2/23, 9:0{n} - {name}: {say.english}\n" for n, name in enumerate(["Ana", "Luc"] * 2))
    chat += f"1/2/23, 9:08 - {say.french}\n"
    if is_pasted:
        user.paste(chat)
        user.click(user.window.notice.button)
    else:
        user.open_text(chat)
    assert "bateau" not in user.text and "(15 words)" in user.report and "--" not in user.report
    user.click(button(user, "Read as Plain Text"))
    assert user.text == chat and not user.report
