"""The map on Explore: which one opens, what it says of itself, and how a large one settles."""

import base64
import json
import re
import time

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist

from chunkviz import Project
from chunkviz.app import settling
from chunkviz.features.tree.views import explore, prune
from chunkviz.present.records.map_choice import map_choice
from chunkviz.present.views import atlas
from chunkviz.tables.samples import load_sample
from tests.helpers.pages import mounted, start


def part(view, name):
    def unpacked(fields):
        is_packed = fields.keys() == {"dtype", "bdata"}
        return np.frombuffer(base64.b64decode(fields["bdata"]), fields["dtype"]) if is_packed else fields

    return json.loads(view.parts[name].json, object_hook=unpacked)


def table(rows, columns):
    return pd.DataFrame(np.random.default_rng(0).random((rows, columns))).add_prefix("c")


@pytest.mark.parametrize(
    ("link", "kind"), [({}, "neighbours"), ({"map": "fastmap"}, "fastmap"), ({"map": "PCA"}, "pca")]
)
def test_digits_open_on_the_neighbour_map_unless_the_link_names_another(link, kind):
    app = start(sample="digits", **link)
    assert mounted(app, "explore.js")[0]["menus"][0]["value"] == kind
    assert ("map" in app.query_params) == bool(link)


def test_a_table_that_is_flat_already_opens_on_fastmaps_axes():
    flat = table(500, 2).eval("c2 = c0 + c1").eval("c3 = c0 - c1")
    assert [map_choice(Project(frame), "explore").kind for frame in (flat, table(500, 2))] == ["fastmap"] * 2


@pytest.mark.parametrize("kind", ["neighbours", "fastmap", "pca"])
def test_the_stated_share_and_the_lines_are_of_the_true_neighbours(kind):
    project = Project(table(300, 6)).choose(views={"explore": {"map": kind}})
    view = explore.view(project)
    places = np.column_stack([part(view, "plane")[side] for side in "xy"]).astype(float)
    matrix, places = project.table.decision_matrix(), places / np.ptp(places, axis=0)
    true, beside = (np.argsort(cdist(each, each), axis=1)[:, 1:16] for each in (matrix, places))
    share = np.mean([np.isin(one, other).mean() for one, other in zip(true, beside, strict=True)])
    caption = view.facts["caption"]
    assert float(re.search(r"keeps ([\d.]+)%", caption)[1]) == pytest.approx(100 * share, abs=0.6)
    assert "judged" not in caption and ("islands" in caption) == (kind == "neighbours")
    assert (part(view, "neighbours")["nearest"].reshape(300, 15) == true).all()


def test_a_large_table_has_a_rough_map_first_and_every_row_on_each():
    project = Project(table(30_000, 5)).set_roles({"c4": "minimize", "c3": "maximize"}).select(row=77)
    project.choose(views={"explore": {"map": "neighbours"}})
    choice = map_choice(project, "explore")
    rough = explore.view(project, atlas.Showing(choice, rough=settling.rough_map(project.study, choice)))
    assert rough.facts["isSettling"] and "rough" in rough.facts["caption"] and "regions" not in rough.parts
    while settling.rough_map(project.study, choice):
        time.sleep(0.02)
    final = explore.view(project, atlas.Showing(choice))
    assert not final.facts["isSettling"] and "judged on 400 rows" in final.facts["caption"]
    assert {np.isfinite(part(view, "plane")["x"]).sum() for view in (rough, final, prune.view(project))} == {30_000}
    assert part(rough, "plane")["axes"] == part(final, "plane")["axes"]
    matrix = project.table.decision_matrix()
    assert part(final, "neighbours")["nearest"].tolist() == np.argsort(cdist(matrix[[77]], matrix)[0])[1:16].tolist()


@pytest.mark.parametrize("axes", [{}, {"x": "Latitude", "y": "Longitude"}])
def test_places_on_earth_are_the_right_way_round_and_to_scale(axes):
    frame = table(50, 2).assign(Latitude=np.linspace(59, 61, 50), Longitude=np.linspace(5, 30, 50))
    plane = part(explore.view(Project(frame).choose(views={"explore": {"map": "columns", **axes}})), "plane")
    assert (plane["x"] == frame.Longitude).all() and (plane["y"] == frame.Latitude).all()
    assert plane["axes"]["yaxis"]["scaleratio"] == pytest.approx(2)
    other = Project(frame).choose(views={"explore": {"map": "columns", "x": "c0", "y": "Latitude"}})
    assert "scaleratio" not in part(explore.view(other), "plane")["axes"]["yaxis"]


def test_only_a_table_of_images_sends_images_and_it_sends_those_asked_for():
    digits = Project(load_sample("digits"))
    view = explore.view(digits, atlas.Showing(map_choice(digits, "explore"), thumbnails=[5, -1, 10**6]))
    more, cells = part(view, "moreThumbnails"), digits.table.frame[digits.table.decisions].iloc[5].to_numpy(float)
    assert more["rows"].tolist() == [5] and (more["pixels"] == np.rint(cells / 16 * 255)).all()
    assert "thumbnails" not in explore.view(Project(table(200, 64))).parts


@pytest.mark.parametrize("rows", [1, 2, 3])
@pytest.mark.parametrize("kind", ["neighbours", "pca"])
def test_the_least_tables_have_a_map(rows, kind):
    view = explore.view(Project(table(rows, 3).assign(c0=np.arange(rows))).choose(views={"explore": {"map": kind}}))
    assert np.isfinite(part(view, "plane")["x"]).sum() == rows
