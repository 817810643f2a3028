"""Which table the session is looking at. An upload, and all made from it, lives only in its owner's session."""

import re
from dataclasses import dataclass, field
from functools import cache
from typing import Any

import streamlit as st

from chunkviz.project.cache import Cache
from chunkviz.project.study import Study, cache_for
from chunkviz.tables.errors import TableError
from chunkviz.tables.read.source import read_table
from chunkviz.tables.samples import SAMPLES, Recipe, load_sample
from chunkviz.tables.table import ROLES, Table
from chunkviz.ui import hosting, params
from chunkviz.ui.params import OFFERED, UPLOAD

_SAMPLES_CACHE = Cache(512 * 2**20)
_AS_CATEGORY = "cat"


@dataclass(frozen=True, eq=False)
class File:
    """The last file given, whether or not it could be read."""

    name: str
    data: bytes
    options: dict[str, Any] = field(default_factory=dict)
    error: TableError | None = None


def file() -> File | None:
    return st.session_state.get("file")


def load(name: str, data: bytes, **options: Any) -> None:
    """Read a file and switch to it. If it is refused, the table and the settings stay as they were."""
    try:
        with st.spinner("Reading the file…", show_time=True):
            table = read_table(data, name=name, **options)
    except TableError as error:
        error.__traceback__ = error.__context__ = error.__cause__ = None  # they hold the half-read table
        st.session_state["file"] = File(name, data, options, error)
        return
    before, earlier = st.session_state.get("upload"), file()
    is_reread = before and earlier and earlier.data is data and before[0].kinds.keys() == table.kinds.keys()
    st.session_state["file"], st.session_state["upload"] = (File(name, data, options), (table, cache_for(table)))
    switch_to(UPLOAD)
    if not is_reread:
        params.clear("roles")


def reread(**options: Any) -> None:
    if (last := file()) is not None:
        load(last.name, last.data, **(last.options | options))


def choices() -> dict[str, str]:
    """Every table that this session may open, by key, with its title."""
    own = {OFFERED: hosting.offered, UPLOAD: st.session_state.get("upload", [None])[0]}
    titles = {key: f"{table.name} ({'yours' if key == UPLOAD else 'shared'})" for key, table in own.items() if table}
    return titles | {key: sample.title for key, sample in SAMPLES.items()}


def _opening() -> str:
    return OFFERED if hosting.offered else "cars"


def current() -> str:
    return params.get("sample") or _opening()


def param_for(key: str) -> str | None:
    return None if key == _opening() else key


def switch_to(key: str) -> None:
    params.leave_table()
    params.put(sample=param_for(key), roles=st.session_state["roles by table"].get(param_for(key), ""))


@cache
def _offered_cache() -> Cache:
    assert hosting.offered is not None
    return cache_for(hosting.offered)


def sample_study(key: str, recipe: Recipe | None = None) -> Study:
    name = key, recipe or Recipe()
    return Study(_SAMPLES_CACHE.get(name, lambda: load_sample(*name)), _SAMPLES_CACHE, name)


def as_read() -> Study:
    """The current table before the user's changes of role."""
    if current() not in choices():
        params.complain("This link is to a table that only its owner can see. Upload the same file to use it.")
        switch_to(_opening())
    if (key := current()) == UPLOAD:
        table, own_cache = st.session_state["upload"]
        return Study(table, own_cache, UPLOAD)
    if key == OFFERED and hosting.offered:
        return Study(hosting.offered, _offered_cache(), OFFERED)
    recipe = Recipe(params.get("rows"), params.get("dataSeed"), params.get("noise") if SAMPLES[key].takes_noise else 0)
    return sample_study(key, recipe if SAMPLES[key].generated else None)


def study() -> Study:
    plain, changes = as_read(), params.get("roles")
    if not changes:
        return plain
    try:
        table = plain.cache.get((plain.key, changes), lambda: _with_changes(plain.table, changes))
    except TableError as error:
        params.complain(f"The column roles were put back as first read. {error}")
        params.clear("roles")
        return plain
    return Study(table, plain.cache, (plain.key, changes))


def scratch() -> dict[str, Any]:
    """What the session remembers of this very table but a link does not carry: a lasso, a typed row."""
    key = study().key
    if st.session_state.get("scratch", [None])[0] != key:
        st.session_state["scratch"] = key, {}
    return st.session_state["scratch"][1]


def _with_changes(table: Table, changes: str) -> Table:
    """`changes` is such as '3max.4lab.1cat': columns by position, each with a role or as a category."""
    names, full = list(table.frame), {role[:3]: role for role in ROLES}
    pairs = [(int(at), word) for at, word in re.findall(r"(\d+)([a-z]{3})", changes)]
    if any(at >= len(names) or word not in (*full, _AS_CATEGORY) for at, word in pairs):
        raise TableError("The link's roles are not for this table.")
    roles = {names[at]: full[word] for at, word in pairs if word in full}
    return table.with_roles(roles, [names[at] for at, word in pairs if word == _AS_CATEGORY])


def change_columns(roles: dict[str, str], kinds: dict[str, str]) -> None:
    """Change some roles or types, unless that would leave nothing to cluster."""
    plain, now = as_read().table, study().table
    roles, kinds, words = now.roles | roles, now.kinds | kinds, []
    for at, name in enumerate(plain.frame):
        words += [f"{at}{roles[name][:3]}"] * (roles[name] != plain.roles[name])
        words += [f"{at}{_AS_CATEGORY}"] * (kinds[name] != plain.kinds[name])
    try:
        _with_changes(plain, ".".join(words))
    except TableError as error:
        params.complain(str(error))
    else:
        params.clear("limits", "pair", "node", "cut")
        params.put(roles=".".join(words))
