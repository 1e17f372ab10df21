"""How far one tracker has got with one document."""

from langseam.formats.source import Source
from langseam.settings import Settings
from langseam_app.desktop.document.analysis import Analysis
from langseam_app.desktop.document.curves import Curves
from langseam_app.desktop.document.document import Edit


class Progress:
    analysis: Analysis  # the one to go on from
    shown: Analysis
    curves: Curves
    unplayed: Analysis  # the last that was of the whole text

    def __init__(self, source: Source, settings: Settings) -> None:
        self.hold(Analysis.of(source, settings))

    def hold(self, analysis: Analysis) -> None:
        self.unplayed = analysis
        self.take(analysis)

    def take(self, analysis: Analysis) -> None:
        self.analysis = self.shown = analysis
        self.curves = Curves(analysis)
        if analysis.stop == len(analysis.text):
            self.unplayed = analysis

    def restart(self, settings: Settings) -> None:
        """Begin again on the same text. The old analysis is shown until the new has something to show."""
        self.analysis = self.unplayed = self.unplayed.afresh(settings)

    def follow(self, edit: Edit, source: Source) -> None:
        """After a small edit the curves stay as they are for the moment that it takes to redo them."""
        curves, close = self.curves, edit.small and self.shown is self.unplayed
        self.hold(self.unplayed.after_edit(source, edit.start, edit.end))
        if close:
            self.curves = curves
