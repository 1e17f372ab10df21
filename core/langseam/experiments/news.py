"""The SDWE paper's figure 13: the share of 1 bits in spliced English and Arabic news."""

import numpy as np

from langseam.estimators.base import Integers, Reals
from langseam.estimators.sdwe import run_binomial
from langseam.experiments.outcome import Measurement, Outcome, Panel

# Table 1 of Yazidi, Oommen, Horn and Granmo (2016). English and Arabic take turns.
FRAGMENTS = ("oncountrytofailto repayal", "يسبوكصناعةأولطائر", "Greecebecamethefi", "ملمسؤولونفيسركة")
_SETTLING = 40  # the bits after a switch within which the paper's estimate is said to settle


def _runs(bits: Integers, resolution: int, runs: int, random: np.random.Generator) -> Reals:
    estimates = random.random((runs, len(bits), 1))
    watch, at = np.array([1]), np.arange(1, len(bits) + 1)
    for run in estimates:  # each estimate takes the place of the draw that made it
        run_binomial(resolution // 2, resolution, run.ravel(), bits, watch, at, run)
    return estimates[:, :, 0]


def news(resolution: int, runs: int, seed: int) -> Outcome:
    """SDWEs of 1, 2 and 4 times `resolution` on all the bits, and then one on each character's top bit.

    The paper's "8-bit ASCII" has no Arabic, so the text is in Windows-1256.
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
        estimates = _runs(stream, n, runs, random)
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
