"""Measures the accuracy of the default tracker, or of other language identifiers, for docs/accuracy.md.

    python -m benchmarks.accuracy SETS [--peers]

SETS holds the labelled sets, as KIND/NAME.jsonl.xz. The weights were fitted to all of `mixed/` and to the
even documents of the other sets, so the odd ones are the fair test. Lingua takes several minutes.
"""

import random
import re
import sys
import unicodedata
from collections import defaultdict
from itertools import pairwise
from pathlib import Path

import numpy as np
from training.markdown_tables import heading, row
from training.metrics import (
    FITTED_CASES,
    UNSEEN_CASES,
    Score,
    fully_right,
    judged_letters,
    pair_of,
    pooled,
    read,
    read_cases,
    score,
)

import langseam

SCRAPS_A_DOCUMENT = 10
Sets = dict[str, list[dict]]


def langseam_spans(text: str, **settings):
    """Returns the spans that `track` finds in `text` with these `settings`."""
    return langseam.track(text, **settings).spans


def format_score(name: str, found: Score) -> str:
    """Formats the score `found` as error / F1, or as error / false switches if the set `name` has none."""
    has_no_switch = "monolingual" in name or name.startswith("web/")
    return f"{found.error:.2f} / {found.false if has_no_switch else found.f1:.1f}"


def measure(documents: list[dict], segment, **settings) -> Score:
    """Scores `segment(text, **settings)`, which returns spans, on each of the `documents` alone."""
    return score(documents, [segment(document["text"], **settings) for document in documents])


def measure_together(documents: list[dict]) -> Score:
    """Scores `track_many` on the `documents` as one collection."""
    return score(documents, [each.spans for each in langseam.track_many(each["text"] for each in documents)])


def own_languages(name: str, documents: list[dict]) -> list[str]:
    """Returns the tags in the `documents` that belong to the pair of languages in the set's `name`."""
    return sorted(
        {span[2] for each in documents for span in each["spans"] if pooled(span[2]) in pair_of(name)}
    )


def print_table(columns: list[str], scores: dict[str, list[Score | None]]) -> None:
    """Prints each set's `scores` under the `columns`, with the means of `mixed/` and of `web/`."""
    heading("Set", *columns)
    for kind in ("mixed/", "web/", "real/", "spliced/"):
        own = {name: found for name, found in scores.items() if name.startswith(kind)}
        if own and kind in ("mixed/", "web/"):
            own[f"{kind}mean"] = [
                Score(*np.mean(column, axis=0)) if all(column) else None
                for column in zip(*own.values(), strict=True)
            ]
        for name, found in own.items():
            row(name, *(format_score(name, each) if each else "" for each in found))


def letter_share(documents: list[dict], results, wanted) -> float:
    """Returns the percentage of the `documents`' letters whose tag in the `results` passes `wanted`."""
    letters = defaultdict(int)
    for document, result in zip(documents, results, strict=True):
        for start, end, language, _ in result.spans:
            letters[wanted(language)] += sum(map(str.isalpha, document["text"][start:end]))
    return 100 * letters[True] / sum(letters.values())


def cut_scraps(documents: list[dict], names: bool) -> dict[str, list[dict]]:
    """Cuts random words, word pairs and sentences from the `documents`, and returns them by kind.

    Words with a capital are left out unless `names` is true.
    """
    rng, cut = random.Random(0), defaultdict(list)
    for document in documents:
        text, tag = document["text"], document["spans"][0][2]
        if tag in ("zh", "ja", "th"):
            tokens = [text[start : start + 5] for start in range(0, len(text), 5)]
        else:
            tokens = [token.strip('.,;:!?"“”«»()') for token in text.split()]
        # A Latin word in a text of another script is not labelled.
        labelled = "".join(text[start:end] for start, end, _ in document["spans"])
        usable = {
            token
            for token in tokens
            if token and token in labelled and (names or token == token.lower())
            if all(unicodedata.category(letter)[0] in "LM" for letter in token)
        }
        kinds = {
            "words of five letters or more": [
                token for token in tokens if token in usable and len(token) >= 5
            ],
            "word pairs": [" ".join(pair) for pair in pairwise(tokens) if usable.issuperset(pair)],
            "sentences": [each for each in re.split(r"(?<=[.!?।])\s+|(?<=。)", text) if len(each) > 20],
        }
        for kind, pieces in kinds.items():
            for piece in rng.sample(pieces, min(SCRAPS_A_DOCUMENT, len(pieces))):
                cut[kind].append({"text": piece, "spans": [[0, len(piece), tag]]})
    return cut


def confidences(documents: list[dict]) -> tuple[list, list]:
    """Returns (confidence, is right) for each span and for each switch found in the `documents`.

    A span is right if most of its judged letters are. A switch is right if the letters on both sides are.
    """
    spans, switches = [], []
    for document in documents:
        result = langseam.track(document["text"])
        offsets, truth, given = judged_letters(document, result.spans)
        for start, end, language, confidence in result.spans:
            first, last = np.searchsorted(offsets, (start, end))
            if first < last and language not in ("und", "zxx"):
                spans.append((confidence, (truth[first:last] == given[first:last]).mean() > 0.5))
        for switch in result.switches:
            at = np.searchsorted(offsets, switch.offset)
            if 0 < at < len(offsets) and given[at - 1] != given[at]:
                switches.append((switch.confidence, (truth[at - 1 : at + 1] == given[at - 1 : at + 1]).all()))
    return spans, switches


