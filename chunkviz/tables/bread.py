"""A made-up bakery, whose recipes' results are hidden until they are baked."""

from dataclasses import replace
from functools import cache

import numpy as np

from chunkviz.tables.candidates import candidates
from chunkviz.tables.table import Table

_DECISIONS = (
    ("flour", "white, wholemeal, rye"),
    ("water (%)", "55 to 85 by 1"),
    ("yeast (g)", "1 to 14 by 1"),
    ("proof (h)", "1 to 16 by 1"),
    ("oven (°C)", "190 to 260 by 5"),
)
_GOALS = (("taste", "maximize"), ("height (cm)", "maximize"))


def recipes() -> Table:
    return candidates(_DECISIONS, _GOALS, 500)


@cache
def baked() -> Table:
    """The recipes with their results. A slow proof and dark flour give taste; yeast and white flour give height."""
    table = recipes()
    water, yeast, proof, oven = (table.numbers(name) for name, _ in _DECISIONS[1:])
    darkness = table.frame["flour"].map({"white": 0.0, "wholemeal": 0.6, "rye": 1.0}).to_numpy(float)
    dough = np.exp(-(((water - 68 - 9 * darkness) / 13) ** 2))
    risen = np.exp(-(np.log(yeast * proof / 45) ** 2) / 2.5)
    crust = np.exp(-(((oven - 238) / 32) ** 2))
    luck = np.random.default_rng(0).normal(0, 0.1, (2, len(table)))
    taste = 1 + 8.5 * crust * (0.25 + 0.5 * proof / 16 + 0.25 * darkness) * (1 - yeast / 30) * (0.6 + 0.4 * dough)
    height = 4 + 10 * dough * risen * (1 - 0.35 * darkness) * (0.7 + 0.3 * yeast / 14)
    results = {
        name: values for (name, _), values in zip(_GOALS, (np.array([taste, height]) + luck).round(1), strict=True)
    }
    return replace(table, frame=table.frame.assign(**results))
