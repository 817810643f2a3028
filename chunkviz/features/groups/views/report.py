"""One offline page that takes a colleague from the answer to the evidence."""

from html import escape

import plotly.graph_objects as go

from chunkviz.common import counted
from chunkviz.features.groups import words
from chunkviz.features.groups.figures import answers, markup, survey_report
from chunkviz.features.groups.figures import charts as figures
from chunkviz.features.groups.records.cards import GroupCard
from chunkviz.features.groups.records.columns import percent
from chunkviz.features.groups.records.reasons import Alternatives
from chunkviz.features.groups.records.report import GroupsReport, Provenance
from chunkviz.present.bundle import page_html
from chunkviz.present.messages import FigureData
from chunkviz.present.views import painted
from chunkviz.present.views.atlas import Showing
from chunkviz.present.words import filter_sentence
from chunkviz.tables.preparation import Preparation

_MOST_COLUMNS = 30
_STYLE = """
body { max-width: 72rem; margin: 2rem auto; padding: 0 1.2rem; line-height: 1.4; overflow-wrap: anywhere; }
h1.group-answer { font-size: 2rem; } h2 { margin: 2.2rem 0 .3rem; } h3 { margin: 0 0 .4rem; font-size: 1.05rem; }
p { margin: .3rem 0; } .quiet { opacity: .78; font-size: .93rem; }
.columns { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(100%, 27rem), 1fr));
  gap: 1rem 1.6rem; margin-top: .8rem; align-items: start; }
section { border: 1px solid rgba(var(--cv-shade-rgb), .3); border-radius: .5rem; padding: .8rem;
  break-inside: avoid; }
h3 .group-size { float: right; font-weight: 400; margin-left: 1rem; }
dt { font-weight: 600; margin-top: .5rem; } dd { margin: 0; }
"""


class _Charts(dict[str, tuple[str, object]]):
    def place(self, figure: go.Figure, name: str) -> str:
        self[key := f"chart-{len(self)}"] = "figure.js", FigureData(figure=figure, name=name)
        return f'<div class="cv-host" id="{key}"></div>'


def _said(text: str, kind: str = "") -> str:
    return f'<p class="{kind}">{escape(text)}</p>' if text else ""


def report_html(found: GroupsReport) -> str:
    """Its map holds the name and the place of every row."""
    answer, names, charts, title = found.answer, found.names, _Charts(), f"Groups in {found.title}"
    painting, remark = figures.map_painting(found.labels, names), words.map_caption(found.map, answer.count)
    overview = painted.on_map(found.study, Showing(found.choice), painting, remark=remark, has_regions=False)
    charts["map"] = painted.saved(overview, "map")
    body = [
        _said(title, "quiet"),
        f'<h1 class="group-answer">{words.headline(answer)}</h1>',
        _said(f"{words.basis(answer, chooser='The author')} {words.category_warning(answer)}"),
        _said(" ".join(words.assumptions(answer))),
        _said(filter_sentence(found.provenance.filter)),
        _said(words.seeming_gap(found.map), "quiet"),
        '<div class="columns"><div class="cv-host" id="map" style="height: 480px"></div>',
        f"{markup.sizes_html(names, [card.size for card in found.cards])}</div>",
        _part("What each group is", markup.KEY, "".join(map(_card, found.cards))),
        _part("Labels and goals", words.OUTCOMES, markup.outcomes_html(found.outcomes, names, found.explained)),
        *(survey_report.answers_html(battery, names) for battery in found.batteries),
        *(survey_report.time_html(line, names, charts.place) for line in found.timelines),
        _borders(found, charts),
        _numbers(found.alternatives, charts) if found.alternatives else "",
        _method(found.provenance),
    ]
    return page_html(title, "".join(body), charts, markup.STYLE + answers.STYLE + _STYLE)


def _part(heading: str, aside: str, content: str) -> str:
    return f'<h2>{heading}</h2>{_said(aside, "quiet")}<div class="columns">{content}</div>' if content else ""


def _card(card: GroupCard) -> str:
    size = f'<span class="group-size">{words.size(card)}</span>'
    return f"<section><h3>{size}{markup.badge(card.number)} {escape(card.name)}</h3>{markup.card_body(card)}</section>"


def _borders(found: GroupsReport, charts: _Charts) -> str:
    parts = []
    for border in found.borders:
        pair = border.groups
        chart = border.line and figures.border_figure(border.line, pair, found.names, height=200)
        parts += [
            f"<section><h3>{' and '.join(map(markup.badge, pair))}</h3>{_said(words.border_verdict(border))}",
            charts.place(chart, "line between groups {} and {}".format(*pair)) if chart else "",
            f"{_said(words.border_method(border), 'quiet')}</section>",
        ]
    which = f"The {len(found.borders)} nearest pairs." if found.has_more_borders else "Each group against its nearest."
    return _part("Why these groups", which, "".join(parts))


def _numbers(others: Alternatives, charts: _Charts) -> str:
    chart = charts.place(figures.numbers_figure(others, height=260), "other numbers of groups")
    verdict = _said(words.kmeans_verdict(others))
    return f"<h2>Other numbers of groups</h2>{verdict}{chart}{_said(words.SILHOUETTE, 'quiet')}"


def _column(name: str, share: float, how: Preparation) -> str:
    said = [percent(share), *([f"weight {how.weight:g}"] if how.weight != 1 else [])]
    said += ([f"{how.scale} scale"] if how.scale != "linear" else []) + ([" < ".join(how.order)] if how.order else [])
    if how.period:
        said.append(f"cyclic every {how.period:.4g}")
    return f"{name} ({', '.join(said)})"


def _method(provenance: Provenance) -> str:
    columns = ", ".join(_column(*column) for column in provenance.columns[:_MOST_COLUMNS])
    columns += f" and {more:,} more" if (more := len(provenance.columns[_MOST_COLUMNS:])) else ""
    chosen = [f"{provenance.n_groups} as the number of groups"] if provenance.n_groups is not None else []
    chosen += [counted(provenance.actions.count(action), action) for action in dict.fromkeys(provenance.actions)]
    if provenance.named:
        chosen.append(counted(provenance.named, "name"))
    facts = {
        "Method": "The rows were cut into small pieces, and neighbouring pieces were joined unless the rows thin out "
        "between them by more than chance would explain. "
        f"Rows with no such gap are parted by which are neighbours, or else sliced. Seed {provenance.seed}.",
        "Columns, with their share of the distance between rows": columns,
        "Chosen by the author": ", ".join(chosen),
        "Notes on the table": " ".join(provenance.notes),
    }
    listed = "".join(f"<dt>{name}</dt><dd>{escape(text)}</dd>" for name, text in facts.items() if text)
    return f"<h2>How this was made</h2><dl>{listed}</dl>"
