"""Tables with and without groups, and other ways to write the same table down."""

import numpy as np
import pandas as pd

CENTRES = np.array([[30, 38, 30, 22], [38, 38, 30, 38], [30, 30, 38, 30]])


def table(seed, rows=240, has_groups=True):
    """A frame, and each row's true group. Without groups, each column is a hill of its own."""
    rng = np.random.default_rng(seed)
    kinds = rng.integers(3, size=rows) if has_groups else np.zeros(rows, int)
    values = CENTRES[kinds] + rng.normal(size=(rows, 4))
    return pd.DataFrame(values.round(2), columns=["length", "width", "mass", "speed"]), kinds


# Each way takes a frame and a generator. The index of what it returns names the row that each came from.


def reordered(frame, rng):
    return frame.take(rng.permutation(len(frame)))


def in_other_units(frame, rng):
    return frame.assign(length=frame["length"] / 2540, mass=32 - 1.8 * frame["mass"])


def repeated(frame, rng):
    return reordered(frame.take(np.repeat(range(len(frame)), rng.integers(1, 25, len(frame)))), rng)


def replicated(frame, rng):
    copies = frame[:90].take(np.repeat(range(90), 8))
    return copies + rng.normal(0, 0.04, copies.shape)


def read_again(frame, rng):
    """The settings are the same, and the reading is noisy."""
    copies = frame[:90].take(np.repeat(range(90), rng.integers(4, 14, 90)))
    return copies.assign(speed=copies["speed"] + rng.normal(0, 0.7, len(copies)))


def blanked(frame, rng):
    return frame.mask(rng.random(frame.shape) < 0.1)


def with_a_category(frame, rng):
    return frame.assign(shop=rng.choice(list("abcd"), len(frame)))


def with_dummies(frame, rng):
    return pd.get_dummies(with_a_category(frame, rng), dtype=int)


def with_all_dummies_but_one(frame, rng):
    return with_dummies(frame, rng).drop(columns="shop_a")


def with_noisy_constants(frame, rng):
    other = rng.uniform(1, 4, len(frame))
    return frame.assign(depth=(other + 0.3) - other, balance=(other + 0.3) - other - 0.3)


def slipped(frame, rng):
    frame = frame.copy()
    for column, factor in enumerate([10, 0.1, 10]):
        frame.iloc[rng.integers(len(frame)), column] *= factor
    return frame


def wrapped(frame, rng):
    """The speed becomes a heading, and north lies amid a group."""
    return frame.assign(heading=((frame["speed"] - 22) * 12) % 360).drop(columns="speed")


WAYS = (
    reordered,
    in_other_units,
    repeated,
    replicated,
    read_again,
    blanked,
    with_a_category,
    with_dummies,
    with_all_dummies_but_one,
    with_noisy_constants,
    slipped,
    wrapped,
)
