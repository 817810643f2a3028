import json
import threading

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist
from sklearn.metrics import adjusted_rand_score

from chunkviz import Chunk
from chunkviz.engine.tree import Status
from chunkviz.features.learn.records import race
from chunkviz.features.learn.records.anatomy import anatomy, flat_points
from chunkviz.features.learn.records.rivals import canopy, gac, gac_labels
from chunkviz.features.tree.records import profiles
from chunkviz.present.figures.base import literal
from chunkviz.present.figures.palette import node_styles, path_style
from chunkviz.present.records import maps
from chunkviz.present.records.cuts import chunk_partition
from chunkviz.present.records.outline import node_name, trace, tree_json
from chunkviz.project.cache import Cache
from chunkviz.project.settings import Settings
from chunkviz.project.study import DRAWN_ROWS, Study
from chunkviz.tables.samples import Recipe, load_sample

CARS, BLOBS = Study(load_sample("cars")), Study(load_sample("blobs", Recipe(200)))


def test_the_trace_and_the_names():
    tree = Chunk(2, start="first", prune=True, prune_depth=1).fit([[9], [0], [1]], goals=[0, 1, 0]).tree_
    assert trace(tree) == ["3", "|.. 2", "|.. |.. 1.", "|.. |.. 1. pruned", "|.. 1."]
    assert [node_name(tree, node) for node in range(5)] == [
        "all rows",
        "above leaf 0",
        "leaf 0",
        "pruned branch",
        "leaf 1",
    ]


def test_the_json_holds_every_row_once_under_its_leaf():
    clustering = CARS.clustering(Settings(prune=True))
    labels, waiting = {}, [json.loads(tree_json(clustering))["root"]]
    for node in waiting:
        waiting += [node[side] for side in ("west", "east") if side in node]
        labels |= dict.fromkeys(node.get("rows", []), -1 if node.get("leaf") is None else node["leaf"])
    assert [labels[row] for row in range(406)] == clustering.tree.labels().tolist()


@pytest.mark.parametrize("refine", [0, 3])
def test_a_projection_shows_the_engines_own_cut(refine):
    settings = Settings(refine=refine)
    clustering, split = CARS.clustering(settings), maps.projection(CARS, settings.untrimmed(), "E")
    assert ((split.along < split.cut) == clustering.within(clustering.tree.find("EW"), split.rows)).all()
    assert split.bar_counts.sum() == split.size
    assert (
        split.bar_counts[split.bar_edges[1:] <= split.cut + 1e-9].sum()
        == clustering.tree.size[clustering.tree.find("EW")]
    )
    if not refine:
        matrix = CARS.matrix("decisions")
        from_west = cdist(matrix[split.rows], matrix[[split.west]])[:, 0] / matrix.shape[1] ** 0.5
        assert np.hypot(split.along, split.off) == pytest.approx(from_west, abs=1e-4)


def test_fastmaps_two_axes_keep_the_distances_of_a_flat_table():
    places = np.column_stack([axis.values for axis in maps.fastmap_plane(BLOBS, Settings())])
    ours, true = cdist(places, places), cdist(*[BLOBS.matrix("decisions")] * 2)
    assert ours / ours.max() == pytest.approx(true / true.max(), abs=1e-5)


def test_a_lasso_takes_the_rows_inside_it():
    plane = maps.column_axis(BLOBS, "x"), maps.column_axis(BLOBS, "y")
    x, y = plane[0].values, plane[1].values
    assert (
        maps.rows_inside(plane, [0, 14, 0], [0, 0, 14]).tolist()
        == np.flatnonzero((x > 0) & (y > 0) & (x + y < 14)).tolist()
    )


def test_profiles_are_means_of_the_values_present():
    clustering, facts = CARS.clustering(Settings(min_size=50)), profiles.profiles(CARS, Settings().untrimmed())
    names, nodes = [feature.name for feature in facts.features], np.arange(len(clustering.tree))
    for node, means in zip(nodes, facts.means(facts.effects(clustering.tree, nodes)), strict=True):
        rows = CARS.table.frame.take(clustering.tree.rows(node))
        assert means[names.index("horsepower")] == pytest.approx(rows.horsepower.mean())
        assert means[names.index("origin = Japan")] == pytest.approx((rows.origin == "Japan").mean())


