"""Tables, transcripts and chats in the window."""

from PySide6.QtCore import Qt


def test_a_table_opens_with_its_rows_kept_apart(user, say):
    english, french = say.english.strip(), say.french.strip()
    user.open_text(f'id,text\n1,"{french}"\n2,"{english} {french}"\n', "posts.csv")
    assert user.text == f"{french}\n{english} {french}\n"
    assert [row[0].endswith("row 3") for row in user.rows] == [True]
    assert len(user.exported_switches()) == 1


def test_a_transcript_shows_who_speaks(user, say):
    user.open_text(f"@Begin\n@Languages:\teng\n*ANA:\t{say.english}\n*LUC:\t{say.french}\n@End\n", "talk.cha")
    assert user.rows[0][0].endswith("LUC")


def test_a_table_without_one_plain_column_asks_which_has_the_text(user, say):
    def choose_by_the_preview(dialog):
        assert dialog.preview.toPlainText() == say.english.strip()
        dialog.list.setCurrentRow(2)
        assert dialog.preview.toPlainText() == say.french.strip()
        dialog.accept()

    user.will_answer(choose_by_the_preview)
    user.open_text(f'id,question,answer\n1,"{say.english}","{say.french}"\n', "survey.csv")
    assert user.stretches == [(say.french.strip(), "fr")]


def test_the_elements_of_unknown_xml_can_be_ticked(user, say):
    def tick_only_the_target(dialog):
        for item in map(dialog.list.item, range(2)):
            item.setCheckState(Qt.CheckState.Checked if item.text() == "target" else Qt.CheckState.Unchecked)
        dialog.accept()

    user.will_answer(tick_only_the_target)
    user.open_text(f"<unit><source>{say.english}</source><target>{say.french}</target></unit>", "a.xlf")
    assert user.stretches == [(say.french.strip(), "fr")]


def test_several_tiers_of_a_transcript_can_be_ticked(user, say):
    def tick_the_last_too(dialog):
        dialog.list.item(2).setCheckState(Qt.CheckState.Checked)
        dialog.accept()

    tiers = "".join(
        f'"IntervalTier"\n"{name}"\n0\n9\n1\n{start}\n9\n"{text}"\n'
        for start, (name, text) in enumerate(
            [("ana", say.english), ("gloss", say.german), ("luc", say.french)]
        )
    )
    user.will_answer(tick_the_last_too)
    user.open_text(
        f'File type = "ooTextFile"\nObject class = "TextGrid"\n\n0\n9\n<exists>\n3\n{tiers}', "a.TextGrid"
    )
    assert [language for _, language in user.stretches] == ["en", "fr"]
    assert [str(place) for _, place in user.window.text.margin.labels()] == ["ana, 00:00", "luc, 00:02"]
    assert user.rows[0][0] == "luc\n00:02"


def test_the_words_by_a_switch_stay_within_its_row(user, say):
    posts = "text", say.german, f"Yes, good. {say.arabic[:22]}", say.french
    user.open_text("".join(f'"{post}"\n' for post in posts), "posts.csv")
    assert [row[2] for row in user.rows] == [f"Yes, good.\n{say.arabic[:22].strip()}"]


def test_a_pasted_chat_can_be_read_by_speaker_summed_up_marked_and_saved(user, say):
    turns = [("Ana", say.english), ("Luc", say.french), ("Ana", say.english)]
    chat = "".join(f"[12/03/24, 9:1{n} pm] {name}: {words}\n" for n, (name, words) in enumerate(turns))
    user.paste(say.english)
    assert not user.notice
    user.press("Ctrl+Z")
    user.paste(chat)
    user.click(user.window.notice.button)
    assert [row[0] for row in user.listed(user.window.contents)] == ["Ana", "Luc"]
    assert "pm]" not in user.text and user.window.isWindowModified()

    user.window.summary.grouping.setCurrentText("By speaker")
    assert "Luc" in user.write("CSV of the summary…", "summary.csv").read_text("utf-8")
    assert "Luc" in user.write("Marked copy of the file…", "marked.csv").read_text("utf-8")
    user.open(user.write("Save", "chat.json"))
    assert [row[0] for row in user.listed(user.window.contents)] == ["Ana", "Luc"]
