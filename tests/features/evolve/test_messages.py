from chunkviz.features.evolve import figures
from chunkviz.features.evolve.messages import Notes
from chunkviz.features.evolve.records.arenas import ARENAS, Side
from chunkviz.features.evolve.records.replay import replay


def test_every_note_that_the_browser_reads_is_made_by_some_method():
    """The rules name their notes by keyword, where mypy cannot see it."""
    made = set()
    for arena in (next(iter(ARENAS.values())), ARENAS["zdt1"]):
        runs = [replay(arena, Side(method, 20), 100, 1) for method in arena.methods]
        made.update(*(figures.stage(arena, [run])["sides"][0]["notes"] for run in runs))
    assert made == set(Notes.__annotations__)
