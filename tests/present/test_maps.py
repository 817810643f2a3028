import numpy as np
import pytest
from scipy.spatial.distance import cdist

from chunkviz.present.records import maps
from chunkviz.project.settings import Settings
from chunkviz.project.study import Study
from chunkviz.tables.samples import Recipe, load_sample

CARS, BLOBS = Study(load_sample("cars")), Study(load_sample("blobs", Recipe(200)))


@pytest.mark.parametrize("refine", [0, 3])
def test_a_projection_shows_the_engines_own_cut(refine):
    settings = Settings(refine=refine)
    clustering, split = CARS.clustering(settings), maps.projection(CARS, settings.untrimmed(), "E")
    assert ((split.along < split.cut) == np.isin(split.rows, clustering.tree.rows(clustering.tree.find("EW")))).all()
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
