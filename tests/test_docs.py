import re

from chunkviz.common import APP_FOLDER
from chunkviz.ui.pages.learn import STEPS


def test_the_references_examples_run(monkeypatch):
    monkeypatch.chdir(APP_FOLDER)
    text, names = (APP_FOLDER / "docs/reference.md").read_text(encoding="utf-8"), {}
    for example in re.findall(r"```python\n(.*?)```", text, re.DOTALL):
        exec(example, names)
    assert names["found"].goals[:10, 0].tolist() == list(range(10))
    assert len(names["found"].evaluated) == 32


def test_the_forests_examples_run():
    text, names = (APP_FOLDER / "docs/forest.md").read_text(encoding="utf-8"), {}
    for example in re.findall(r"```python\n(.*?)```", text, re.DOTALL):
        exec(example, names)
    assert names["shares"].sum(axis=1).round(9).tolist() == [1] * 5
    assert names["clusters"].shape == (344,)


def test_the_teaching_guide_links_to_every_step():
    links = re.findall(r"learn\?chapter=(\d)&step=(\d)", (APP_FOLDER / "docs/teaching.md").read_text(encoding="utf-8"))
    assert [(int(chapter), int(step)) for chapter, step in links] == list(STEPS)
