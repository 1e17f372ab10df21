"""Turns the sources' language labels into tags, and knows each tag's name and script."""

import tomllib
from pathlib import Path

import regex

from .steps import pairs

TABLES = tomllib.loads(Path(__file__).with_name("languages.toml").read_text(encoding="utf-8"))
_ALIASES, _SCRIPT_NAMES = pairs(TABLES["aliases"]), pairs(TABLES["scripts"])
_LEFT_OUT = set(TABLES["left_out"].split())
_IN_SCRIPT = {code: regex.compile(rf"\p{{{name}}}+") for code, name in _SCRIPT_NAMES.items()}
_IN_SCRIPT["Hans"] = _IN_SCRIPT["Hant"] = _IN_SCRIPT["Hani"]
_IN_SCRIPT["Jpan"] = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}ー]+")


def letters_in(script: str, text: str) -> int:
    return sum(map(len, _IN_SCRIPT[script].findall(text)))


def main_script(text: str) -> str:
    return max(_SCRIPT_NAMES, key=lambda script: letters_in(script, text))


class Languages:
    """The languages of LinguaMeta's table, given as `rows` under a header, and the tags seen so far."""

    def __init__(self, rows: list[list[str]]) -> None:
        facts = [dict(zip(rows[0], row, strict=False)) for row in rows[1:]]
        self._facts = {each[code]: each for code in ("iso_639_3_code", "bcp_47_code") for each in facts}
        self._usual_scripts = pairs(TABLES["usual_scripts"])
        self.scripts: dict[str, str] = {}  # by tag

    def parse(self, label: str) -> tuple[str, str]:
        """Returns the language of `label`, or "" if it is left out, and the script if it names one."""
        label = label.replace("_", "-")
        language, *rest = _ALIASES.get(label, label).split("-")
        if not language or language in _LEFT_OUT:
            return "", ""
        if language not in _ALIASES and language in self._facts:
            language = self._facts[language]["bcp_47_code"]
        return _ALIASES.get(language, language), next((part for part in rest if part in _IN_SCRIPT), "")

    def tag(self, language: str, script: str, sample: list[str]) -> str:
        """Returns the tag of some lines or words, and notes its script, which `sample` shows if not given."""
        if language in ("ja", "yue") or (language == "zh" and not script):
            script = self._usual_scripts[language]
        script = script or main_script(" ".join(sample[:400]))
        is_usual = script == self._usual_scripts.setdefault(language, script)
        tag = language if is_usual else f"{language}-{script}"
        self.scripts[tag] = script
        return tag

    def speakers(self, language: str) -> int:
        return int(self._facts.get(language, {}).get("estimated_number_of_speakers") or 0)

    def name(self, tag: str) -> str:
        language, _, script = tag.partition("-")
        names = TABLES["names"]
        name = names.get(language) or self._facts.get(language, {}).get("english_name", language)
        return names.get(tag) or (
            f"{name} ({_SCRIPT_NAMES[script].replace('_', ' ')} script)" if script else name
        )
