"""The SDWE paper's figure 13: the share of 1 bits in spliced English and Arabic news."""

import numpy as np

from langseam.estimators.base import Feed, Integers, Reals
from langseam.estimators.sdwe import run_binomial
from langseam.experiments.outcome import Measurement, Outcome, Panel

# Table 1 of Yazidi, Oommen, Horn and Granmo (2016). English and Arabic take turns.
FRAGMENTS = ("oncountrytofailto repayal", "يسبوكصناعةأولطائر", "Greecebecamethefi", "ملمسؤولونفيسركة")
_SETTLING = 40  # the bits after a switch within which the paper's estimate is said to settle


def _run_sdwes(bits: Integers, resolution: int, runs: int, random: np.random.Generator) -> Reals:
    """Returns the estimates of independent binomial SDWEs: a row for each run, and a column for each bit."""
    estimates = random.random((runs, len(bits), 1))
    watch, at = np.array([1]), np.arange(1, len(bits) + 1)
    for run in estimates:  # each estimate overwrites the random draw that made it
        run_binomial(resolution // 2, resolution, run.ravel(), Feed(bits, watch, at, run))
    return estimates[:, :, 0]


def run_news(resolution: int, runs: int, seed: int) -> Outcome:
    """Runs binomial SDWEs on all the bits of the paper's text, and on each character's top bit alone.

    The paper's "8-bit ASCII" has no Arabic, so the text is encoded in Windows-1256.

    Args:
        resolution: N. All the bits are followed with N, 2N and 4N, and the top bits with N/2.
        runs: The number of runs to average over.
        seed: Seeds the random draws.
    """
    random = np.random.default_rng(seed)
    bits = np.unpackbits(np.frombuffer("".join(FRAGMENTS).encode("cp1256"), np.uint8)).astype(np.int64)
    sizes = [8 * len(fragment) for fragment in FRAGMENTS]
    edges = np.cumsum([0, *sizes]).tolist()
    fragment = np.repeat(np.arange(len(sizes)), sizes)
    positions = np.arange(len(bits))
    settled = positions - np.repeat(edges[:-1], sizes) >= _SETTLING
    shaded = {"Arabic": list(zip(edges[1::2], edges[2::2], strict=True))}

    panels, measures = [], []
    views = [("All bits", 1, factor * resolution) for factor in (1, 2, 4)]
    for view, stride, n in [*views, ("Top bit only", 8, max(resolution // 2, 1))]:
        title, stream, part = f"{view}, N = {n}", bits[::stride].copy(), fragment[::stride]
        estimates = _run_sdwes(stream, n, runs, random)
        mean = estimates.mean(axis=0)
        curves = {"A single run": estimates[0], f"Mean of {runs:,} runs": mean}
        share = {"Share in the fragment": (np.bincount(part, stream) / np.bincount(part))[part]}
        panels.append(
            Panel(title, "Bit", "Share of 1s", positions[::stride], curves, share, (0, 1), shaded=shaded)
        )
        for parity, language in enumerate(("English", "Arabic")):
            level = mean[settled[::stride] & (part % 2 == parity)].mean()
            measures.append(Measurement(title, f"level in {language}", float(level)))
        measures.append(Measurement(title, "spread between runs", float(estimates.std(axis=0).mean())))
    return Outcome(panels, measures)
