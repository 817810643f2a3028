"""Made-up surveys, whose answers follow one attitude."""

import numpy as np
import pandas as pd

AGREE = ["Strongly disagree", "Disagree", "Neither agree nor disagree", "Agree", "Strongly agree"]


def survey(answers=AGREE, rows=400, questions=5, seed=0, backwards=(), attitude=None):
    rng = np.random.default_rng(seed)
    attitude = rng.normal(size=rows) if attitude is None else attitude
    cuts = np.linspace(-1.3, 1.3, len(answers) - 1) if len(answers) > 3 else [-0.6, 0.6]
    leanings = (attitude * (-1 if at in backwards else 1) + 0.7 * rng.normal(size=rows) for at in range(questions))
    return pd.DataFrame(
        {f"q{at}": np.array(answers, object)[np.digitize(leaning, cuts)] for at, leaning in enumerate(leanings)}
    )
