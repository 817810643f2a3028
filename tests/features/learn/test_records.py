import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import adjusted_rand_score

from chunkviz import Chunk
from chunkviz.features.learn.records import race
from chunkviz.features.learn.records.anatomy import anatomy, flat_points
from chunkviz.features.learn.records.rivals import canopy, gac, gac_labels
from chunkviz.present.records.cuts import chunk_partition
from chunkviz.project.study import Study
from chunkviz.tables.samples import Recipe, load_sample

BLOBS = Study(load_sample("blobs", Recipe(200)))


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
