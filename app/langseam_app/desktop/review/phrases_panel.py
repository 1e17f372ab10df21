"""The Phrases panel: the text's foreign words and phrases."""

from functools import partial
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QLineEdit, QPushButton, QSplitter

from langseam.formats.shared.safe_text import printable
from langseam.profiles.names import language_name
from langseam_app.counts import format_count
from langseam_app.desktop.document.findings import Findings
from langseam_app.desktop.document.phrases import NOWHERE, Occurrences, Phrase, foreign_phrases, occurrences
from langseam_app.desktop.jobs.worker import Worker
from langseam_app.desktop.review.concordance import Concordance
from langseam_app.desktop.session.session import Session
from langseam_app.desktop.widgets.background_panel import BackgroundPanel
from langseam_app.desktop.widgets.basic import bar, caption, column, menu_text, name_widget
from langseam_app.desktop.widgets.item_table import Column, Items, ItemTable, alphabetical_ranks, match_names
from langseam_app.desktop.widgets.language_filter import LanguageFilter

WORDS, LANGUAGE, COUNT = range(3)


class _PhraseIndex(NamedTuple):
    """The phrases, with what is needed to filter and sort them quickly."""

    phrases: list[Phrase]
    words: list[str]
    languages: np.ndarray
    keys: tuple[Items, Items, Items]  # the sort keys of each column
    numbers: dict[tuple[str, str], int]  # each phrase's index, by its `_key`

    @classmethod
    def of(cls, phrases: list[Phrase]) -> "_PhraseIndex":
        """Builds the index of `phrases`."""
        words, tags = [each.words for each in phrases], [each.language for each in phrases]
        names = {tag: language_name(tag) for tag in {*tags}}
        times = np.array([each.times for each in phrases], np.int64)
        keys = alphabetical_ranks(words), alphabetical_ranks([names[tag] for tag in tags]), times
        numbers = {_key(each): number for number, each in enumerate(phrases)}
        return cls(phrases, words, np.array(tags, object), keys, numbers)


def _key(phrase: Phrase) -> tuple[str, str]:
    return phrase.words.lower(), phrase.language


def _index_phrases(findings: Findings) -> _PhraseIndex:
    return _PhraseIndex.of(foreign_phrases(findings))


class PhrasesPanel(BackgroundPanel):
    """Lists and counts the foreign phrases in `session`, above a concordance of the chosen one."""

    set_language_asked = Signal(object)  # with the Occurrences that need a language
    replace_language_asked = Signal(str)  # with the tag to replace everywhere

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._index = _PhraseIndex.of([])
        self._chosen: Phrase | None = None
        self._searcher = Worker(self)
        self.search = name_widget(
            QLineEdit(placeholderText="Filter", clearButtonEnabled=True), "Filter the phrases"
        )
        self.language_filter = LanguageFilter(session, "Show the phrases of one language")
        self.count, self.heading = caption(), caption(wrap=True)
        self.view = ItemTable(
            "Phrases",
            [
                Column(
                    "Word or phrase",
                    lambda item: printable(self._index.words[item]),
                    "",
                    partial(self._sort_keys, WORDS),
                ),
                Column(
                    "Language",
                    lambda item: language_name(self._index.languages[item]),
                    "Portuguese",
                    partial(self._sort_keys, LANGUAGE),
                ),
                Column(
                    "Count",
                    lambda item: f"{self._index.phrases[item].times:,}",
                    "Count",
                    partial(self._sort_keys, COUNT),
                    True,
                ),
            ],
        )
        self.view.horizontalHeader().setSortIndicator(COUNT, Qt.SortOrder.DescendingOrder)
        self.concordance = Concordance(session)
        self.set_button, self.replace_button = QPushButton(), QPushButton()
        for button in (self.set_button, self.replace_button):
            button.setMinimumWidth(100)
        halves = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False)
        halves.addWidget(self.view)
        halves.addWidget(column(bar(self.heading), self.concordance))
        halves.setSizes([5000, 5000])
        filters = bar(self.count, self.search, self.language_filter, stretched=1)
        column(
            filters,
            halves,
            bar(self.set_button, self.replace_button, stretched=None),
            stretched=1,
            within=self,
        )

        self.search.textChanged.connect(self._list_phrases)
        self.language_filter.currentIndexChanged.connect(self._list_phrases)
        self.view.chosen.connect(self._choose)
        self.view.activated.connect(self.set_button.click)
        self.set_button.clicked.connect(lambda: self.set_language_asked.emit(self.concordance.places))
        self.replace_button.clicked.connect(lambda: self.replace_language_asked.emit(self._language))
        session.opened.connect(self._reset)
        session.text_changed.connect(self._clear)
        session.findings_changed.connect(self._update_buttons)

    def show_changed(self, words: Occurrences) -> None:
        """Shows in the concordance the `words` that were changed by learning from a correction."""
        self._clear()
        self._show_places(f"Learning changed {format_count(len(words.starts), 'word')}", words)

    def refresh(self) -> None:
        """Starts collecting and counting the phrases in the background."""
        self.worker.call(partial(_index_phrases, self.session.findings), self._show_index)

    @property
    def _language(self) -> str | None:
        return self._chosen.language if self._chosen else self.language_filter.tag

    def _sort_keys(self, number: int) -> Items:
        return self._index.keys[number]

    def _reset(self) -> None:
        self.search.clear()
        self._clear()
        self._show_index(_PhraseIndex.of([]))

    def _clear(self) -> None:
        self._searcher.cancel()
        self._chosen = None
        self.view.set_current(None)
        self._show_places("Choose a phrase to see every place that has it.", NOWHERE)

    def _show_index(self, index: _PhraseIndex) -> None:
        self._index = index
        self._list_phrases()

    def _list_phrases(self) -> None:
        index = self._index
        kept = match_names(index.words, self.search.text())
        if tag := self.language_filter.tag:
            kept &= index.languages == tag
        self.view.show_items(
            np.flatnonzero(kept), index.numbers.get(_key(self._chosen)) if self._chosen else None
        )
        self.count.setText(
            format_count(len(kept), "phrase") if kept.all() else f"{kept.sum():,} of {len(kept):,}"
        )
        self._update_buttons()

    def _choose(self, item: int) -> None:
        self._chosen = phrase = self._index.phrases[item]
        self._show_places("Searching…", NOWHERE)

        def show(places: Occurrences) -> None:
            self._show_places(f"{format_count(len(places.starts), 'place')} with these words", places)

        self._searcher.finish(occurrences(self.session.findings.text, phrase.words), show)

    def _show_places(self, heading: str, places: Occurrences) -> None:
        self.heading.setText(heading)
        self.concordance.show_places(places)
        self._update_buttons()

    def _update_buttons(self) -> None:
        count, tag, can = len(self.concordance.places.starts), self._language, self.session.can_correct
        self.set_button.setText(f"Set All {count:,}…" if count > 1 else "Set Every Occurrence…")
        self.set_button.setEnabled(can and count > 0)
        self.replace_button.setText(
            f"Turn All {menu_text(language_name(tag)) if tag else 'of a Language'} into…"
        )
        self.replace_button.setEnabled(
            can and self.session.findings.is_complete and tag in self.session.findings.shares
        )
