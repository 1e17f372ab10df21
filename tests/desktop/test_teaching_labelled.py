import json


def test_the_open_files_labels_decide_what_is_learnt(user, home):
    user.open_text("aku\tjv\narep\tjv\nmeeting\ten\nlunga\tjv\n", "a.conll")
    user.press("Ctrl+T")
    dialog = user.dialog()
    user.type("Javanese")
    dialog.from_text.setChecked(True)
    user.press("Return")
    user.attend()
    (text,) = json.loads((home / "languages" / "jv.json").read_text())["texts"]
    assert text.split() == ["aku", "arep", "lunga"]
    assert "passed over 1 of 4 words" in user.notice
