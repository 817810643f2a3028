import io
import json
import zipfile

import numpy as np
import pandas as pd
import pytest

from chunkviz import Chunk, Project, TableError, load_sample, read_table
from chunkviz.project import file
from chunkviz.project.choices import Selection
from chunkviz.project.opening import open_source
from chunkviz.project.original import Source
from chunkviz.project.settings import Settings
from chunkviz.tables import export
from chunkviz.tables.encoder import NewRowsWarning
from chunkviz.tables.samples import SAMPLES
from tests.helpers.paths import STORED

CARS = load_sample("cars")
SHOPS = "Shops in May\n\nshop;code;opened;kind;area;rent-;sales+\n" + "".join(
    f"=s{n};{n % 4:03};{2000 + n}-03-{n + 1:02};{['Cafe', 'Bar', 'Deli', 'cafe'][n % 3 if n else 3]};"
    f"{'tbc' if n == 5 else f'{n * 7 % 23},5'};{n * 5 % 11};{n * 3 % 13}\n"
    for n in range(24)
)


def shops():
    return open_source(Source("shops.csv", SHOPS.encode(), {"decimal": ","}))


def repacked(data, **parts):
    out = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as new:
        for name in old.namelist():
            change = parts.get(name.split(".")[0], lambda part: part)
            if (part := change(old.read(name))) is not None:
                new.writestr(name, part)
    return out.getvalue()


def manifest_with(**changes):
    return lambda part: json.dumps(json.loads(part) | changes)


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"max_leaves": np.int64(7), "refine": 3, "random_state": 4},
        {"min_size": 2, "max_depth": None},
        {"prune": True, "prune_depth": 0, "wriggle": 0.3, "wriggle_unit": "sd"},
    ],
)
def test_a_project_makes_chunks_tree_and_keeps_it_through_a_save(settings):
    expected = Chunk(scale=False, **settings).fit(CARS.decision_matrix(), goals=CARS.goal_matrix()).labels_
    project = Project(CARS, **settings)
    assert project.leaves.tolist() == expected.tolist() == Project.open(project.to_bytes()).leaves.tolist()


@pytest.mark.parametrize("key", SAMPLES)
def test_every_sample_opens_as_it_was_saved(key):
    table = load_sample(key)
    back = Project.open(Project(table).to_bytes()).table
    pd.testing.assert_frame_equal(back.frame, table.frame, check_exact=True)
    for part in ("roles", "kinds", "name", "reading", "declared_bounds", "picture_side"):
        assert getattr(back, part) == getattr(table, part)


def test_every_choice_and_every_cell_as_written_is_saved(tmp_path):
    project = shops().set(max_depth=2).set_roles({"opened": "decision"}).set_limits({"kind": ["Bar"]})
    project.rename("area", "m²").prepare("m²", weight=2, scale="log").set_filter({"rent-": (1, None)})
    project.select(lasso=[2, 5]).choose(title="May").save(tmp_path / "a.chunkviz")
    back = Project.open(tmp_path / "a.chunkviz")
    assert (back.choices, back.original.source.options) == (project.choices, {"decimal": ","})
    assert back.original.source.data == SHOPS.encode()
    ours, theirs = (export.to_csv(export.with_leaves(p.table, p.leaves)) for p in (project, back))
    assert ours == theirs
    assert b"tbc" in theirs and b"left out" in theirs


def test_a_file_of_version_1_opens_whole():
    """The file is never made again: it stands for what users have stored."""
    project, expected = Project.open(STORED / "version-1.chunkviz"), json.loads((STORED / "version-1.json").read_text())
    assert project.leaves.tolist() == expected["leaves"]
    assert export.to_csv(export.with_columns(project.table, {})).decode() == expected["rows"]
    assert project.choices.settings == Settings(3, 4, 2, refine=1, prune=True, wriggle=0.3, prune_depth=1)
    assert (project.title, project.table.roles["opened"], project.limits) == ("May", "decision", {"kind": ["Bar"]})
    assert (project.table.preparation("m²").scale, project.selected.tolist()) == ("log", [2, 5])
    assert project.original.source.options == {"decimal": ","}
    assert project.choices.views["explore"] == {"colour": "kind"}
    assert project.choices.grouping.n_groups == 2
    assert (project.choices.weights["rent-"], project.choices.aim) == (80, "front")
    assert project.table.whole.frame["sales+"].tolist()[:3] == [0, 3, 9.5]  # the last is a run's result


