import os
import stat
import time
from dataclasses import replace

import pytest

from chunkviz import TableError
from chunkviz.project.choices import Choices
from chunkviz.project.original import Source
from chunkviz.project.store import Store

TABLE = Source("t.csv", b"a,b\n1,2\n3,5\n4,9\n")


def age(shelf, key, hours):
    os.utime(shelf.folder / key, (then := time.time() - 3600 * hours, then))


def test_only_the_owners_secret_finds_a_project_and_only_the_user_can_read_it(tmp_path):
    key = Store(tmp_path / "data").shelf("secret").add(TABLE.read(), Choices(title="mine"))
    store = Store(tmp_path / "data")
    assert [entry.title for entry in store.shelf("secret").entries()] == ["mine"]
    assert store.shelf("secret").original(key).table.frame.b.tolist() == [2, 5, 9]
    assert not store.shelf("other").has(key) and not store.shelf("other").entries()
    for path in tmp_path.rglob("*"):
        assert "secret" not in str(path.relative_to(tmp_path))
        assert os.name != "posix" or not stat.S_IMODE(path.stat().st_mode) & 0o077
    store.shelf("secret").delete(key)
    assert not [path for path in tmp_path.rglob("*") if path.is_file()]


def test_a_class_is_forgotten_after_a_day_and_the_hosts_own_work_never(tmp_path):
    own, visitor = Store(tmp_path).shelf("a"), Store(tmp_path, for_class=True).shelf("a")
    kept, old, used, new = (shelf.add(TABLE.read(), Choices()) for shelf in (own, visitor, visitor, visitor))
    for shelf, key, hours in ((own, kept, 9000), (visitor, old, 25), (visitor, used, 25), (visitor, new, 23)):
        age(shelf, key, hours)
    visitor.choices(used)
    visitor.store.forget_old()
    assert (own.has(kept), {entry.id for entry in visitor.entries()}) == (True, {used, new})


def test_a_class_has_a_cap_for_each_visitor_and_for_all(tmp_path):
    store, causes = Store(tmp_path, for_class=True, cap=200_000), []
    for visitor in "abcdefgh":
        with pytest.raises(TableError) as refusal:
            for _ in range(50):
                store.shelf(visitor).add(TABLE.read(), Choices())
        causes.append(str(refusal.value))
    assert "each visitor" in causes[0] and "no room" in causes[-1]
    assert 30_000 < sum(path.stat().st_size for path in tmp_path.rglob("*") if path.is_file()) <= 200_000
    assert all(store.shelf("a").original(entry.id) for entry in store.shelf("a").entries())


def test_an_idle_tab_does_not_undo_anothers_work(tmp_path):
    shelf, start = Store(tmp_path).shelf("a"), Choices(roles={"a": "label"})
    key = shelf.add(TABLE.read(), start)
    shelf.update(key, start, replace(start, roles={"b": "minimize"}))
    shelf.update(key, start, replace(start, title="renamed"))
    assert shelf.choices(key) == Choices(title="renamed", roles={"b": "minimize"})
