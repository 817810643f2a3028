"""A table with an outcome that has a known cause."""

import numpy as np
import pandas as pd


def customers(rows=600):
    """New customers on a monthly plan leave."""
    rng = np.random.default_rng(0)
    plan, months = rng.choice(["monthly", "yearly", "two years"], rows), rng.integers(1, 49, rows)
    leaves = rng.random(rows) < np.where((plan == "monthly") & (months <= 24), 0.85, 0.1)
    columns = {"plan": plan, "months": months, "bill": rng.uniform(20, 90, rows).round(2)}
    return pd.DataFrame(columns | {"left": np.where(leaves, "Yes", "No")})
