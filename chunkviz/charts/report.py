"""Options as HTML: the cards on the page, and the report that opens offline."""

from collections.abc import Mapping
from html import escape

import plotly.graph_objects as go
import plotly.io as pio

from chunkviz.analysis.cards import Card, GoalLine, Shortlist
from chunkviz.analysis.stability import NICHE_SEEDS
from chunkviz.charts.palette import path_colour
from chunkviz.charts.wording import caveats, rule_record
from chunkviz.common import counted

CARD_STYLE = """
.option { border-top: 4px solid; padding-top: .45rem; line-height: 1.35; overflow-wrap: anywhere; }
.option h4 { margin: 0 0 .3rem; padding: 0; font-size: 1.05rem; font-weight: 600; }
.option .letter { color: #14181f; border-radius: 50%; display: inline-block; width: 1.5em; line-height: 1.5em;
  text-align: center; margin-right: .35em; }
.option table { width: 100%; border-collapse: collapse; }
.option td { padding: 1px 0; } .option td + td { text-align: right; padding-left: .5em; white-space: nowrap; }
.option p { margin: .4rem 0 0; } .option small { opacity: .8; font-size: .9rem; }
.option .caveat { border-left: 3px solid #d98a1f; padding-left: .5em; }
"""
_PAGE_STYLE = """
body { font: 15px system-ui, sans-serif; color: #1c222b; max-width: 1100px; margin: 2rem auto; padding: 0 1rem; }
.cards { display: grid; grid-template-columns: repeat(auto-fill, minmax(300px, 1fr)); gap: 1.6rem; }
dt { float: left; clear: left; width: 10em; opacity: .7; } dd { margin-left: 10em; }
"""
_OFFLINE = (
    "default-src 'none'; script-src 'unsafe-inline' 'unsafe-eval'; style-src 'unsafe-inline'; img-src data: blob:"
)


def _goal_row(goal: GoalLine) -> str:
    standing = f"gives up {goal.shortfall}" if goal.shortfall else "▲ wins" if goal.standing else "level"
    standing = f"▼ {standing}" if goal.standing == "worst" else standing
    return f"<tr><td>{escape(goal.name)}</td><td><b>{goal.value}</b></td><td><small>{standing}</small></td></tr>"


def card_html(card: Card, among: str) -> str:
    option, colour = card.option, path_colour(card.option.path)
    conditions = [escape(str(condition)) for condition in option.rule.conditions] if option.rule else []
    rule = f"<b>{'<br>and '.join(conditions)}</b><br>" if conditions else ""
    return (
        f'<div class="option" style="border-color: {colour}">'
        f'<h4><span class="letter" style="background: {colour}">{card.letter}</span>{escape(card.name)}</h4>'
        f"<table>{''.join(map(_goal_row, card.goals))}</table>"
        f"<p><small>How to spot this niche</small><br>{rule}<small>{rule_record(option.rule, among)}</small></p>"
        f"<p><small>Stands for {counted(len(option.members), 'row')}. "
        f"Found again from {card.comebacks} of {NICHE_SEEDS} other random starts.</small></p>"
        + "".join(f'<p class="caveat">{caveat}</p>' for caveat in caveats(card))
        + "</div>"
    )


def report_html(
    title: str, shortlist: Shortlist, figures: Mapping[str, go.Figure], settings: list[tuple[str, str]]
) -> str:
    """One file, with Plotly inside it."""
    config = {"displayModeBar": False}
    charts = [
        f"<h2>{heading}</h2>"
        + pio.to_html(chart.to_dict(), config, include_plotlyjs=not at, full_html=False, validate=False)
        for at, (heading, chart) in enumerate(figures.items())
    ]
    return (
        f'<!doctype html><html lang="en"><head><meta charset="utf-8"><title>Options: {escape(title)}</title>'
        f'<meta http-equiv="Content-Security-Policy" content="{_OFFLINE}">'
        f'<meta name="viewport" content="width=device-width"><style>{_PAGE_STYLE}{CARD_STYLE}</style></head><body>'
        f"<h1>{counted(len(shortlist.cards), 'option')} from {escape(title)}</h1><dl>"
        + "".join(f"<dt>{name}</dt><dd>{escape(value)}</dd>" for name, value in settings)
        + f'</dl><div class="cards">{"".join(card_html(card, shortlist.pool_name) for card in shortlist.cards)}</div>'
        + "".join(charts)
        + "</body></html>"
    )
