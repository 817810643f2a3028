"""The projects that a server keeps on disk, each visitor's in a folder that only their secret names.

own/ or class/ → the visitor → the project → about.json, choices.json and, for an upload, table.chunkviz
"""

import hashlib
import json
import os
import re
import secrets
import shutil
import threading
import time
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any
from weakref import WeakValueDictionary

from pydantic import TypeAdapter

from chunkviz.files import replacing, write_atomically
from chunkviz.project import file
from chunkviz.project.choices import Choices
from chunkviz.project.original import Original
from chunkviz.tables.errors import TableError

CLASS_SECONDS, CLASS_MEGABYTES = 24 * 3600, 4096
PROJECT_ID = re.compile("[0-9a-f]{12}")
_VISITORS_SHARE = 1 / 4
_ABOUT, _CHOICES, _TABLE = "about.json", "choices.json", "table.chunkviz"
_PRIVATE_FILE, _PRIVATE_FOLDER = 0o600, 0o700
_CHOICE_RECORDS = TypeAdapter(Choices)

_choosing, _counting = threading.Lock(), threading.Lock()
_in_memory: WeakValueDictionary[tuple[Path, int], Original] = WeakValueDictionary()
"""A visitor's tabs, and the sessions that reloading leaves behind, share one copy of a table."""


@dataclass(frozen=True)
class About:
    name: str
    rows: int
    columns: int
    family: str
    """The same for the sheets of one upload."""
    sheet: str | None = None


@dataclass(frozen=True)
class Entry:
    id: str
    about: About
    title: str
    used: float


@dataclass(frozen=True)
class Store:
    """A class's store forgets work that lay unused for a day, and has a cap in bytes."""

    folder: Path
    for_class: bool = False
    cap: int = CLASS_MEGABYTES * 2**20

    @property
    def visitors(self) -> Path:
        return self.folder / ("class" if self.for_class else "own")

    def shelf(self, secret: str) -> "Shelf":
        # Hashed, so that a listing of the folder gives no one a visitor's cookie.
        return Shelf(self, self.visitors / hashlib.sha256(secret.encode()).hexdigest()[:32])

    def forget_old(self) -> None:
        """A class's leftovers go even if the server is now for one user."""
        for project in self.folder.glob("class/*/*"):
            with suppress(OSError):
                if time.time() - project.stat().st_mtime > CLASS_SECONDS:
                    shutil.rmtree(project)
                    project.parent.rmdir()


