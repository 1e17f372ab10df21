"""The Summary panel: its counts, groups, chart and indices."""

from xml.etree import ElementTree

import pytest

from langseam_app.desktop.panels.summary_panel import CHART, INDICES


def group(user, box, text):
    box.setCurrentIndex(box.findText(text))
    box.activated.emit(box.currentIndex())
    user.wait()


@pytest.fixture
def panel(user, say):
    """The Summary of three posts: Ana's in English and in French, and Luc's in French a month later."""
    posts = [
        ("<b>Ana", "2024-01-30", say.english),
        ("<b>Ana", "2024-01-31", say.french),
        ("Luc", "2024-02-20", say.french),
    ]
    user.open_text(
        "name,day,text\n" + "".join(f'{name},{day},"{text}"\n' for name, day, text in posts), "posts.csv"
    )
    user.choose("Summary")
    return user.window.summary


def test_the_summary_leads_with_words_and_characters_and_has_the_indices_a_click_away(user, say):
    user.paste(say.english + say.french)
    user.choose("Summary")
    panel = user.window.summary
    assert [row[1:] for row in user.listed(panel, panel.counts)] == [
        ["English", "15", "50%", str(len(say.english))],
        ["French", "15", "50%", str(len(say.french))],
    ]
    assert panel.total.text() == f"30 words and {len(user.text)} characters, with 1 switch."
    assert not panel.indices.isVisible() and not panel.grouping.isVisible()
    user.click(panel.views.button(INDICES))
    assert panel.indices.isVisible() and "M-index: 1.000" in panel.indices.toPlainText()


def test_posts_are_grouped_by_a_column_and_by_month(user, panel):
    group(user, panel.grouping, "By day: month")
    assert [row[:3] for row in user.listed(panel, panel.counts)] == [
        ["2024-01", "English", "15"],
        ["2024-01", "French", "15"],
        ["2024-02", "French", "15"],
    ]
    group(user, panel.subgrouping, "And by name")
    assert [row[0] for row in user.listed(panel, panel.group_indices)] == ["2024-01, <b>Ana", "2024-02, Luc"]
    user.choose("Edit as Plain Text")
    assert panel.by == () and len(user.listed(panel, panel.counts)) == 2


def test_the_chart_has_the_windows_colours_and_is_exported_with_its_groups(user, panel):
    group(user, panel.grouping, "By name")
    user.click(panel.views.button(CHART))
    picture, french = panel.chart.grab().toImage(), user.session.colours.of("fr")
    assert french in [picture.pixelColor(picture.width() // 2, y) for y in range(picture.height())]
    user.will_answer(path := user.folder / "figure.svg")
    user.click(panel.export_button)
    assert {"<b>Ana", "Luc", "French"} <= {
        each.text for each in ElementTree.parse(path).iterfind(".//{*}text")
    }
    assert french.name() in path.read_text("utf-8")
