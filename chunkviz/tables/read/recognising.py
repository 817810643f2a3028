"""Roles for the columns of a tuner's export, or of a sheet of runs, in place of the reader's guesses."""

import re
from collections.abc import Collection
from dataclasses import replace

import numpy as np

from chunkviz.common import counted
from chunkviz.tables import trials
from chunkviz.tables.errors import quoted
from chunkviz.tables.preparation import Preparation
from chunkviz.tables.reading import Note, Question
from chunkviz.tables.table import Table

_SOUNDS_GOOD = re.compile(r"(?i)acc|score|auc|f1|r2|precision|recall|reward|yield|throughput")
_LOG_SPAN = 500
_WAYS = {"Lower is better": "minimize", "Higher is better": "maximize"}


def recognised(table: Table, chosen: Collection[str] = ()) -> Table:
    """The columns in `chosen` keep the roles that they have."""
    if trials.STATUS in table.kinds:
        own = [name for name in trials.SHEET_COLUMNS if name in table.kinds]
        table = _recast(table, {name: "ignore" for name in own if name not in chosen}, "It keeps track of the runs")
    export = trials.export_of(table)
    return table if export is None else _as_export(table, export, chosen)


def direction_question(goal: str, guess: str) -> Question:
    taken = "higher" if guess == "maximize" else "lower"
    text = f"Is {quoted(goal)} better when lower or higher? The file does not say, so {taken} is taken for now."
    return Question(text, "roles", {title: {goal: role} for title, role in _WAYS.items()})


def doubtful_goals(table: Table) -> list[str]:
    """The goals of an export whose direction is still a guess."""
    export, asked = trials.export_of(table), _asked_about(table.questions)
    doubtful = asked & set(export.goals) if export else set()
    return [name for name in table.goals if table.name_as_read(name) in doubtful]


def _asked_about(questions: Collection[Question]) -> set[str]:
    return {name for q in questions if q.option == "roles" for answer in q.answers.values() for name in answer}


def _recast(table: Table, roles: dict[str, str], why: str) -> Table:
    """With other roles, and without the doubts and reasons that came with the old ones."""
    reading = table.reading
    questions = tuple(question for question in reading.questions if not _asked_about([question]) & roles.keys())
    reasons = {name: reason for name, reason in reading.reasons.items() if name not in roles}
    reasons |= {name: why for name, role in roles.items() if role in ("label", "ignore")}
    return replace(table, roles=table.roles | roles, reading=replace(reading, questions=questions, reasons=reasons))


def _as_export(table: Table, export: trials.Export, chosen: Collection[str]) -> Table:
    parameters = [name for name in export.parameters if table.kinds[name] != "empty"]
    goals = {
        name: "maximize" if export.maker == "scikit-learn" or _SOUNDS_GOOD.search(name) else "minimize"
        for name in export.goals
        if table.kinds[name] == "number"
    }
    if not parameters:
        return table
    roles = dict.fromkeys(table.kinds, "ignore") | dict.fromkeys(parameters, "decision") | goals
    roles |= {export.label: "label"} if export.label else {}
    table = _recast(
        table, {n: role for n, role in roles.items() if n not in chosen}, f"It is {export.maker}'s bookkeeping"
    )
    logs = [name for name in parameters if _spans_decades(table, name)]
    asked = [direction_question(name, role) for name, role in goals.items() if name not in chosen]
    notes = [
        f"This is an export from {export.maker}, with {counted(len(parameters), 'parameter')} and "
        f"{counted(len(goals), 'goal')}. Its other columns are bookkeeping."
    ]
    unfinished, infeasible = trials.unfinished(table), trials.infeasible(table)
    if count := int((unfinished & ~infeasible).sum()):
        notes.append(f"Never offered as an option: {counted(count, 'unfinished trial')}.")
    if count := int(infeasible.sum()):
        notes.append(
            f"Never offered as an option, and counted as failed: {counted(count, 'trial')} that broke a constraint."
        )
    if gaps := [name for name in parameters if table.frame[name][~unfinished | infeasible].isna().any()]:
        notes.append(f"A blank in {', '.join(map(quoted, gaps[:8]))} means that the parameter does not apply.")
    if logs:
        notes.append(f"On a log scale, as they span several powers of ten: {', '.join(map(quoted, logs[:8]))}.")
    return replace(
        table,
        kinds=table.kinds | {name: "category" for name in parameters if table.kinds[name] in ("text", "sentences")},
        preparations={**table.preparations, **dict.fromkeys(logs, Preparation(scale="log"))},
        reading=replace(
            table.reading, notes=(*table.reading.notes, *map(Note, notes)), questions=(*asked, *table.questions)
        ),
    )


def _spans_decades(table: Table, name: str) -> bool:
    """And crowds its low end, as values that were drawn on a log scale do."""
    if table.kinds[name] != "number":
        return False
    known = (values := table.numbers(name))[np.isfinite(values)]
    return bool(len(known) and known.max() / _LOG_SPAN >= known.min() > 0 and np.median(known) < known.max() / 5)
