"""The Lab window, which reruns the papers' experiments."""

import csv
import threading
from xml.etree import ElementTree

import numpy as np
import pytest
from PySide6.QtGui import QImage

from langseam.experiments import EXPERIMENTS, Experiment
from langseam_app.desktop.lab import LabWindow


@pytest.fixture
def lab(user):
    user.choose("The Papers' Experiments…")
    return user.window.findChild(LabWindow)


def test_a_small_lab_hides_the_numbers_until_they_are_asked_for(lab):
    lab.resize(1024, 640)
    assert lab.size().toTuple() == (1024, 640) and not lab.table.isVisible()
    lab.numbers_button.click()
    assert lab.table.isVisible() and lab.height() == 640


def test_each_experiment_has_a_title_and_a_caption_of_its_own():
    for texts in zip(
        *((each.title.partition(": ")[2], each.claim) for each in EXPERIMENTS.values()), strict=True
    ):
        assert len(set(texts)) == len(EXPERIMENTS)


def cells(lab):
    table = lab.table
    return {
        table.verticalHeaderItem(row).text(): [table.item(row, column).text() for column in range(2)]
        for row in range(table.rowCount())
    }


def export(user, label, path):
    user.will_answer(path)
    user.choose(label)
    return path


def test_every_experiment_draws_a_picture_of_its_own_that_fills_the_view(user, lab):
    seen = []
    for index, (name, experiment) in enumerate(EXPERIMENTS.items()):
        lab.figures.setCurrentRow(index)
        user.wait()
        shown = {name: control.box.value() for name, control in lab.controls.items()}
        assert shown == {parameter.name: parameter.default for parameter in experiment.parameters}
        assert (lab.shown.name, lab.claim.text()) == (name, experiment.claim)
        assert abs(lab.figure_view.image.width() - lab.figure_view.width()) <= 1
        assert lab.figure_view.image not in seen
        seen.append(lab.figure_view.image)
    assert not lab.notice.isVisible()


def test_quick_changes_end_on_the_last_and_reset_restores_the_papers_parameters(user, lab):
    first = lab.figure_view.image
    for name, value in (("resolution", 9), ("width", 11), ("period", 30), ("runs", 40), ("resolution", 20)):
        lab.controls[name].box.setValue(value)
    user.wait()
    expected = EXPERIMENTS["figure-03"].run(resolution=20, width=11, period=30, runs=40).measures
    assert list(cells(lab)) == ["SDWE, N = 20", "MLEW, w = 11", "SLWE of matched memory"]
    assert cells(lab)["SDWE, N = 20"] == [f"{expected[index].value:.3f}" for index in (0, 3)]
    assert [axes.get_title("left") for axes in lab.shown.figure.axes] == ["Mean of 40 runs", "A single run"]
    assert lab.figure_view.image != first
    user.click(lab.reset_button)
    assert lab.figure_view.image == first


def test_experiments_run_off_the_gui_thread_and_a_failure_is_a_message(user, lab, monkeypatch):
    threads = []

    def fail(*_, **__):
        threads.append(threading.current_thread())
        raise MemoryError

    with monkeypatch.context() as patch:
        patch.setattr(Experiment, "run", fail)
        lab.controls["runs"].box.setValue(5)
        user.wait()
    assert threads and threading.main_thread() not in threads
    assert "not enough memory" in lab.notice.label.text()
    lab.controls["runs"].box.setValue(6)
    user.wait()
    assert lab.shown.values["runs"] == 6


def test_exports_hold_what_is_shown(user, lab, tmp_path):
    lab.controls["resolution"].box.setValue(14)
    user.wait()
    with export(user, "CSV numbers…", tmp_path / "numbers.csv").open(
        encoding="utf-8-sig", newline=""
    ) as file:
        rows = [row for row in csv.DictReader(file) if row["subject"] == "SDWE, N = 14"]
    assert [f"{float(row['value']):.3f}" for row in rows[:2]] == cells(lab)["SDWE, N = 14"]
    single = [float(row["value"]) for row in rows if row["quantity"] == "A single run"]
    np.testing.assert_allclose(single, lab.shown.figure.axes[1].lines[1].get_ydata(), atol=1e-6)

    assert QImage(export(user, "PNG picture…", tmp_path / "plot.png")).width() > 800
    svg = export(user, "SVG picture…", tmp_path / "plot.svg")
    assert ElementTree.parse(svg).getroot().tag.endswith("svg")
    assert "SDWE, N = 14" in svg.read_text("utf-8")
    assert export(user, "PDF picture…", tmp_path / "plot.pdf").read_bytes().startswith(b"%PDF")
