"""The tables that `track` and `check` print for a person to read."""

import langseam
from langseam.formats.checking import Confusion
from langseam_app.cli.output import check_report
from langseam_app.cli.output.terminal_table import TerminalTable
from langseam_app.samples import SAMPLES


def test_a_files_colours_do_not_depend_on_the_files_before_it():
    first, second = (langseam.track_file(SAMPLES[index].path) for index in (0, 3))
    used = TerminalTable(colour=True)
    assert "\x1b[" in "".join(used.switches(first))
    assert [*used.switches(second)] == [*TerminalTable(colour=True).switches(second)]


def test_the_confusion_matrix_adds_up_the_languages_that_have_no_column():
    detected = ["fr", "de", "es", "it", "nl", "pt", "sv", "da", "pl"]
    confusions = [Confusion("en", tag, 9 - index) for index, tag in enumerate(detected)]
    heading, row = check_report.confusion_lines(confusions, "marked", "letters found as")
    assert heading.split()[3:] == [*detected[:7], "others"]
    assert row.split()[2:] == ["9", "8", "7", "6", "5", "4", "3", "3"]
