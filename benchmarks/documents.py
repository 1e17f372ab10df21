"""Scores the default tracker on books, and on short posts among many in a related language.

python -m benchmarks.documents SETS [MANUALS]

MANUALS has a folder for each manual, and in that a folder of web pages for each language, named by its tag.
With it, the limits on marking are compared instead.
"""

import sys
from collections.abc import Callable
from functools import partial
from itertools import cycle, islice
from pathlib import Path

import numpy as np
from training import books, trials
from training.markdown_tables import heading, row
from training.metrics import pooled
from training.synthetic import sentences

import langseam
from langseam.engine import track_text
from langseam.formats.mark_limits import in_unconfirmed_language
from langseam.profiles.names import core_language
from langseam.ranges import Range, Ranges, spans_as_ranges
from langseam.settings import Settings

# The language of a collection, and that of the few other posts in it.
RELATIVES = "es-pt pt-es es-ca es-it cs-sk sk-cs da-nb nb-sv ru-uk uk-ru ru-bg bg-mk nl-af de-nl hr-sl pl-cs"
NEIGHBOURS, SURE = 25, 0.9


def print_books(folder: Path) -> None:
    """Prints how the marks found in each book in `folder` compare with the publisher's."""
    heading("Book", "Found, %", "Misnamed, %", "Extra, %")
    settings, scores = Settings.of(prefer=[books.HOST]), []
    for book in map(books.read_book, sorted(folder.glob("*.epub"))):
        scores.append(books.score_marks(book, track_text(book["text"], settings, book["boundaries"]).spans))
        row(book["id"], *(f"{share:.1f}" for share in scores[-1]))
    row("Mean", *(f"{share:.1f}" for share in np.mean(scores, axis=0)))


def print_mark_limits(folder: Path, manuals: Path) -> None:
    """Prints what each limit on marking gives in the books of `folder`, and in the `manuals`."""
    settings = Settings.of(prefer=[books.HOST])
    novels = [
        (book, spans_as_ranges(track_text(book["text"], settings, book["boundaries"])))
        for book in map(books.read_book, sorted(folder.glob("*.epub")))
    ]
    translations = [(each.name, [*map(langseam.track_file, each.iterdir())]) for each in manuals.glob("*/*")]

    def print_row(label: str, is_withheld: Callable[[Ranges], np.ndarray]) -> None:
        def marked(spans: Ranges) -> list[Range]:
            pairs = zip(spans, is_withheld(spans), strict=True)
            return [span._replace(language="und") if is_out else span for span, is_out in pairs]

        rates = []
        for tag, works in translations:
            spans = (span for work in works for span in marked(spans_as_ranges(work.result)))
            strays = sum(core_language(span.language) not in ("", "en", tag) for span in spans)
            rates.append(1e5 * strays / sum(sum(map(str.isalpha, work.source.text)) for work in works))
        scores = np.mean([books.score_marks(book, marked(spans)) for book, spans in novels], axis=0)
        row(label, *(f"{share:.1f}" for share in scores), f"{np.mean(rates):.2f}")

    heading("Marked", "Books: found, %", "Misnamed, %", "Extra, %", "Manuals: strays per 100,000 letters")
    for least in (0, 0.3, 0.5, 0.7, 0.9):
        print_row(f"`--min-confidence {least}`", lambda spans, least=least: spans.confidences < least)
    for least in (0.5, 0.6, 0.7, 0.9):
        print_row(f"Languages that reach {least}", partial(in_unconfirmed_language, known=(), least=least))


def short_posts(lines: list[str]) -> list[str]:
    """Cuts `lines` into posts of three to eight words."""
    words, sizes = iter(" ".join(lines).split()), cycle(range(3, 9))
    return [*iter(lambda: " ".join(islice(words, next(sizes))), "")]


def print_posts_among_relatives(sets: Path) -> None:
    """Prints how many posts that are surely right alone get a wrong language in a collection.

    The posts are cut from the news in the odd halves of the `sets`.
    """
    news = sentences(trial for trial in trials.labelled(sets, 1) if trial.name.startswith("spliced/"))
    outcomes = []
    for host, guest in (pair.split("-") for pair in RELATIVES.split()):
        alone = {post: langseam.track(post).spans for post in short_posts(news[guest])[:200]}
        posts = [
            post
            for post, (span, *others) in alone.items()
            if not others and pooled(span.language) == guest and span.confidence >= SURE
        ]
        neighbours = cycle(short_posts(news[host]))
        results = langseam.track_many(
            text for post in posts for text in (*islice(neighbours, NEIGHBOURS), post)
        )
        for result in results[NEIGHBOURS :: NEIGHBOURS + 1]:
            confidence = max(span.confidence for span in result.spans if span.language == result.language)
            outcomes.append((pooled(result.language) != guest, confidence >= SURE))
    is_lost, is_sure = np.transpose(outcomes)
    heading("Posts that are right at 0.9 alone", "Lost in the collection, %", "Lost at 0.9 or more")
    row(f"{len(outcomes):,}", f"{100 * is_lost.mean():.1f}", (is_lost & is_sure).sum())


if __name__ == "__main__":
    if len(sys.argv) > 2:
        print_mark_limits(Path(sys.argv[1], "books"), Path(sys.argv[2]))
    else:
        print_books(Path(sys.argv[1], "books"))
        print_posts_among_relatives(Path(sys.argv[1]))
