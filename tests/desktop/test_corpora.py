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
    def name_a_column(dialog):
        assert "question" in dialog.labelText() and "--" not in dialog.labelText()
        dialog.setTextValue("answer")
        dialog.accept()

    user.will_answer(name_a_column)
    user.open_text(f'question,answer\n"{say.english}","{say.french}"\n', "survey.csv")
    assert user.stretches == [(say.french.strip(), "fr")]
