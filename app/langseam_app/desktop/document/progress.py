"""How far one tracker has got with one document."""

from langseam.formats.source import Source
from langseam.settings import Settings
from langseam_app.desktop.document.analysis import Analysis
from langseam_app.desktop.document.curves import Curves
from langseam_app.desktop.document.document import Edit


class Progress:
    """The latest analyses of one `source` by one tracker, starting from nothing under `settings`."""

    analysis: Analysis  # the one that further work continues from
    shown: Analysis  # the one on screen, which lags behind after a change of settings
    curves: Curves
    full_analysis: Analysis  # the latest that was not cut short by Play

    def __init__(self, source: Source, settings: Settings) -> None:
        self.reset_to(Analysis.of(source, settings))

    def reset_to(self, analysis: Analysis) -> None:
        """Replaces every analysis that is kept by `analysis`, which must not be cut short by Play."""
        self.full_analysis = analysis
        self.update(analysis)

    def update(self, analysis: Analysis) -> None:
        """Shows `analysis`, which a worker has just produced, and continues from it."""
        self.analysis = self.shown = analysis
        self.curves = Curves(analysis)
        if analysis.stop == len(analysis.text):
            self.full_analysis = analysis

    def restart(self, settings: Settings) -> None:
        """Starts again under new `settings`. The old analysis is shown until the new one has a result."""
        self.analysis = self.full_analysis = self.full_analysis.restart(settings)

    def apply_edit(self, edit: Edit, source: Source) -> None:
        """Shifts the analysis to fit `edit`, which has turned the text into that of `source`.

        After a small edit, the old curves stay on screen for the moment that it takes to compute new ones.
        """
        curves, close = self.curves, edit.small and self.shown is self.full_analysis
        self.reset_to(self.full_analysis.after_edit(source, edit.start, edit.end))
        if close:
            self.curves = curves