@pytest.mark.parametrize(
    ("damage", "words"),
    [
        (lambda data: data[: len(data) // 2], "damaged"),
        (lambda data: b"", "damaged"),
        (lambda data: repacked(data, table=lambda _: None), "damaged"),
        (lambda data: repacked(data, table=lambda part: part[:-30]), "damaged"),
        (lambda data: repacked(data, chunkviz=lambda _: b"[]"), "damaged"),
        (lambda data: repacked(data, chunkviz=manifest_with(columns=[])), "damaged"),
        (lambda data: repacked(data, chunkviz=manifest_with(choices={"settings": {"min_size": 0}})), "min_size"),
        (lambda data: repacked(data, chunkviz=manifest_with(choices={"selection": {"lasso": "abc"}})), "damaged"),
        (lambda data: repacked(data, chunkviz=lambda part: part.replace(b'"category"', b'"date"')), "damaged"),
        (lambda data: repacked(data, chunkviz=manifest_with(source={"name": "a", "options": {"x": 1}})), "damaged"),
        (lambda data: repacked(data, chunkviz=manifest_with(version=99, columns=7)), "newer chunkviz"),
        (lambda data: repacked(data, chunkviz=lambda part: part + b" " * 2**25), "limit of 32 MB"),
    ],
)
def test_a_bad_file_gets_a_clear_message(damage, words):
    with pytest.raises(TableError, match=words):
        Project.open(damage(shops().to_bytes()))


def test_flipped_bytes_never_open_as_another_project():
    project = shops()
    data, rng, refused = project.to_bytes(), np.random.default_rng(0), 0
    for at in rng.integers(len(data), size=150):
        try:
            back = Project.open(data[:at] + bytes([data[at] ^ 0x55]) + data[at + 1 :])
        except TableError:
            refused += 1
        else:
            assert back.table.frame.equals(project.table.frame) and back.choices == project.choices
    assert refused > 100


def test_a_project_near_the_limit_drops_its_source_and_one_past_it_is_not_saved(monkeypatch):
    project = shops()
    monkeypatch.setattr(file, "MAX_BYTES", len(project.to_bytes()) - 1)
    assert Project.open(project.to_bytes()).original.source is None
    monkeypatch.setattr(file, "MAX_BYTES", 100)
    with pytest.raises(TableError, match="200 MB"):
        project.to_bytes()


@pytest.mark.parametrize("key", ["cars", "penguins", "diamonds"])
@pytest.mark.filterwarnings("ignore::chunkviz.tables.encoder.NewRowsWarning")
def test_a_tables_own_last_rows_go_to_their_own_leaves(key):
    table = load_sample(key)
    project = Project(table, prune=bool(table.goals), refine=1)
    last = table.frame.tail(80)
    assert (table.decision_matrix(last) == table.decision_matrix()[-80:]).all()
    for rows in (last, last.iloc[:, ::-1].rename(columns=str.upper), last.to_csv(index=False).encode()):
        assigned = project.assign(rows)
        assert assigned.leaf.dtype.kind == "i"
        assert assigned.leaf.tolist() == project.leaves[-80:].tolist()
    assert project.assign(last).index.equals(last.index)
    assert len(project.assign(last[:0])) == 0


def test_one_new_row_is_read_as_the_table_was():
    project = shops().set_roles({"code": "decision", "opened": "decision"}).rename("area", "m²").set(min_size=2)
    lines = SHOPS.splitlines()
    for row in (1, 8, 23):
        assert project.assign(f"{lines[2]}\n{lines[3 + row]}\n".encode()).leaf.tolist() == [project.leaves[row]]


def test_unseen_categories_and_missing_columns_are_reported():
    project, rows = Project(CARS), CARS.frame.head(3)
    with pytest.warns(NewRowsWarning, match="“origin”, the table never has “Korea”, found in 2 new rows"):
        project.assign(rows.assign(origin=["Korea", " usa", "Korea"]))
    with pytest.warns(NewRowsWarning, match="“year” has no usable value in 1 new row"):
        project.assign(rows.assign(year=[1970, "soon", 1971]))
    with pytest.raises(TableError, match="“cylinders”, “year”"):
        project.assign(rows.drop(columns=["year", "cylinders"]))
    assert project.assign(rows.assign(leaf="mine")).leaf_2.tolist() == ["mine"] * 3


def test_a_refused_change_leaves_the_project_as_it_was():
    project = shops()
    before = project.choices
    for change in (
        lambda: project.set(min_size=1),
        lambda: project.set_roles({"kind": "minimize"}),
        lambda: project.set_roles({"aera": "label"}),
        lambda: project.set_filter({"area": (99, None)}),
        lambda: project.set_limits({"area": "large"}),
        lambda: project.rename("area", "kind"),
        lambda: project.prepare("kind", scale="log"),
        lambda: project.prepare("area", weight=0),
        lambda: Project(load_sample("penguins"), prune=True),
    ):
        with pytest.raises(ValueError):
            change()
        assert project.choices == before


def test_choices_follow_their_columns_by_name():
    choices = shops().set_roles({"area": "maximize"}).set_limits({"rent-": (2, 5)}).choices
    frame = shops().table.frame
    moved = Project(frame[["rent-", "kind", "area"]]).choose(roles=choices.roles, limits=choices.limits)
    assert (moved.table.roles["area"], moved.limits) == ("maximize", {"rent-": [2, 5]})
    assert Project(frame[["kind", "sales+"]]).choose(roles=choices.roles, limits=choices.limits).limits == {}


def test_a_filter_moves_neither_row_numbers_nor_the_selection():
    project = Project(CARS).select(lasso=[61, 300, 405])
    project.set_filter({"origin": ["Japan", "USA"], "year": (1971, None)})
    kept = CARS.frame.origin.isin(["Japan", "USA"]) & (CARS.frame.year >= 1971)
    assert (
        project.leaves.tolist()
        == Project(read_table(CARS.frame[kept].reset_index(drop=True)).with_roles(CARS.roles)).leaves.tolist()
    )
    assert project.table.row_names(project.selected) == CARS.row_names([row for row in (61, 300, 405) if kept[row]])
    exported = export.with_leaves(project.table, project.leaves)
    assert ((exported.leaf == "left out") == ~kept).all()
    assert project.set_filter({}).choices.selection != Selection()
