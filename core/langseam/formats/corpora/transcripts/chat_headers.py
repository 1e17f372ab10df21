"""Reads what CHAT's headers say about each speaker (`@ID`) and about the recording."""

import re
from bisect import bisect_left

from langseam.formats.corpora.transcripts.utterances import TIER_CONTENT

# The fields of `@ID`, in its order. The code is the speaker's.
_ID_FIELDS = ("language", "corpus", "code", "age", "sex", "group", "ses", "role", "education", "custom")
_CODE, _AGE = _ID_FIELDS.index("code"), _ID_FIELDS.index("age")
_CHANGEABLE = ("Date", "Location")  # each holds until it is given again
_HEADER = re.compile(rf"@(?<![^\r\n]@)(ID|{'|'.join(_CHANGEABLE)}){TIER_CONTENT}")

# The index of each field among `Headers.values`.
HEADER_FIELDS = {
    name.lower(): index for index, name in enumerate((*_ID_FIELDS, *_CHANGEABLE)) if index != _CODE
}


class Headers:
    """The headers of the transcript `text`."""

    def __init__(self, text: str) -> None:
        self._speakers: dict[str, list[str]] = {}
        self._unlisted = [""] * len(_ID_FIELDS)
        self._offsets: list[int] = []
        self._changeable = [dict.fromkeys(_CHANGEABLE, "")]  # before the first offset, and from each on
        for found in _HEADER.finditer(text):
            name, content = found[1], " ".join(found[2].split())
            if name == "ID":
                cells = [*map(str.strip, content.split("|")), *self._unlisted][: len(_ID_FIELDS)]
                cells[_AGE] = cells[_AGE].rstrip(";.")  # whole years are written "34;"
                self._speakers[cells[_CODE]] = cells
            else:
                self._offsets.append(found.start())
                self._changeable.append(self._changeable[-1] | {name: content})

    def values(self, speaker: str, offset: int) -> list[str]:
        """Returns the values of `HEADER_FIELDS` for an utterance by `speaker` at `offset` in the file."""
        changeable = self._changeable[bisect_left(self._offsets, offset)]
        return [*self._speakers.get(speaker, self._unlisted), *changeable.values()]
