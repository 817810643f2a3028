"""Files that Optuna and scikit-learn write are known for what they are."""

import io

import numpy as np
import pandas as pd
import pytest

from chunkviz import read_table, shortlist
from tests.helpers.tables import OPTUNA


@pytest.mark.parametrize("source", [OPTUNA, OPTUNA.to_csv().encode()])
def test_an_optuna_study_is_recognised(source):
    table = read_table(source)
    assert (table.decisions, table.name_column) == (["params_depth", "params_lr", "params_model"], "number")
    assert [question.answers["Lower is better"] for question in table.questions] == [
        {"values_accuracy": "minimize"},
        {"values_1": "minimize"},
    ]
    offered = {row for option in shortlist(table, 12) for row in option.members}
    assert offered == set(np.flatnonzero(OPTUNA.state == "COMPLETE"))
    depths, applies = table.decision_matrix()[:, 0], OPTUNA.params_depth.notna().to_numpy()
    assert depths[~applies].max() < depths[applies].min() and not any("median" in note for note in table.notes)
    answered = read_table(source, roles={"values_1": "maximize", "values_accuracy": "maximize"})
    assert (answered.roles["values_1"], answered.questions) == ("maximize", ())


def test_a_scikit_learn_search_is_recognised_and_a_lookalike_is_not():
    from sklearn.datasets import load_iris
    from sklearn.model_selection import GridSearchCV
    from sklearn.svm import SVC

    grid = [{"kernel": ["linear"], "C": [0.01, 1]}, {"kernel": ["rbf"], "C": [0.1, 1], "gamma": [0.01, 1]}]
    searched = GridSearchCV(SVC(), grid, cv=2).fit(*load_iris(return_X_y=True))
    pd.DataFrame(searched.cv_results_).to_csv(text := io.StringIO())
    table = read_table(text.getvalue().encode())
    assert sorted(table.decisions) == ["param_C", "param_gamma", "param_kernel"]
    assert (table.goals, shortlist(table, 2)[0].row) == (["mean_test_score"], searched.best_index_)
    lookalike = read_table(b"state,value,number\nOhio,1.5,3\nIowa,2.5,9\nOhio,3.5,4\n")
    assert not lookalike.goals and "value" in lookalike.decisions
