"""The tabs under the Options page's chart."""

from collections.abc import Callable

import streamlit as st

from chunkviz.app import atlas, chart, params, sources, widgets
from chunkviz.common import counted
from chunkviz.features.options import words
from chunkviz.features.options.figures import charts
from chunkviz.features.options.figures.markup import card_html, drivers_html
from chunkviz.features.options.records import niche_maps
from chunkviz.features.options.records.cards import Card, Shortlist, comparison, similar_within
from chunkviz.features.options.records.drivers import goal_drivers
from chunkviz.features.options.records.shortlist import scores_of
from chunkviz.features.options.records.weighing import Weighing
from chunkviz.present.records.maps import Plane
from chunkviz.present.views import painted
from chunkviz.project.limits import Limits
from chunkviz.project.study import Study, sample_of

_CARDS_ACROSS, _DRAWN_MEMBERS = 3, 4
_TITLES = {
    "cards": "The options",
    "drivers": "What drives each goal",
    "compare": "Compare two",
    "decisions": "Map of decisions",
    "scores": "Why not just rank them?",
}


def show(study: Study, shortlist: Shortlist, weighing: Weighing, within: Limits, plane: Plane, chosen: str) -> None:
    more = {"goals": "All goals at once"} if len(study.table.goals) > 2 else {}
    name, container = widgets.tabs("panel", _TITLES | more)
    with container:
        if name == "cards":
            _cards(study, shortlist, weighing, chosen)
        elif name == "drivers":
            with widgets.progress("Shuffling the decisions") as progress:
                drivers = goal_drivers(study, within, progress)
            st.html(drivers_html(drivers, len(study.table.goals)))
        elif name == "compare":
            _compare(study, shortlist)
        elif name == "decisions":
            _decisions(study, shortlist, chosen)
        elif name == "scores":
            _scores(study, shortlist, plane)
        else:
            profiles = niche_maps.goal_profiles(study, shortlist)
            chart.show(charts.parallel_figure(profiles, shortlist, chosen=chosen, height=300), "all_goals", grow=0.3)


def chooser(shortlist: Shortlist, chosen: str) -> Callable[[int], None]:
    """A click on a row lights its niche, or puts it out again."""
    return lambda row: params.put(option="" if shortlist.letter_of(row) == chosen else shortlist.letter_of(row))


def _decisions(study: Study, shortlist: Shortlist, chosen: str) -> None:
    key = "niches_in_decisions"
    row = atlas.clicked(study, key)
    row = row if row is not None and shortlist.letter_of(row) == chosen else None
    showing = atlas.showing(study, niche_maps.decision_map(sources.project()), row)
    painting = charts.niches_painting(showing.plane(study), shortlist, chosen=chosen, zooms=False)
    view = painted.on_map(study, showing, painting, "The niches in decisions", "Click a niche to pick it out.")
    atlas.show(study, view, key, chart.filling(480, 0.7), chooser(shortlist, chosen))


def _cards(study: Study, shortlist: Shortlist, weighing: Weighing, chosen: str) -> None:
    cards = sorted(shortlist.cards, key=lambda card: card.letter != chosen)
    for start in range(0, len(cards), _CARDS_ACROSS):
        shelf = cards[start : start + _CARDS_ACROSS]
        for column, card in zip(st.columns(_CARDS_ACROSS, gap="medium"), shelf, strict=False):
            column.html(card_html(card, shortlist, weighing))
            with column.container(horizontal=True):
                asks = {"members": "More from its niche"} if len(card.option.members) > 1 else {}
                for what, label in (asks | {"similar": "Similar rows"}).items():
                    key = f"{what} {card.letter}"
                    st.button(label, key=key, size="small", on_click=_ask, args=(what, card.option.row))
        for card in shelf:
            _answer(study, shortlist, card)


def _ask(what: str, row: int) -> None:
    """No draws means similar rows."""
    params.put(about=row, draws=params.get("draws") + 1 if what == "members" else 0)


def _answer(study: Study, shortlist: Shortlist, card: Card) -> None:
    if (row := params.get("about")) != card.option.row:
        return
    if draws := params.get("draws"):
        rows, members = sample_of(card.option.members, _DRAWN_MEMBERS, draws), len(card.option.members)
        widgets.heading(f"From niche {card.letter}", f"{len(rows)} of its {counted(members, 'row')}, at random")
        widgets.rows_table(study, rows)
    else:
        distances, rows = similar_within(study, shortlist.pool, row)
        widgets.heading(
            f"Most like {card.name}", "by their decisions" + (", within the limits" if shortlist.is_limited else "")
        )
        widgets.rows_table(study, rows, {"distance": distances.round(3)})


def _compare(study: Study, shortlist: Shortlist) -> None:
    cards = shortlist.cards
    if len(cards) < 2:
        st.info("There is only one option. Ask for more, or loosen a limit.")
        return
    by_letter = {card.letter: card for card in cards}
    titles = {card.letter: f"{card.letter}: {card.name}" for card in cards}
    left, right = st.columns(2)
    with left:
        one = widgets.select("compare", "Compare", titles, label_visibility="collapsed")
    with right:
        other = widgets.select("with", "With", titles, usual=cards[1].letter, label_visibility="collapsed")
    if one == other:
        st.info("Choose two different options.")
    else:
        st.dataframe(comparison(study, by_letter[one], by_letter[other]), hide_index=True)


def _scores(study: Study, shortlist: Shortlist, plane: Plane) -> None:
    st.write(words.scores_verdict(shortlist))
    left, right = st.columns(2, gap="medium")
    with left:
        view = painted.on_plane(study, plane, charts.niches_painting(plane, shortlist, top_scores=True))
        atlas.show(study, view, "best_scores", chart.filling(260, 0.3))
    with right:
        rows = shortlist.top_scores
        letters = [shortlist.letter_of(row) or "none" for row in rows]
        widgets.rows_table(study, rows, {"score": scores_of(shortlist.pool, rows).round(3), "niche": letters})
