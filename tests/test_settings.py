import pytest

import langseam


@pytest.mark.parametrize(
    "wrong", [{"sensitivity": [1]}, {"unit": {}}, {"tracker": ["bits"]}, {"languages": 5}, {"prefer": 5}]
)
def test_a_setting_of_the_wrong_type_is_named(wrong):
    with pytest.raises(langseam.SettingsError, match=next(iter(wrong))):
        langseam.track("A few words.", **wrong)
