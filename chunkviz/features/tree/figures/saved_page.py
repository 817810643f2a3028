"""The live views as one web page that needs no server, and that page inside a notebook."""

from html import escape

from chunkviz.features.tree.figures import explore, prune, sliders
from chunkviz.present.bundle import page_html
from chunkviz.project.project import Project

_NOTEBOOK_HEIGHT = 720


def page(project: Project, on_prune: bool = False) -> str:
    """It opens on Prune if asked to, or if pruning is on."""
    study, settings = project.study, project.settings
    first = explore.view(project, saved=True)
    data = {"title": project.title, "explore": first.data()}
    groups = [sliders.NAMES[:2], sliders.NAMES[2:]][: 1 + study.has_scores()]
    more = {"sliders": [sliders.sliders(study, settings, names, play=True, saved=True) for names in groups]}
    if study.has_scores():
        held = {part.digest for part in first.parts.values()}
        data |= {"prune": prune.view(project, saved=True).data(held)}
    opening = {"opensOn": "prune" if study.has_scores() and (on_prune or settings.prune) else "explore"}
    return page_html(
        f"{project.title} · chunkviz", '<div id="view"></div>', {"view": ("saved.js", data | more | opening)}
    )


def framed(html: str) -> str:
    """The frame's sandbox keeps the page and the notebook out of each other's way."""
    return (
        f'<iframe title="chunkviz" sandbox="allow-scripts allow-downloads" allow="fullscreen *" srcdoc="{escape(html)}"'
        f' style="width: 100%; height: {_NOTEBOOK_HEIGHT}px; border: 0"></iframe>'
    )
