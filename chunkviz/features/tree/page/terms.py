"""The selection's terms in a link. They tell of the cells, so an upload's link has a token in their place."""

import hashlib
from dataclasses import replace
from typing import Any

from chunkviz.app import sources
from chunkviz.app.param_kinds import by_column, text
from chunkviz.present.records.map_choice import own_view
from chunkviz.project.project import Project


def _token(project: Project) -> str:
    terms: dict[str, Any] = own_view(project.choices.views, "explore", "where", {})
    if not terms or not sources.is_upload():
        return ""
    original = project.original  # whose name and length are in no link, so that the terms cannot be guessed
    token = hashlib.sha256(repr((original.table.name, len(original.table), terms)).encode()).hexdigest()[:8]
    original.cache.get(("terms", token), lambda: terms)
    return token


def _put_token(project: Project, token: str) -> None:
    """One that the server has forgotten selects nothing."""
    if sources.is_upload():
        views, terms = project.choices.views, project.original.cache.entries.get(("terms", token))
        others = {name: value for name, value in views.get("explore", {}).items() if name != "where"}
        project.choose(views=views | {"explore": others | ({"where": terms} if terms else {})})


PARAMS = {
    "where": replace(by_column(), resets=True),
    "terms": replace(text("[0-9a-f]{8}"), get=_token, put=_put_token),
}
