"""A small laboratory's table, with runs at every stage."""

import numpy as np

from chunkviz.features.runs.records.ledger import Entry, ledger, record, start
from chunkviz.project.opening import open_source
from chunkviz.project.original import Source
from chunkviz.tables.trials import FAILED, ROW, STATUS

CSV = "heat,wood,strength+,cost-\n" + "".join(
    f"{100 + at // 3 * 5},{['oak', 'ash', 'elm'][at % 3]},,\n" for at in range(60)
)


def lab(text=CSV):
    return open_source(Source("lab.csv", text.encode()))


def result(strength, cost):
    return Entry({"strength+": strength, "cost-": cost})


def under_way():
    """Rows 7 and 3 are done, 9 failed, and 20 and 21 are under way."""
    start(project := lab(), [7, 3, 9, 20, 21])
    record(project, {3: result(10, 1.5), 7: result(12.25, 3), 9: Entry(state=FAILED)})
    return project


def state_of(project):
    book = ledger(project)
    return book.states.tolist(), book.numbers.tolist(), np.nan_to_num(project.table.goal_matrix(), nan=-1).tolist()


def fill(frame, row, strength=np.nan, cost=np.nan, status=None):
    frame.loc[frame[ROW] == row, ["strength+", "cost-"]] = strength, cost
    if status:
        frame.loc[frame[ROW] == row, STATUS] = status
    return frame
