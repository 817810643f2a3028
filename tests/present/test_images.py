import numpy as np
import pandas as pd
import pytest
from scipy.ndimage import gaussian_filter, gaussian_filter1d
from sklearn.datasets import load_digits

from chunkviz.present.records.images import images_of
from chunkviz.project.study import Study
from chunkviz.tables.read.source import read_table
from chunkviz.tables.samples import load_sample


def study_of(values):
    return Study(read_table(pd.DataFrame(values).add_prefix("v")))


def test_the_digits_are_images_under_a_filter_too():
    images = images_of(Study(load_sample("digits").only(np.array([5, 9]))))
    assert (images.width, images.height) == (8, 8)
    pixels = images.pixels(np.array([1]))
    assert pixels.dtype == np.uint8 and np.array_equal(pixels, np.rint(load_digits().data[[9]] / 16 * 255))


@pytest.mark.parametrize("class_first", [True, False])
@pytest.mark.parametrize("on_white", [True, False])
def test_a_class_beside_the_pixels_and_a_blank_border(class_first, on_white):
    digits = load_digits()
    ink = np.pad(digits.images[:400], ((0, 0), (2, 2), (1, 1))).reshape(400, -1)
    parts = [digits.target[:400], 255 - 15 * ink if on_white else 15 * ink]
    images = images_of(study_of(np.column_stack(parts if class_first else parts[::-1])))
    assert (images.width, images.height) == (10, 12)
    assert np.array_equal(images.pixels(np.arange(3)), np.rint(ink[:3] / 16 * 255))


def test_photographs_that_fill_the_frame():
    photos = gaussian_filter(np.random.default_rng(0).normal(size=(200, 12, 16)), (0, 2, 2))
    images = images_of(study_of(photos.reshape(200, -1)))
    assert (images.width, images.height) == (16, 12)


def other_tables():
    rng = np.random.default_rng(0)

    def noise(*shape):
        return rng.normal(size=(300, *shape))

    yield "unrelated", noise(64)
    yield "spectra", gaussian_filter1d(noise(100), 6)
    yield "walks", noise(64).cumsum(axis=1)
    hours = np.arange(168)
    yield "a week of hours", noise(1) * np.sin(hours * np.pi / 12) + 0.05 * noise(168).cumsum(axis=1)
    drift = gaussian_filter1d(noise(168), 24) * 10
    yield "a season that drifts", drift * np.sin(hours * np.pi / 12 + 1) + gaussian_filter1d(noise(168), 2)
    yield "survey", (3 + noise(1) + noise(8).repeat(8, axis=1) + noise(64)).round().clip(1, 5)
    yield "grid of questions", (3 + noise(8, 1) + noise(1, 8) + 0.5 * noise(8, 8)).reshape(300, -1).round()


@pytest.mark.parametrize("values", [pytest.param(values, id=name) for name, values in other_tables()])
def test_other_tables_are_not_images(values):
    assert images_of(study_of(values)) is None
