"""Free text: groups against known topics, and time against rows. One thread, in processor time."""

import time

import numpy as np
import pandas as pd
from sklearn.metrics import adjusted_rand_score
from sklearn.neighbors import NearestNeighbors
from threadpoolctl import threadpool_limits

from benchmarks.common import Folders, report
from chunkviz import Project, read_table
from chunkviz.tables.table import Table
from tests.helpers.customer_messages import LANGUAGES, messages

SEEDS = 5


def run(folders: Folders) -> None:
    with threadpool_limits(1):
        if folders.questions is None:
            print("The bank's questions not run: give --questions.")
        else:
            topics("The bank's questions", read_table(folders.questions), 0.55)
        for language in LANGUAGES:
            topics(f"Made-up messages in {language}", read_table(messages(language, 600, seed=1)), None)
        scaling()


def topics(title: str, table: Table, least: float | None) -> None:
    known = table.categories("topic!")[0]
    found = [Project(table, random_state=seed).groups for seed in range(SEEDS)]
    indices, counts = [adjusted_rand_score(known, groups) for groups in found], [groups.max() + 1 for groups in found]
    nearest = NearestNeighbors(n_neighbors=10).fit(table.decision_matrix()).kneighbors()[1]
    detail = (
        f"{min(indices):.2f} to {max(indices):.2f}; {min(counts)} to {max(counts)} groups for {known.max() + 1} topics;"
        f" {(known[nearest] == known[:, None]).mean():.0%} of neighbours share the topic"
    )
    report(f"{title}: adjusted Rand index", float(np.mean(indices)), least, detail=detail)


def short_texts(rows: int) -> bytes:
    """Each ends in three made-up words, so that nearly all differ and the vocabulary grows with the rows."""
    rng = np.random.default_rng(rows)
    words = pd.Series(["".join(letters) for letters in rng.choice(list("aeioubdgklmnprst"), (200_000, 6))])
    texts = messages("English", rows).message
    for picks in rng.zipf(1.1, (3, rows)) % len(words):
        texts = texts + " " + words[picks].to_numpy()
    return texts.to_csv(index=False).encode()


def seconds(data: bytes) -> tuple[float, float]:
    """From the file to its tree, and on to its named groups."""
    started, project = time.process_time(), Project(read_table(data))
    project.study.clustering(project.settings)
    to_tree = time.process_time() - started
    assert project.group_names
    return to_tree, time.process_time() - started


def scaling() -> None:
    seconds(short_texts(2_000))  # compiles
    for title, few, many in zip(
        ("tree", "named groups"), seconds(short_texts(10_000)), seconds(short_texts(100_000)), strict=True
    ):
        report(
            f"100,000 texts over 10,000, from file to {title}", many / few, most=12, detail=f"{many:.1f} s, {few:.1f} s"
        )
