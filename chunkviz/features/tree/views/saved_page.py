"""The live views as one web page that needs no server, and that page inside a notebook."""

from html import escape

from chunkviz.features.tree.messages import SavedData
from chunkviz.features.tree.views import explore, prune, sliders
from chunkviz.present.bundle import page_html
from chunkviz.project.project import Project

_NOTEBOOK_HEIGHT = 720


def page(project: Project, on_prune: bool = False) -> str:
    """It opens on Prune if asked to, or if pruning is on."""
    study, settings = project.study, project.settings
    first = explore.view(project)
    second = prune.view(project, saved=True) if study.has_scores() else None
    groups = [sliders.NAMES[:2], sliders.NAMES[2:]] if second else [sliders.NAMES[:2]]
    data: SavedData = {
        "title": project.title,
        "explore": {**first.facts, **first.delivery()},
        "prune": {**second.facts, **second.delivery(first.digests())} if second else None,
        "sliders": [sliders.sliders(study, settings, names, play=True, switch=True, saved=True) for names in groups],
        "opensOn": "prune" if second and (on_prune or settings.prune) else "explore",
    }
    return page_html(f"{project.title} · chunkviz", '<div id="view"></div>', {"view": ("saved.js", data)})


def framed(html: str) -> str:
    """The frame's sandbox keeps the page and the notebook out of each other's way."""
    return (
        f'<iframe title="chunkviz" sandbox="allow-scripts allow-downloads" allow="fullscreen *" srcdoc="{escape(html)}"'
        f' style="width: 100%; height: {_NOTEBOOK_HEIGHT}px; border: 0"></iframe>'
    )