def print_calibration(documents: list[dict]) -> None:
    """Prints how often spans and switches in the `documents` are right, by band of confidence."""
    heading("Confidence", "Spans", "Right, %", "Switches", "Right, %")
    found = [np.array(pairs) for pairs in confidences(documents)]
    for low, high in ((0, 0.5), (0.5, 0.7), (0.7, 0.9), (0.9, 0.99), (0.9, 1), (0.99, 1)):
        chosen = [pairs[(pairs[:, 0] >= low) & (pairs[:, 0] < high), 1] for pairs in found]
        row(f"{low} to {high}", *(f"{len(right):,} | {100 * right.mean():.1f}" for right in chosen))


def print_scraps(sets: Sets, segment) -> list[dict]:
    """Prints the error of `segment` on scraps cut from the `sets`. Returns the news scraps without names."""
    heading("Scraps", "Error", "With names")
    plain, named = (cut_scraps(sets["spliced/monolingual"][1::2], names) for names in (False, True))
    for kind in plain:
        row(kind, *(f"{measure(cut[kind], segment).error:.1f}" for cut in (plain, named)))
    web = [each for name in sets if name.startswith("web/") for each in sets[name][1::2]]
    for kind, pieces in cut_scraps(web, False).items():
        row(f"{kind}, from the web", f"{measure(pieces[::4], segment).error:.1f}", "")
    return [each for pieces in plain.values() for each in pieces]


def print_cases(segments: dict) -> None:
    """Prints how many hard cases are fully right, for each of the `segments` functions, keyed by name."""
    heading("Cases fully right", *segments)
    for name in (*sorted(FITTED_CASES), *UNSEEN_CASES):
        cases = read_cases(name)
        right = (sum(fully_right(case, each(case["text"])) for case in cases) for each in segments.values())
        row(f"{name}, of {len(cases)}", *right)


def print_checks(sets: Sets) -> None:
    """Prints single figures on the `sets`: stray languages, `und`, two sets in a row, and sensitivity."""
    heading("Check", "Result")
    talk, web = (
        sets["mixed/talk-cy-es"],
        [each for name in sets if name.startswith("web/") for each in sets[name]],
    )
    strays = letter_share(
        talk,
        langseam.track_many(each["text"] for each in talk),
        lambda tag: tag not in ("cy", "es", "en", "zxx"),
    )
    row("Letters of talk-cy-es in another language than its own and English", f"{strays:.2f}%")
    unknown = letter_share(web, [langseam.track(each["text"]) for each in web], lambda tag: tag == "und")
    row("Letters of web/ that are `und`", f"{unknown:.2f}%")
    first, second = sets["mixed/posts-es-en"], sets["mixed/radio-fy-nl"]
    results = langseam.track_many(each["text"] for each in first + second)[len(first) :]
    row(
        "radio-fy-nl after posts-es-en, in one collection",
        format_score("", score(second, [each.spans for each in results])),
    )
    counts = (
        sum(len(langseam.track(each["text"], sensitivity=value).switches) for each in talk)
        for value in (0, 0.25, 0.5, 0.75, 1)
    )
    row(
        "Switches in talk-cy-es at sensitivity 0, 0.25, 0.5, 0.75 and 1",
        ", ".join(f"{count:,}" for count in counts),
    )


def print_langseam(sets: Sets) -> None:
    """Prints all of langseam's tables for the `sets`."""
    mixed = {name: documents for name, documents in sets.items() if name.startswith("mixed/")}
    print_table(
        ["Together", "Told", "Alone"],
        {
            name: [
                measure_together(each),
                measure(each, langseam_spans, languages=own_languages(name, each)),
                measure(each, langseam_spans),
            ]
            for name, each in mixed.items()
        },
    )
    rest = {name: documents for name, documents in sets.items() if name not in mixed}
    print_table(
        ["Alone", "Together", "Odd half, alone"],
        {
            name: [measure(each, langseam_spans), measure_together(each), measure(each[1::2], langseam_spans)]
            for name, each in rest.items()
        },
    )
    print_cases({"langseam": langseam_spans})
    print_checks(sets)
    pieces = print_scraps(sets, langseam_spans)
    print_calibration([*(each for documents in rest.values() for each in documents[1::2]), *pieces])


def print_peers(sets: Sets) -> None:
    """Prints the other identifiers' tables for the `sets`."""
    from benchmarks import peers

    def lingua_told(name: str, documents: list[dict]) -> list[Score | None]:
        ways = peers.lingua_told(own_languages(name, documents)) if name.startswith("mixed/") else None
        return [measure(documents, each) for each in ways] if ways else [None, None]

    print_table(
        [*peers.PEERS, "Lingua, told", "And once a word"],
        {
            name: [
                *(measure(documents, each) for each in peers.PEERS.values()),
                *lingua_told(name, documents),
            ]
            for name, documents in sets.items()
        },
    )
    print_cases(peers.PEERS)
    print_scraps(sets, peers.lingua_whole)


if __name__ == "__main__":
    paths = sorted(path for path in Path(sys.argv[1]).glob("*/*.jsonl.xz") if path.parent.name != "kinds")
    found = {f"{path.parent.name}/{path.name.partition('.')[0]}": read(path) for path in paths}
    (print_peers if "--peers" in sys.argv else print_langseam)(found)
