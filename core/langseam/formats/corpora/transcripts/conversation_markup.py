"""Separates speech from the markup of conversation analysis, in the Jefferson and GAT 2 conventions."""

import re
from collections.abc import Iterable

# Single brackets also hold overlapped or uncertain speech, so there a note is known by its words.
_EVENT = (
    r"laugh\w*|chuckl\w*|giggl\w*|cough\w*|sigh(?:s|ing)?|sneez\w*|sniff\w*|breath\w*|[ie][nx]hal\w*"
    r"|throat\w*|clicks?|interruption"
    r"|noises?|silence|pause|music|applause|crosstalk|overlap\w*|background|unclear|unk|sil|spn"
    r"|[iu]nintell?igi[bv]\w*|inaud[ií][bv]\w*|incompr[eé]\w*|indistinct\w*|unverständlich"
    r"|risas?|risos|rires?|lacht|lachen|ruido|bruit|toux|hustet|pausa|silencio"
)
_SHORT_EVENT = rf"(?:\w+[ _-]){{0,2}}(?:{_EVENT})(?:[ _-][\w:]+){{0,2}}"
_NOTE = re.compile(
    r"\(\((?:[^()]|\([^()]*\))*\)\)"  # ((laughs))
    r"|<<[^<>]*>"  # <<whispering> the speech follows>
    r"|\[(?:=!|[=%:*+^][?:]? )[^\[\]]*\]"  # CHAT's codes, which files converted from it keep
    r"|\{[^{}\[\]]*\}"  # {comment}
    r"|(?<=\S)\[[^\[\]\s]+\]\([^()\s]+\)"  # LaBB-CAT's word[pronunciation](spelling)
    r"|(?<!\S)&=\S+"
    rf"|\[ ?{_SHORT_EVENT}[ .]?\]|\( ?{_SHORT_EVENT} ?\)|<{_SHORT_EVENT}>",
    re.IGNORECASE,
)
# Such as [EW:went], or a pronunciation in SAMPA. Where prosody is marked, capitals are stressed speech.
_CODE = r"(?-i:\[[A-Z]{2,}(?::[^\[\]\s]*)?\])|(?<=\S)\[(?=[^\[\]\s]*[@{~])[^\[\]\s]+\]"
_NOTE_OR_CODE = re.compile(f"{_NOTE.pattern}|{_CODE}", re.IGNORECASE)
_PAUSE = r"\((?:\.{1,3}|-{1,3}|\d*[.,]\d{1,3})\)"
_WORDLESS = re.compile(
    rf"{_PAUSE}|<p:>|\A(?:sil|spn?)\Z"  # the last are forced aligners' labels for a silence
    r"|(?<!\w)(?:[°.]h+|h+°|[xX]{3,})(?!\w)"  # breaths and unclear speech
    r"|\[[/<>?!*\d]+\]"
)
_BRACKETS = re.compile(r"[\[\]<>⌈⌉⌊⌋]")  # of overlaps and of changes in pace, which may open within a word
_MAY_HAVE_MARKUP = re.compile(r"[()\[\]<>{⌈⌉⌊⌋°&]|\.h|[xX]{3}|\As[ip]")
_SIGN_OF_PROSODY = re.compile(rf"{_PAUSE}|<<|\(\(|[^\W\d]::|[°↑↓]")
_PROSODY = re.compile(r"[()°↑↓´`ˆˇ¯]|(?<=[^\W\d]):+|!(?=\w)|(?<=[A-ZÀ-Þ])!(?=[.,;?:-])")
_LATCH = re.compile("[=_]")


def marks_prosody(texts: Iterable[str]) -> bool:
    """Returns whether `texts` mark length, stress and latching. Otherwise `:` and `=` may be spelling."""
    return any(map(_SIGN_OF_PROSODY.search, texts))


def speech(text: str, with_prosody: bool) -> str:
    """Returns an annotation's `text` without its markup. `with_prosody` is what `marks_prosody` gives."""
    if not with_prosody and not _MAY_HAVE_MARKUP.search(text):
        return text
    spoken = _WORDLESS.sub(" ", _notes_pattern(with_prosody).sub(_gap, text))
    spoken = _WORDLESS.sub(" ", _BRACKETS.sub("", spoken))
    if with_prosody:
        spoken = _LATCH.sub(" ", _PROSODY.sub("", spoken))
    if spoken == text:
        return text
    return " ".join(spoken.split()) if any(map(str.isalnum, spoken)) else ""


def notes(text: str, with_prosody: bool) -> str:
    """Returns the transcriber's notes in `text`, which `speech` leaves out given the same `with_prosody`."""
    return " ".join(_notes_pattern(with_prosody).findall(text)) if _MAY_HAVE_MARKUP.search(text) else ""


def _notes_pattern(with_prosody: bool) -> re.Pattern[str]:
    return _NOTE if with_prosody else _NOTE_OR_CODE


def _gap(note: re.Match[str]) -> str:
    return "" if note[0].startswith("<<") else " "  # a change of voice may start within a word
