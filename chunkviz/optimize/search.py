"""Find a row near the ideal with few evaluations.

A quarter of the budget goes to SWAY, whose poles lie far apart and ever nearer the good rows.
The rest goes, one row at a time, where a model of the rows seen so far expects most.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.stats import rankdata
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import Matern
from sklearn.utils import check_array, check_random_state

from chunkviz.common import Array
from chunkviz.engine.fastmap import draw_line, farthest, project, squared_distances
from chunkviz.engine.goals import distance_to_ideal, merit
from chunkviz.engine.placement import Placement
from chunkviz.engine.pruning import Ledger
from chunkviz.engine.runtime import require_choice, require_whole

METHODS = ("guided", "sway", "random")
_LEAST_WEIGHT = 0.05
_NOISE = 0.02
_MOST_CANDIDATES, _MOST_KNOWN = 5_000, 128


@dataclass(frozen=True, eq=False)
class Found:
    """The rows evaluated, in order, and their goals."""

    evaluated: Array
    goals: Array

    @property
    def best(self) -> int | None:
        """The evaluated row nearest the ideal, with goals scaled by the evaluated rows; None if none has all."""
        distances = _distances(self.goals)
        return int(self.evaluated[distances.argmin()]) if np.isfinite(distances).any() else None


def search(
    X: Any,
    evaluate: Callable[[int], Any],
    budget: int = 32,
    random_state: Any = 0,
    *,
    resume: Found | None = None,
    method: str = "guided",
) -> Found:
    """Call `evaluate(row)`, which returns goals to minimise, for at most `budget` distinct rows of X.

    If `evaluate` raises, the exception comes through with the work so far as its attribute `found`.
    Pass that as `resume` to go on; its rows count towards the budget and are not evaluated again.
    `method` may also be one of the baselines, "sway" or "random".
    """
    require_whole("budget", budget, 1)
    require_choice("method", method, METHODS)
    X = check_array(X, dtype=(np.float64, np.float32))
    run = _Search(Placement.of(X, scale=False).place(X), Ledger(evaluate), check_random_state(random_state))
    for row, goals in zip(resume.evaluated.tolist(), resume.goals, strict=True) if resume else ():
        run.ledger.record(row, goals)
        run.fresh[row] = False
    budget = min(budget, len(X))
    try:
        run.sway({"guided": budget // 4 + 1, "sway": budget, "random": 0}[method])
        while run.spent < budget:
            run.evaluate(run.most_promising() if method == "guided" else run.any_fresh_row())
    except BaseException as error:  # Ctrl-C too: evaluations are costly
        vars(error)["found"] = run.found()
        error.add_note(f"The {run.spent} evaluations made so far are in this exception's attribute `found`.")
        raise
    return run.found()


def _distances(goals: Array) -> Array:
    if not goals.size:
        return np.full(len(goals), np.inf)
    return np.nan_to_num(distance_to_ideal(merit(goals)), nan=np.inf)


class _Search:
    def __init__(self, points: Array, ledger: Ledger, rng: np.random.RandomState) -> None:
        self.points, self.ledger, self.rng = points, ledger, rng
        self.fresh = np.ones(len(points), bool)

    @property
    def spent(self) -> int:
        return len(self.ledger.known)

    def found(self) -> Found:
        rows = np.array(list(self.ledger.known), int)
        return Found(rows, self.ledger(rows))

    def evaluate(self, row: int) -> None:
        self.ledger(np.array([row]))
        self.fresh[row] = False

    def any_fresh_row(self) -> int:
        return int(self.rng.choice(np.flatnonzero(self.fresh)))

    def sway(self, budget: int) -> None:
        """Descend from the root again and again, always into the better pole's half."""
        stuck = False
        while (before := self.spent) < budget:
            self._descend(budget, fresh_east=stuck)
            if stuck and self.spent == before:
                self.evaluate(self.any_fresh_row())
            stuck = stuck or self.spent == before

    def _descend(self, budget: int, fresh_east: bool) -> None:
        rows, points = np.arange(len(self.points)), self.points
        line = np.empty((2, points.shape[1]), np.float32)
        while len(rows) > len(self.points) ** 0.5:
            west = farthest(points, points[self.rng.randint(len(rows))])
            if fresh_east and (fresh := self.fresh[rows]).any():
                east = np.flatnonzero(fresh)[farthest(points[fresh], points[west])]
            else:
                east = farthest(points, points[west])
            for pole in rows[[west, east]].tolist():
                if self.fresh[pole] and self.spent >= budget:
                    return
                self.evaluate(pole)
            draw_line(points[west], points[east], line)
            x = np.empty(len(rows), np.float32)
            cut = project(points, line, x)
            distance = dict(zip(self.ledger.known, _distances(self.found().goals), strict=True))
            keep = (x < cut) == (distance[rows[west]] <= distance[rows[east]])
            if keep.all() or not keep.any():
                return
            rows, points = rows[keep], points[keep]

    def most_promising(self) -> int:
        """The row with the best hoped-for rank: a Gaussian process's estimate, less one standard deviation."""
        found = self.found()
        ranks = rankdata(_distances(found.goals))
        if len(set(ranks)) < 2:
            return self.any_fresh_row()
        known, ranks = _telling(found.evaluated, ranks)
        rows = self._candidates(best=known[0])
        stretch = np.sqrt(_relevance(self.points[known], ranks))
        seen, unseen = self.points[known] * stretch, self.points[rows] * stretch
        typical_distance = np.sqrt(2 * np.vstack([seen, unseen]).var(axis=0, dtype=float).sum()) or 1.0
        process = GaussianProcessRegressor(Matern(typical_distance), alpha=_NOISE, optimizer=None, normalize_y=True)
        estimate, doubt = process.fit(seen, ranks).predict(unseen, return_std=True)
        return int(rows[np.argmin(estimate - doubt)])

    def _candidates(self, best: int) -> Array:
        """Every unevaluated row or, in a large table, those nearest the best and as many at random."""
        rows, half = np.flatnonzero(self.fresh), _MOST_CANDIDATES // 2
        if len(rows) <= _MOST_CANDIDATES:
            return rows
        near = np.argpartition(squared_distances(self.points, self.points[best])[rows], half)[:half]
        return np.union1d(rows[near], self.rng.choice(rows, half))


def _telling(rows: Array, ranks: Array) -> tuple[Array, Array]:
    """Evaluated rows, best first. Past a limit, only the best and an even spread of the rest: fitting is cubic."""
    order, half = np.argsort(ranks, kind="stable"), _MOST_KNOWN // 2
    if len(order) > _MOST_KNOWN:
        order = np.append(order[:half], order[np.linspace(half, len(order) - 1, half).astype(int)])
    return rows[order], ranks[order]


def _relevance(points: Array, ranks: Array) -> Array:
    """A weight for each column, by its squared correlation with the ranks."""
    points, ranks = points - points.mean(axis=0, dtype=float), ranks - ranks.mean()
    spread = (points**2).sum(axis=0)
    fit = (ranks @ points) ** 2 / np.where(spread > 0, spread, np.inf)
    return np.asarray(fit / (fit.max() or 1) + _LEAST_WEIGHT, np.float32)


def regret(goals: Array) -> Array:
    """Each row's regret, judged by the whole table: 0 for the best row, 1 for the median one."""
    distances = distance_to_ideal(merit(goals))
    least, median = np.nanmin(distances), np.nanmedian(distances)
    return (distances - least) / ((median - least) or (np.nanmax(distances) - least) or 1)
