"""One offline page that takes a colleague from the answer to the evidence."""

from html import escape
from typing import Any

import plotly.graph_objects as go

from chunkviz.analysis import maps
from chunkviz.analysis.groups import cards, planes, reasons
from chunkviz.analysis.groups.columns import percent
from chunkviz.analysis.preparing import shares
from chunkviz.charts.groups import figures, markup, words
from chunkviz.charts.live.bundle import page_html
from chunkviz.common import Progress, counted, no_progress
from chunkviz.project.groups import Grouped
from chunkviz.project.limits import in_words, is_open
from chunkviz.project.project import Project
from chunkviz.project.study import Study

_MOST_BORDERS, _MOST_COLUMNS = 6, 30
_STYLE = """
body { max-width: 72rem; margin: 2rem auto; padding: 0 1.2rem; line-height: 1.4; overflow-wrap: anywhere; }
h1.group-answer { font-size: 2rem; } h2 { margin: 2.2rem 0 .3rem; } h3 { margin: 0 0 .4rem; font-size: 1.05rem; }
p { margin: .3rem 0; } .quiet { opacity: .78; font-size: .93rem; }
.columns { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(100%, 27rem), 1fr));
  gap: 1rem 1.6rem; margin-top: .8rem; align-items: start; }
section { border: 1px solid rgba(128, 136, 150, .3); border-radius: .5rem; padding: .8rem; break-inside: avoid; }
h3 .group-size { float: right; font-weight: 400; margin-left: 1rem; }
dt { font-weight: 600; margin-top: .5rem; } dd { margin: 0; }
"""


class _Charts(dict[str, tuple[str, Any]]):
    def place(self, figure: go.Figure, name: str) -> str:
        self[key := f"chart-{len(self)}"] = "figure.js", {"figure": figure, "name": name}
        return f'<div class="cv-host" id="{key}"></div>'


def _said(text: str, kind: str = "") -> str:
    return f'<p class="{kind}">{escape(text)}</p>' if text else ""


def report_html(project: Project, progress: Progress = no_progress, map_kind: str | None = None) -> str:
    """The project's groups as one file. Its map holds the names and places of the rows that it draws."""

    def step(number: int) -> Progress:
        return lambda done: progress((number + done) / 4)

    study, found, charts = project.study, project.find_groups(step(0)), _Charts()
    answer, shown = reasons.answer(study, found), planes.group_map(study, found, map_kind, step(1))
    drawn = maps.drawn(study, shown.plane)
    overview = figures.map_figure(drawn, found.labels[drawn.rows], found.names, height=420)
    body = [
        _said(f"Groups in {project.title}", "quiet"),
        f'<h1 class="group-answer">{words.headline(answer)}</h1>',
        _said(f"{words.basis(answer, chooser='The author')} {words.category_warning(answer)}"),
        f'<div class="columns"><div>{charts.place(overview, "map")}',
        _said(words.map_caption(shown, answer.count), "quiet"),
        f"</div>{markup.sizes_html(found.names, found.division.sizes.tolist())}</div>",
        f'<h2>What each group is</h2>{_said(markup.KEY, "quiet")}<div class="columns">',
        *map(_card, cards.cards(study, found, list(range(answer.count)), step(2))),
        "</div>",
    ]
    if outcomes := cards.by_group(study, found).outcomes:
        body += [
            "<h2>Labels and goals</h2>",
            _said("These columns played no part in making the groups.", "quiet"),
            f'<div class="columns">{markup.outcomes_html(outcomes, found.names)}</div>',
        ]
    body += [_borders(study, found, charts), _numbers(study, found, charts, step(3)), _method(project, found)]
    return page_html(f"Groups in {project.title}", "".join(body), charts, markup.STYLE + _STYLE)


def _card(card: cards.GroupCard) -> str:
    size = f'<span class="group-size">{words.size(card)}</span>'
    return f"<section><h3>{size}{markup.badge(card.number)} {escape(card.name)}</h3>{markup.card_body(card)}</section>"


def _borders(study: Study, found: Grouped, charts: _Charts) -> str:
    if not (pairs := reasons.nearest_pairs(found)):
        return ""
    parts = []
    for pair in pairs[:_MOST_BORDERS]:
        border = reasons.border(study, found, *pair)
        chart = border.line and figures.border_figure(border.line, pair, found.names, height=200)
        parts += [
            f"<section><h3>{' and '.join(map(markup.badge, pair))}</h3>{_said(words.border_verdict(border))}",
            charts.place(chart, "line between groups {} and {}".format(*pair)) if chart else "",
            f"{_said(words.border_method(border), 'quiet')}</section>",
        ]
    which = "Each group against its nearest" if len(pairs) <= _MOST_BORDERS else f"The {_MOST_BORDERS} nearest pairs"
    return f'<h2>Why these groups</h2>{_said(which + ".", "quiet")}<div class="columns">{"".join(parts)}</div>'


def _numbers(study: Study, found: Grouped, charts: _Charts, progress: Progress) -> str:
    if (others := reasons.alternatives(study, found, progress)) is None:
        return ""
    chart = charts.place(figures.numbers_figure(others, height=260), "other numbers of groups")
    verdict = _said(words.kmeans_verdict(others))
    return f"<h2>Other numbers of groups</h2>{verdict}{chart}{_said(words.SILHOUETTE, 'quiet')}"


def _method(project: Project, found: Grouped) -> str:
    table, share = project.table, shares(project.study, found.space)

    def column(name: str) -> str:
        how = table.preparation(name)
        said = [percent(share[name]), *[f"weight {how.weight:g}"] * (how.weight != 1)]
        said += [f"{how.scale} scale"] * (how.scale != "linear") + [" < ".join(how.order)] * bool(how.order)
        return f"{name} ({', '.join(said)})"

    largest = sorted(share, key=lambda name: -share[name])
    more = f" and {len(share) - _MOST_COLUMNS:,} more" * (len(share) > _MOST_COLUMNS)
    actions = [edit.action for edit in found.grouping.edits if edit not in found.set_aside]
    chosen = [f"{found.grouping.n_groups} as the number of groups"] * (found.grouping.n_groups is not None)
    chosen += [counted(actions.count(action), action) for action in dict.fromkeys(actions)]
    chosen += [counted(named, "name")] if (named := sum(map(bool, found.named_by))) else []
    facts = {
        "Method": "The rows were cut into small pieces, and neighbouring pieces were joined unless the rows thin out "
        f"between them by more than chance would explain. Rows with no such gap are sliced. Seed {found.seed}.",
        "Columns, with their share of the distance between rows": ", ".join(map(column, largest[:_MOST_COLUMNS]))
        + more,
        "Chosen by the author": ", ".join(chosen),
        "Rows used": "; ".join(
            in_words(table.whole, *limit) for limit in project.filter.items() if not is_open(limit[1])
        ),
        "Notes on the table": " ".join(project.study.notes()),
    }
    listed = "".join(f"<dt>{name}</dt><dd>{escape(text)}</dd>" for name, text in facts.items() if text)
    return f"<h2>How this was made</h2><dl>{listed}</dl>"
