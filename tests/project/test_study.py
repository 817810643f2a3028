from chunkviz.engine.tree import Status
from chunkviz.project.settings import Settings
from chunkviz.project.study import DRAWN_ROWS, Study
from chunkviz.tables.samples import load_sample


def test_a_sample_keeps_the_poles_and_the_front():
    study = Study(load_sample("diamonds"))
    tree = study.clustering(Settings()).tree
    drawn, splits = study.drawn(tree), tree.status == Status.SPLIT
    assert len(drawn) < 2 * DRAWN_ROWS
    assert {*tree.splits.west[splits], *tree.splits.east[splits], *study.goals().front} <= set(drawn)
