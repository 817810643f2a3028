"""Everything that a link carries. The session holds the values, and the address bar follows it."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import streamlit as st

from chunkviz.project.settings import MOST_DEPTH, Settings
from chunkviz.tables.errors import MAX_ROWS, quoted
from chunkviz.tables.samples import SAMPLES, Recipe

UPLOAD, OFFERED = "upload", "class"


@dataclass(frozen=True)
class Param:
    default: Any
    parse: Callable[[str], Any]
    """Raises ValueError for anything but what `expects` describes."""
    expects: str
    page: str | None = None
    """If given, only that page's links carry it."""
    least: float = 0
    most: float = 0


def _number(kind: type, default: float | None, least: float, most: float, page: str | None = None) -> Param:
    def parse(text: str) -> Any:
        if not least <= (number := kind(text)) <= most:
            raise ValueError(text)
        return number

    expects = f"a {'whole ' if kind is int else ''}number from {least:,} to {most:,}"
    return Param(default, parse, expects, page, least, most)


def _choice(default: str | None, *others: str, page: str | None = None) -> Param:
    choices = [*([default] if default else []), *others]
    return Param(default, lambda text: choices[choices.index(text.lower())], f"one of {', '.join(choices)}", page)


def _flag(page: str | None = None) -> Param:
    words = ["false", "0", "off", "no", "true", "1", "on", "yes"]
    return Param(False, lambda text: words.index(text.lower()) >= 4, "true or false", page)


def _text(pattern: str, page: str | None = None) -> Param:
    def parse(text: str) -> str:
        if not re.fullmatch(pattern, text):
            raise ValueError(text)
        return text

    return Param("", parse, "as the app wrote it", page)


_USUAL, _RECIPE, _MOST_SEED = Settings(), Recipe(), 2**31 - 1
PARAMS = {
    "sample": _choice(None, *SAMPLES, UPLOAD, OFFERED),
    "rows": _number(int, _RECIPE.rows, 20, 100_000),
    "dataSeed": _number(int, _RECIPE.seed, 0, _MOST_SEED),
    "noise": _number(int, _RECIPE.noise, 0, 20),
    "roles": _text(r"(\d{1,4}[a-z]{3}\.?)*"),
    "minSize": _number(int, None, 2, MAX_ROWS),
    "depth": _number(int, _USUAL.max_depth, 0, MOST_DEPTH),
    "prune": _flag(),
    "wriggle": _number(float, _USUAL.wriggle, 0, 1),
    "wriggleUnit": _choice("score", "sd"),
    "depthMin": _number(int, _USUAL.prune_depth, 0, MOST_DEPTH),
    "seed": _number(int, _USUAL.random_state, 0, _MOST_SEED),
    "on": _choice("decisions", "goals"),
    "rule": _choice("score", "pareto"),
    "refine": _number(int, _USUAL.refine, 0, 10),
    "leaves": _number(int, None, 1, 1024),
    "node": _text(r"[WE]{0,64}", "explore"),
    "row": _number(int, None, 0, MAX_ROWS, "explore"),
    "tree": _choice("bars", "links", "text", page="explore"),
    "map": _choice("fastmap", "pca", "columns", "goals", page="explore"),
    **{name: _number(int, None, 0, 1999, "explore") for name in ("x", "y", "colour")},
    "tab": _choice("leaves", "selection", "seeds", page="explore"),
    "view": _choice("live", "sweep", "trade-off", "luck", "search", page="prune"),
    "cut": _text(r"[WE]{0,64}", "prune"),
    "pair": _number(int, 0, 0, 999, "prune"),
    "budget": _number(int, 32, 4, 128, "prune"),
    "k": _number(int, 5, 1, 12, "options"),
    "differ": _choice("goals", "decisions", page="options"),
    "limits": _text(r"\[.{0,4000}\]", "options"),
    "option": _text("[A-L]?", "options"),
    "panel": _choice("cards", "compare", "scores", "goals", page="options"),
    "query": _number(int, 0, 0, MAX_ROWS, "forest"),
    "trees": _number(int, None, 1, 150, "forest"),
    "leafSize": _number(int, None, 2, 4096, "forest"),
    "treeDepth": _number(int, None, 1, 40, "forest"),
    "columns": _number(int, None, 1, 12, "forest"),
    "split": _choice("spread", "balance", page="forest"),
    "votes": _number(int, None, 1, 20, "forest"),
    "neighbours": _number(int, 10, 1, 30, "forest"),
    "show": _choice("neighbours", "path", "votes", "recall", "cuts", page="forest"),
    "chapter": _number(int, 1, 1, 7, "learn"),
    "step": _number(int, 1, 1, 9, "learn"),
    "own": _flag("learn"),
    "size": _number(int, 20, 2, 80, "learn"),
    "levels": _number(int, 4, 0, 8, "learn"),
    "gap": _number(float, None, 0, 1, "learn"),
    **{name: _number(int, None, 0, MAX_ROWS, "learn") for name in ("a", "b", "start", "answer")},
}
TABLE_PARAMS = (
    "roles",
    "minSize",
    "node",
    "row",
    "x",
    "y",
    "colour",
    "cut",
    "pair",
    "limits",
    "option",
    "query",
    "start",
)
"""These speak of one table, and mean nothing for another."""


def _values() -> dict[str, Any]:
    return st.session_state.setdefault("params", {})


def get(name: str) -> Any:
    return _values().get(name, PARAMS[name].default)


def put(**values: Any) -> None:
    _values().update(values)
    st.session_state["changed here"] = True


def clear(*names: str) -> None:
    put(**{name: PARAMS[name].default for name in names})


def complain(message: str) -> None:
    """Have the page show an error, once."""
    st.session_state.setdefault("complaints", []).append(message)


def as_query(values: dict[str, Any]) -> dict[str, str]:
    texts = {name: value for name, value in values.items() if value != PARAMS[name].default}
    return {name: str(value).lower() if isinstance(value, bool) else str(value) for name, value in texts.items()}


def _carried() -> list[str]:
    return [name for name, param in PARAMS.items() if param.page in (None, st.session_state["page"])]


def read_link(page: str) -> None:
    """Take the values in the address bar if it was changed from outside: a new visit, a link, or Back."""
    state, link = st.session_state, st.query_params.to_dict()
    turned_page, state["page"] = state.get("page") != page, page
    # After a change here the address bar may lag, and the navigation empties it.
    if (
        state.pop("changed here", False)
        or (link == state.get("link") and not turned_page)
        or (turned_page and not link)
    ):
        return
    if link.get("sample") != as_query({"sample": get("sample")}).get("sample"):
        leave_table()
    for name in _carried():
        param = PARAMS[name]
        _values()[name] = param.default
        try:
            _values()[name] = param.parse(link[name]) if name in link else param.default
        except ValueError:
            complain(
                f"The link sets {name} to {quoted(link[name])}, but it must be {param.expects}. "
                "It is left at its default."
            )


def leave_table() -> None:
    """Forget what spoke of the current table, but keep its roles for a return to it."""
    st.session_state.setdefault("roles by table", {})[get("sample")] = get("roles")
    _values().update({name: PARAMS[name].default for name in TABLE_PARAMS})
    st.session_state.pop("scratch", None)


def write_link() -> None:
    st.session_state.pop("changed here", None)
    link = st.session_state["link"] = as_query({name: get(name) for name in _carried()})
    if link != st.query_params.to_dict():
        st.query_params.from_dict(link)
