"""What a page under AppTest has sent to the browser's modules."""

import json


def mounted(app, module=None):
    """The data of every chart and live view on the page, or of those of one module."""
    sent = [json.loads(element.proto.json) for element in app.get("bidi_component")]
    return [
        json.loads(each["json"])
        for each in sent
        if "json" in each and each["module"].endswith(f"/{module}" if module else "")
    ]


def drawn(app):
    """Only what draws something: a slider does not."""
    modules = "figure.js", "explore.js", "prune.js", "film.js", "evolve.js"
    return [data for module in modules for data in mounted(app, module)]


def sliders(app):
    """The live sliders on the page, by name: each with its `value`, and the `note` on what holds it back."""
    groups = mounted(app, "sliders.js")
    return {each["name"]: each | {"value": data["values"][each["name"]]} for data in groups for each in data["sliders"]}


def chart_names(app):
    """The keys of the charts and live views in the page's body, in order."""
    return [element.proto.id.split("-", 2)[2] for element in app.main.get("bidi_component")]
