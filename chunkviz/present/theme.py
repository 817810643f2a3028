"""The colours of web/theme.js, for Python and for style sheets."""

import re

from chunkviz.common import web_text

THEME: dict[str, str] = dict(re.findall(r'export const (\w+) = "(#\w{6})";', web_text("present/web/theme.js")))


def _channels(colour: str) -> str:
    return ",".join(map(str, bytes.fromhex(colour[1:])))


def faded(colour: str, opacity: float) -> str:
    return f"rgba({_channels(colour)},{opacity})"


def css_variables() -> str:
    """For ACCENT, `var(--cv-accent)` and `rgba(var(--cv-accent-rgb), 0.2)`."""
    names = {f"--cv-{name.lower().replace('_', '-')}": colour for name, colour in THEME.items()}
    rules = "".join(f"{name}: {colour}; {name}-rgb: {_channels(colour)};" for name, colour in names.items())
    return f":root {{ {rules} }}"