def test_a_sample_keeps_the_poles_and_the_front():
    study = Study(load_sample("diamonds"))
    tree = study.clustering(Settings()).tree
    drawn, splits = study.drawn(tree), tree.status == Status.SPLIT
    assert len(drawn) < 2 * DRAWN_ROWS
    assert {*tree.splits.west[splits], *tree.splits.east[splits], *study.goals().front} <= set(drawn)


def test_a_niches_colour_follows_its_path_and_differs_from_its_siblings():
    tree = CARS.clustering(Settings(min_size=2, max_depth=16)).tree
    styles, splits = node_styles(tree), tree.status == Status.SPLIT
    assert styles.tolist() == [path_style(tree.path(node)) for node in range(len(tree))]
    assert (styles[tree.left[splits]] != styles[tree.right[splits]]).all()


def test_chart_text_is_escaped():
    assert literal("<b>$x$ %{x} &") == "&lt;b&gt;&#36;x&#36; &#37;&#123;x} &amp;"


def test_the_cache_is_bounded_by_size_and_makes_each_thing_once():
    cache, made = Cache(5_500_000), []
    threads = [
        threading.Thread(target=cache.get, args=("a", lambda: made.append(np.sort(np.random.rand(10**6)))))
        for _ in range(6)
    ]
    for action in ("start", "join"):
        for thread in threads:
            getattr(thread, action)()
    for key in range(8):
        cache.get(key, lambda: np.zeros(10**6, np.uint8))
    assert (len(made), sorted(cache.entries)) == (1, [3, 4, 5, 6, 7])


def test_the_lessons_split_and_its_drawn_cut_are_the_engines():
    points = flat_points(BLOBS)
    split, partition = anatomy(points, 0), chunk_partition(points, Chunk(max_depth=1, scale=False, start="first"))
    assert (split.is_west == (partition.tree.labels() == 0)).all()
    assert [split.triangle(row).x for row in range(len(points))] == pytest.approx(split.x, abs=1e-4)
    assert (partition.cuts[0] - points[split.west]) @ split.direction == pytest.approx([split.cut] * 2, abs=1e-4)


def test_gac_merges_nearest_neighbours_round_by_round():
    points = np.array([[0], [1], [10], [12], [50]], np.float32)
    expected = {4: ([0, 0, 1, 2, 3], 10), 3: ([0, 0, 1, 1, 2], 10), 2: ([0, 0, 0, 0, 1], 13), 1: ([0] * 5, 14)}
    for clusters, (labels, distances) in expected.items():
        merges, measured = gac(points, clusters)
        assert (pd.factorize(gac_labels(merges, 5))[0].tolist(), measured) == (labels, distances)


def test_gac_and_canopy_find_clear_groups():
    points, truth = BLOBS.matrix("decisions"), BLOBS.table.frame.blob
    labels, distances = canopy(points, 0.24, 0.36, 5)
    assert adjusted_rand_score(truth, labels) > 0.9
    assert adjusted_rand_score(truth, gac_labels(gac(points, 4)[0], len(points))) > 0.9
    assert distances < 6 * len(points) * len(set(labels))  # what plain k-means would take


def test_the_race_counts_distances_and_measures_scatter():
    laps = race.to_single_rows(BLOBS)
    assert [lap.rows for lap in laps["GAC"]] == [32, 64, 128, 200]
    assert laps["GAC"][2].distances > 128 * 127 / 2 > laps["CHUNK"][2].distances >= 3 * 128 * 7
    points, labels = BLOBS.matrix("decisions"), np.arange(200) % 7
    expected = (pd.DataFrame(points).groupby(labels).var(ddof=0).sum(axis=1) * np.bincount(labels)).sum()
    assert race.within_scatter(points, labels) == pytest.approx(expected, rel=1e-4)
