"""The builder in which readers collect a text and its structure."""

import pytest

from langseam.boundaries import PARAGRAPH, TURN
from langseam.formats.parts import TextBuilder


@pytest.mark.parametrize("kinds", [(PARAGRAPH, TURN), (TURN, PARAGRAPH)])
def test_the_stronger_of_two_boundaries_at_one_offset_is_kept(kinds):
    builder = TextBuilder()
    builder.add("one\n")
    for kind in kinds:
        builder.boundary(kind)
    builder.add("two\n")
    assert (builder.boundaries.offsets.tolist(), builder.boundaries.kinds.tolist()) == ([4], [TURN])
