"""How much each column counts in the distance between rows."""

from chunkviz.project.cache import cached
from chunkviz.project.study import Study


@cached
def shares(study: Study, space: str) -> dict[str, float]:
    """Each clustered column's share of the squared distance between two rows, over all pairs of rows."""
    variances = dict.fromkeys(study.columns(space), 0.0)
    for feature, values in zip(study.features(space), study.matrix(space).T, strict=True):
        variances[feature.column] += float(values.var(dtype=float))
    total = sum(variances.values()) or 1
    return {name: variance / total for name, variance in variances.items()}