@dataclass(frozen=True)
class Shelf:
    """One visitor's projects. An upload goes by its id; the choices made on a shared table go by any other key."""

    store: Store
    folder: Path

    def entries(self) -> list[Entry]:
        """The uploads, the last used first."""
        found = []
        for folder in self.folder.glob("*"):
            with suppress(OSError, ValueError, TypeError):
                about, used = About(**json.loads((folder / _ABOUT).read_bytes())), folder.stat().st_mtime
                title = self._record(folder.name).get("title") or " · ".join(filter(None, (about.name, about.sheet)))
                found.append(Entry(folder.name, about, title, used))
        return sorted(found, key=lambda entry: -entry.used)

    def has(self, id_: str) -> bool:
        return bool(PROJECT_ID.fullmatch(id_)) and (self.folder / id_ / _ABOUT).exists()

    def add(self, original: Original, choices: Choices, family: str | None = None) -> str:
        id_ = secrets.token_hex(6)
        try:
            self.update(id_, choices, choices)
            self.put_table(id_, original, family or id_)
        except BaseException:
            self.delete(id_)
            raise
        return id_

    def put_table(self, id_: str, original: Original, family: str) -> None:
        """Raises a TableError if there is no room, and then leaves any earlier table whole."""
        table, path = original.table, self.folder / id_ / _TABLE
        sheet = table.reading.layout.sheet if len(table.reading.sheets) > 1 else None
        with self._reporting():
            self._check_room(len(original.source.data) if original.source else 0, path)
            with replacing(path, _PRIVATE_FILE) as out:
                file.write(out, table, original.source, Choices(), zipfile.ZIP_STORED)
                out.flush()
                self._check_room(0, path)  # the draft is on disk by now, and counts
            about = About(table.name, len(table), len(table.kinds), family, sheet)
            write_atomically(path.with_name(_ABOUT), json.dumps(asdict(about)), _PRIVATE_FILE)
            _in_memory[path, path.stat().st_mtime_ns] = original

    def size_to_open(self, id_: str) -> int:
        """About the memory that an upload takes to open; none if another tab has it open."""
        path = self.folder / id_ / _TABLE
        with self._reporting("opened"):
            about, stored = About(**json.loads(path.with_name(_ABOUT).read_bytes())), path.stat()
        return 0 if (path, stored.st_mtime_ns) in _in_memory else 2 * stored.st_size + 24 * about.rows * about.columns

    def original(self, id_: str) -> Original:
        path = self.folder / id_ / _TABLE
        with self._reporting("opened"), path.open("rb") as opened:
            key = path, os.fstat(opened.fileno()).st_mtime_ns
            return _in_memory.get(key) or _in_memory.setdefault(key, file.read(opened, float("inf"))[0])

    def choices(self, key: str) -> Choices | None:
        """Reading them counts as using the project."""
        with suppress(OSError, ValueError):
            os.utime(self.folder / key)
            return _CHOICE_RECORDS.validate_json((self.folder / key / _CHOICES).read_bytes())
        return None

    def update(self, key: str, before: Choices, after: Choices) -> None:
        """Store what changed and no more, so that an idle tab never undoes the work of another."""
        old, new = (_CHOICE_RECORDS.dump_python(choices, mode="json") for choices in (before, after))
        with self._reporting(), _choosing:
            if not (self.folder / key).exists():
                self._check_room(0, self.folder / key)
                for folder in (self.store.folder, self.store.visitors, self.folder, self.folder / key):
                    folder.mkdir(_PRIVATE_FOLDER, parents=True, exist_ok=True)
            record = merged(self._record(key) or new, old, new)
            write_atomically(self.folder / key / _CHOICES, json.dumps(record), _PRIVATE_FILE)

    def delete(self, id_: str) -> None:
        if PROJECT_ID.fullmatch(id_):
            shutil.rmtree(self.folder / id_, ignore_errors=True)

    def _record(self, key: str) -> dict[str, Any]:
        with suppress(OSError, ValueError):
            return dict(json.loads((self.folder / key / _CHOICES).read_bytes()))
        return {}

    def _check_room(self, more: int, replaced: Path) -> None:
        if not self.store.for_class:
            return
        share = int(self.store.cap * _VISITORS_SHARE)
        with _counting:
            if _bytes_under(self.folder, replaced) + more > share:
                raise TableError(
                    f"This server keeps at most {share / 2**20:,.0f} MB for each visitor. "
                    "Delete one of your tables, or bring a smaller one."
                )
            if _bytes_under(self.store.visitors, replaced) + more > self.store.cap:
                raise TableError("This server has no room to keep more tables. Delete one of yours, or tell its host.")

    @contextmanager
    def _reporting(self, deed: str = "kept") -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise TableError(f"Your work could not be {deed} on the server's disk: {error.strerror}.") from None


def merged(stored: dict[str, Any], old: dict[str, Any], new: dict[str, Any]) -> dict[str, Any]:
    """`stored`, with the changes that lead from `old` to `new`."""
    result = {key: value for key, value in stored.items() if key in new or key not in old}
    for key, value in new.items():
        if all(isinstance(part.get(key), dict) for part in (stored, old, new)) and key != "selection":
            result[key] = merged(stored[key], old[key], value)
        elif key not in old or value != old[key]:
            result[key] = value
    return result


def _bytes_under(folder: Path, but: Path) -> int:
    total = 0
    for path in folder.rglob("*"):
        with suppress(OSError):  # it may go while we count
            total += path.stat().st_size * (path != but)
    return total
