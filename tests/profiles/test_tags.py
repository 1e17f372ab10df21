import pytest
from hypothesis import given
from hypothesis import strategies as st

import langseam
from langseam.profiles.tags import ANY_TAG, LANGUAGE_TAG, STORED_TAG


def test_every_shipped_tag_has_the_shape():
    assert all(LANGUAGE_TAG.fullmatch(language.tag) for language in langseam.languages())


@given(st.from_regex(ANY_TAG, fullmatch=True))
def test_any_tag_can_be_read_back_from_saved_work(tag):
    assert STORED_TAG.fullmatch(tag)


@pytest.mark.parametrize("text", ["", "e", "x", "english", "en-", "en_GB", "en-overlylong", 'en"'])
def test_other_text_is_no_tag(text):
    assert not ANY_TAG.fullmatch(text)
