import pytest

from langseam.profiles import bundle
from langseam.profiles.store import SHIPPED
from langseam.text.alphabet import FIXED_SCRIPTS, SCRIPT_SHIFT
from langseam.text.unspaced import UNSPACED_CHARACTER, UNSPACED_SCRIPTS


@pytest.fixture(scope="module")
def shipped():
    return bundle.load(SHIPPED)


def test_the_profile_file_numbers_the_scripts_as_the_code_does(shipped):
    assert tuple(shipped.header.scripts[: len(FIXED_SCRIPTS)]) == FIXED_SCRIPTS


@pytest.mark.parametrize("letter", "雨々𠀋がカกລកမaяعक한ა")
def test_the_ranges_and_the_scripts_agree(shipped, letter):
    script = shipped.header.scripts[shipped.alphabet.entries[ord(letter)] >> SCRIPT_SHIFT]
    assert bool(UNSPACED_CHARACTER.match(letter)) == (script in UNSPACED_SCRIPTS)
