"""The report on a shortlist: one file that opens offline. It holds every row's name and places."""

from html import escape

import plotly.graph_objects as go

from chunkviz.common import counted
from chunkviz.features.options import words
from chunkviz.features.options.figures import charts
from chunkviz.features.options.figures.markup import CARD_STYLE, better_row_html, card_html, drivers_html
from chunkviz.features.options.records.report import OptionsReport
from chunkviz.present.bundle import page_html
from chunkviz.present.messages import FigureData
from chunkviz.present.views import painted
from chunkviz.present.views.atlas import Showing
from chunkviz.present.words import filter_sentence

_PAGE_STYLE = """
main { font: 15px/1.4 system-ui, sans-serif; max-width: 1100px; margin: 2rem auto; padding: 0 1rem; }
main h2, .cards { margin-top: 2rem; } .option { break-inside: avoid; }
dt { float: left; clear: left; width: 10em; opacity: .7; } dd { margin-left: 10em; overflow-wrap: anywhere; }
"""


def report_html(options_report: OptionsReport) -> str:
    shortlist, weighing = options_report.shortlist, options_report.weighing
    mounts: dict[str, tuple[str, object]] = {}
    study, plane, showing = options_report.study, options_report.in_goals, Showing(options_report.in_decisions)
    in_goals = painted.on_plane(study, plane, charts.niches_painting(plane, shortlist))
    in_decisions = painted.on_map(study, showing, charts.niches_painting(showing.plane(study), shortlist, zooms=False))

    def place(name: str, mount: tuple[str, object], height: int) -> str:
        mounts[name] = mount
        return f'<div id="{name}" class="cv-host" style="height: {height}px"></div>'

    def chart(name: str, figure: go.Figure) -> str:
        return place(name, ("figure.js", FigureData(figure=figure, name=name)), figure.layout.height)

    def paragraph(*sentences: str) -> str:
        return f"<p>{escape(' '.join(filter(None, sentences)))}</p>"

    title, goals = f"{counted(len(shortlist.cards), 'option')} from {options_report.title}", len(weighing.goals)
    parts = [
        f"<h1>{escape(title)}</h1>",
        paragraph(
            filter_sentence(options_report.filter), f"{words.qualify(shortlist)}.", words.pool_sentence(shortlist)
        ),
        paragraph(words.doubts_sentence(shortlist, options_report.wild)) if options_report.wild else "",
        place("goals", painted.saved(in_goals, "goals"), 460),
        paragraph(words.colours_sentence(shortlist), words.knee_sentence(shortlist)),
        f'<div class="cards">{"".join(card_html(card, shortlist, weighing) for card in shortlist.cards)}</div>',
    ]
    if goals > 1:
        parts += [
            f"<h2>{escape(words.choice_title(shortlist, weighing))}</h2>",
            better_row_html(weighing),
            paragraph(words.weights_sentence(weighing), f"{words.WINNERS_BY_WEIGHT}:"),
            chart("weights", charts.winners_figure(weighing)),
        ]
    parts += [
        "<h2>What drives each goal</h2>",
        drivers_html(options_report.drivers, goals),
        "<h2>The niches in decisions</h2>",
    ]
    parts.append(place("decisions", painted.saved(in_decisions, "decisions", in_goals.digests()), 520))
    if goals > 2:
        parts += [
            "<h2>All goals at once</h2>",
            chart("all", charts.parallel_figure(options_report.profiles, shortlist, height=380)),
        ]
    settings = [*options_report.settings, ("Against one score", words.scores_verdict(shortlist))]
    lines = "".join(f"<dt>{name}</dt><dd>{escape(value)}</dd>" for name, value in settings)
    body = f"<main>{''.join(parts)}<h2>How these were chosen</h2><dl>{lines}</dl></main>"
    return page_html(title, body, mounts, _PAGE_STYLE + CARD_STYLE)
