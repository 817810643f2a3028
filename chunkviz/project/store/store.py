"""A data folder as a whole: whose shelves it has, how much it may hold, and what it lets go."""

import shutil
import time
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from sqlite3 import Connection

from chunkviz.common import TERM_DAYS
from chunkviz.project.store import folders, history, table_files
from chunkviz.project.store.database import DAMAGED, Database, StoreError

DAY_SECONDS = 24 * 3600
CLASS_MEGABYTES = 4096
SERVED = "served"
_VISITORS_SHARE = 1 / 4


@dataclass(frozen=True)
class Store:
    """A class's work is kept for a term, within `cap` bytes. The host's, and all that was done alone, has no bound."""

    folder: Path
    for_class: bool = False
    cap: int = CLASS_MEGABYTES * 2**20

    @cached_property
    def database(self) -> Database:
        database = Database(self.folder)
        with suppress(StoreError), database.writing() as db:  # else the first use reports it, and `tidy` tries again
            folders.take_in(db, self.folder)
        return database

    def last_damage(self) -> Path | None:
        """The database that was last set aside, if it is still there."""
        return max(self.folder.glob(f"{DAMAGED}*.sqlite"), default=None) if self.database else None

    def tidy(self) -> None:
        """Drop what a killed server left, and a class's old work. That goes even if the server is now for one user."""
        table_files.clear_drafts(self.folder)
        with self.database.writing() as db:
            folders.take_in(db, self.folder)
            term_ago = time.time() - TERM_DAYS * DAY_SECONDS
            old = db.execute("SELECT number FROM project WHERE NOT is_lasting AND used < ?", (term_ago,)).fetchall()
            for (project,) in old:
                self.drop(db, project)
            for project, folder in db.execute("SELECT number, folder FROM project WHERE about NOT NULL").fetchall():
                for path in (self.folder / folder).glob("table-*.chunkviz"):
                    if not history.mentions(db, project, path.name):
                        path.unlink()
            for edition in (self.folder / SERVED).glob("*"):
                is_used = db.execute("SELECT 1 FROM project WHERE key = ?", (edition.name,)).fetchone()
                if not is_used and time.time() - edition.stat().st_mtime > DAY_SECONDS:
                    shutil.rmtree(edition)
        if old:
            self.database.scrub()

    def drop(self, db: Connection, project: int) -> None:
        """The files go first, since on a full disk the database needs their room."""
        (folder,) = db.execute("SELECT folder FROM project WHERE number = ?", (project,)).fetchone()
        if folder and (path := self.folder / folder).exists():
            shutil.rmtree(path)
            with suppress(OSError):
                path.parent.rmdir()
        db.execute("DELETE FROM project WHERE number = ?", (project,))

    def make_room(self, db: Connection, visitor: str, more: int) -> None:
        """Drop the tables that have lain longest, but none that was used in the last day. Else raise a StoreError."""
        rows = db.execute(
            "SELECT number, visitor, folder, used FROM project WHERE NOT is_lasting AND about NOT NULL ORDER BY used"
        ).fetchall()
        sizes = {project: table_files.bytes_in(self.folder / folder) for project, _, folder, _ in rows}
        share = self.cap * _VISITORS_SHARE
        if sum(sizes[project] for project, whose, _, _ in rows if whose == visitor) + more > share:
            raise StoreError(
                f"This server keeps at most {share / 2**20:,.0f} MB for each visitor. "
                "Delete one of your tables, or bring a smaller one."
            )
        idle = [project for project, _, _, used in rows if time.time() - used > DAY_SECONDS]
        excess = sum(sizes.values()) + more - self.cap
        if excess > sum(sizes[project] for project in idle):
            raise StoreError("This server has no room to keep more tables. Delete one of yours, or tell its host.")
        for project in idle:
            if excess > 0:
                excess -= sizes[project]
                self.drop(db, project)
