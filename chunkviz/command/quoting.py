"""The words of a command as one line, for the shell that they will be pasted into."""

import os
import re
import shlex
from collections.abc import Iterable

_PLAIN = re.compile(r"[\w./=:+-]+")
_SPECIAL_IN_DOUBLE_QUOTES = re.compile(r"\$[\w({$?^:]|[`“”„\r\n]|%\w+(:[^%]*)?%")


def command_line(words: Iterable[str], windows: bool = os.name == "nt") -> str:
    """On Windows, for both PowerShell and cmd. A word that they cannot be given alike is written for PowerShell."""
    return " ".join(map(_for_windows, words)) if windows else shlex.join(words)


def _for_windows(word: str) -> str:
    if _PLAIN.fullmatch(word):
        return word
    if _SPECIAL_IN_DOUBLE_QUOTES.search(word):
        return "'" + re.sub(r"['‘’‚‛]", r"\g<0>\g<0>", word) + "'"
    return '"' + re.sub(r'\\+(?="|$)', r"\g<0>\g<0>", word).replace('"', '""') + '"'
