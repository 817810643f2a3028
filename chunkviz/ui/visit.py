"""The one owner of a session's state: who is here, which project is open, and what of it is on disk."""

import secrets
import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from chunkviz.project.choices import Choices
from chunkviz.project.original import Source
from chunkviz.project.project import Project
from chunkviz.project.store import PROJECT_ID, Shelf
from chunkviz.tables.errors import TableError
from chunkviz.tables.samples import Recipe
from chunkviz.ui import hosting, identity, memory, sessions
from chunkviz.ui.param_kinds import Param


@dataclass(frozen=True)
class Page:
    name: str = ""
    params: Mapping[str, Param] = field(default_factory=dict)
    uses_table: bool | str = True
    """Or the name of its own flag that says so. Unless this is True, its values are no part of any project."""


@dataclass(frozen=True, eq=False)
class Refusal:
    """A file that could not be read, kept until it is dismissed so that it can be tried in another way."""

    source: Source
    error: TableError


@dataclass(eq=False)
class Open:
    """The project on screen."""

    key: str
    """A sample's name, the offered table's, or an upload's id."""
    project: Project
    stored: Choices
    """Its choices when they were last saved or loaded."""
    usual: Choices = field(default_factory=Choices)
    """What a link means when it says nothing."""
    shelf_key: str = ""

    @property
    def is_upload(self) -> bool:
        return bool(PROJECT_ID.fullmatch(self.key))


@dataclass(eq=False)
class Visit:
    shelf: Shelf
    is_known: bool
    """False if the browser sent no cookie, so that a reload would be a stranger's visit."""
    open: Open | None = None
    recipe: Recipe = field(default_factory=Recipe)
    page: Page = field(default_factory=Page)
    views: dict[str, dict[str, Any]] = field(default_factory=dict)
    """The values of pages that are about no table."""
    link: dict[str, str] | None = None
    """As last written."""
    was_changed: bool = False
    """Since then, by the user's hand on this page."""
    shown: dict[str, None] = field(default_factory=dict)
    """The messages on screen. They stay until the user's next change, since a chart too can ask for a rerun."""
    refusal: Refusal | None = None
    resting: str | None = None
    """The key of the project that was open when it went back to disk."""
    tenant: memory.Tenant = field(default_factory=memory.Tenant)

    @property
    def complaints(self) -> list[str]:
        return self.tenant.complaints

    def save(self) -> None:
        original = self.open.project.original if self.open and self.open.is_upload else None
        self.tenant.size = original.size + original.cache.size if original else 0
        if (opened := self.open) is None or opened.project.choices == opened.stored:
            return
        try:
            if not opened.is_upload or self.shelf.has(opened.key):
                self.shelf.update(opened.shelf_key, opened.stored, opened.project.choices)
            opened.stored = opened.project.choices
        except TableError as error:
            if opened.is_upload:  # a shared table's link holds the picture
                self.complaints.append(f"{error} Use Save to keep it yourself.")


def current() -> Visit:
    if "visit" not in st.session_state:
        secret = identity.secret_in(st.context.cookies)
        st.session_state["visit"] = Visit(hosting.store().shelf(secret or secrets.token_urlsafe()), bool(secret))
        memory.tenants[sessions.own_id()] = st.session_state["visit"].tenant
    visit: Visit = st.session_state["visit"]
    visit.tenant.idle_since = time.monotonic()
    return visit
