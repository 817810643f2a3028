"""The Options page: a few good rows that are unlike each other, with reasons."""

from dataclasses import replace

import numpy as np
import plotly.graph_objects as go
import streamlit as st

from chunkviz.analysis import maps
from chunkviz.analysis.cards import (
    Card,
    Shortlist,
    comparison,
    goal_profiles,
    niche_rows,
    shortlist_cards,
    shortlist_frame,
)
from chunkviz.charts import options as charts
from chunkviz.charts.report import CARD_STYLE, card_html, report_html
from chunkviz.charts.wording import caveats
from chunkviz.commands.code import Code
from chunkviz.common import counted
from chunkviz.project.limits import Limits, in_words
from chunkviz.project.study import Study, sample_of
from chunkviz.tables.errors import TableError
from chunkviz.ui import chart, downloads, param_kinds, params, sources, widgets
from chunkviz.ui.pages import limits
from chunkviz.ui.pages.explore_tabs import offer_similar_rows
from chunkviz.ui.param_kinds import choice, number, row, tab, text

PARAMS = {
    "k": number(int, 5, 1, 12),
    "differ": choice("goals", "decisions"),
    "limits": param_kinds.limits("limits"),
    **{name: text("[A-L]?") for name in ("option", "compare", "with")},
    "panel": tab("cards", "compare", "scores", "goals"),
    "about": replace(row(), resets=True),
    "draws": number(int, 0, 0, 10**6),
}
_CARDS_ACROSS, _DRAWN_MEMBERS = 3, 4


def show() -> None:
    study = sources.study()
    if not study.has_scores():
        widgets.needs_goals("Options are the best trade-offs between goals, and this table has no rows with goals.")
        return
    one_goal, seed = len(study.table.goals) == 1, params.get("seed")
    count, differ, limit, save = st.columns([3, 2.6, 4, 1.6], vertical_alignment="bottom")
    with count:
        k = widgets.slider(
            "k", "How many options", help="The best rows are split into this many niches, and each gives one option."
        )
    with differ:
        spaces = {"decisions": "decisions"} if one_goal else {"goals": "goals", "decisions": "decisions"}
        space = widgets.segments(
            "differ", "They differ in", spaces, help="Different trade-offs, or different ways to reach them."
        )
    with limit:
        limits.choose_columns(sources.project(), "limits")
    within = limits.controls(sources.project(), "limits")
    try:
        with widgets.progress("Trying other seeds") as progress:
            shortlist = shortlist_cards(study, k, space, seed, within, progress)
    except TableError as error:
        st.warning(widgets.safe_markdown(str(error)))
        return
    with save, st.popover("Download", icon=":material/download:", type="tertiary"):
        downloads.table_buttons(
            "The shortlist",
            lambda: shortlist_frame(study, shortlist, [" ".join(caveats(card)) for card in shortlist.cards]),
            "options",
            None,
        )
        downloads.button(
            "A report, as HTML", lambda: _report(study, shortlist, within, seed), "options.html", "text/html"
        )
    widgets.heading(_qualify(study, shortlist), _pool(study, shortlist, k))
    chosen = params.get("option") if params.get("option") in [card.letter for card in shortlist.cards] else ""
    planes = _planes(study, shortlist, chosen)
    titles = {"cards": "The options", "compare": "Compare two", "scores": "Why not the best scores?"}
    name, container = widgets.tabs(
        "panel", titles | ({"goals": "All goals at once"} if len(study.table.goals) > 2 else {})
    )
    with container:
        if name == "cards":
            _cards(study, shortlist, chosen)
        elif name == "compare":
            _compare(study, shortlist)
        elif name == "scores":
            _scores(study, shortlist, planes[0])
        else:
            chart.show(
                charts.parallel_figure(goal_profiles(study, shortlist), shortlist, chosen=chosen, height=300),
                "all_goals",
            )


def as_code(code: Code) -> tuple[str, None]:
    if not code.project.study.has_scores():
        return code.python(), None
    given = f"k={params.get('k')}, space={params.get('differ')!r}, random_state={code.settings.random_state}"
    ending = f"for option in shortlist(project.table, {given}, limits={limits.in_force(code.project)!r}):\n"
    return code.python(("shortlist",), ending + "    print(project.table.row_name(option.row))"), None


def _qualify(study: Study, shortlist: Shortlist) -> str:
    return f"{int(shortlist.pool.qualifies.sum()):,} of {len(study):,} rows qualify"


def _pool(study: Study, shortlist: Shortlist, k: int) -> str:
    pool = shortlist.pool
    if len(study.table.goals) == 1:
        text = f"With one goal, the best {len(pool.rows):,} are split by their decisions."
    else:
        text = f"{len(pool.front):,} on the front: no other row beats them outright."
        text += f" That is too few, so the next best are added: {len(pool.rows):,} in all." * (
            len(pool.rows) > len(pool.front)
        )
    return text + f" They make only {counted(len(shortlist.cards), 'distinct option')}." * (len(shortlist.cards) < k)


def _both_planes(study: Study) -> tuple[maps.Plane, maps.Plane]:
    goals, decisions = study.table.goals, study.columns("decisions")
    in_goals = maps.goal_plane(study, tuple(goals[:2]))
    if len(decisions) == 2:
        return in_goals, (maps.column_axis(study, decisions[0]), maps.column_axis(study, decisions[1]))
    return in_goals, maps.pca_plane(study, "decisions")


def _planes(study: Study, shortlist: Shortlist, chosen: str) -> tuple[maps.Plane, maps.Plane]:
    def click(row: int) -> None:
        letter = next((card.letter for card in shortlist.cards if row in card.option.members), "")
        params.put(option="" if letter == chosen else letter)

    planes, goals = _both_planes(study), len(study.table.goals)
    asides = (f"the first two of {goals}" if goals > 2 else "how good each row is", "what each row is; click a niche")
    for column, plane, title, aside in zip(
        st.columns(2, gap="medium"), planes, ("goals", "decisions"), asides, strict=True
    ):
        with column:
            widgets.heading(f"In {title}", aside)
            chart.show(
                charts.niches_figure(niche_rows(study, shortlist, plane), shortlist, chosen=chosen, height=245),
                f"niches_in_{title}",
                click,
            )
    return planes


def _cards(study: Study, shortlist: Shortlist, chosen: str) -> None:
    st.html(f"<style>{CARD_STYLE}</style>")
    st.caption("Each option wins a goal, or gives something up to the option that does.")
    cards = sorted(shortlist.cards, key=lambda card: card.letter != chosen)
    for start in range(0, len(cards), _CARDS_ACROSS):
        shelf = cards[start : start + _CARDS_ACROSS]
        for column, card in zip(st.columns(_CARDS_ACROSS, gap="medium"), shelf, strict=False):
            column.html(card_html(card, shortlist.pool_name))
            with column.container(horizontal=True):
                for label, what in (("Draw a few", "members"), ("Similar rows", "similar")):
                    st.button(
                        label, key=f"{what} {card.letter}", size="small", on_click=_ask, args=(what, card.option.row)
                    )
        for card in shelf:
            _answer(study, card)


def _ask(what: str, row: int) -> None:
    """No draws means similar rows."""
    params.put(about=row, draws=params.get("draws") + 1 if what == "members" else 0)


def _answer(study: Study, card: Card) -> None:
    row, draws = params.get("about"), params.get("draws")
    if row == card.option.row and not draws:
        offer_similar_rows(study, row, ask=False)
    elif row == card.option.row:
        rows = sample_of(card.option.members, _DRAWN_MEMBERS, draws)
        widgets.heading(
            f"From niche {card.letter}", f"{len(rows)} of its {counted(len(card.option.members), 'row')}, at random"
        )
        widgets.rows_table(study, rows)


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


def _scores_verdict(study: Study, shortlist: Shortlist) -> str:
    count = len(shortlist.cards)
    text = (
        f"The {counted(count, 'best score')} cover {shortlist.niches_in_top_scores} of the {counted(count, 'niche')}."
    )
    if len(study.table.goals) == 1:
        return text
    return (
        f"{text} With goals scaled to 0..1, a front row lies {shortlist.top_scores_gap:.3f} from the nearest of them "
        f"on average, and {shortlist.gap:.3f} from the nearest option."
    )


def _scores(study: Study, shortlist: Shortlist, plane: maps.Plane) -> None:
    st.write(_scores_verdict(study, shortlist))
    left, right = st.columns(2, gap="medium")
    with left:
        chart.show(
            charts.niches_figure(niche_rows(study, shortlist, plane), shortlist, height=260, top_scores=True),
            "best_scores",
        )
    with right:
        rows = shortlist.top_scores
        letters = [next((c.letter for c in shortlist.cards if row in c.option.members), "none") for row in rows]
        widgets.rows_table(study, rows, {"score": np.round(study.goals().scores[rows], 3), "niche": letters})


def _report(study: Study, shortlist: Shortlist, within: Limits, seed: int) -> str:
    table, (in_goals, in_decisions) = study.table, _both_planes(study)
    figures: dict[str, go.Figure] = {
        "The niches in goals": charts.niches_figure(
            niche_rows(study, shortlist, in_goals), shortlist, height=440, top_scores=True
        ),
        "The niches in decisions": charts.niches_figure(
            niche_rows(study, shortlist, in_decisions), shortlist, height=440
        ),
    }
    if len(table.goals) > 2:
        figures["All goals at once"] = charts.parallel_figure(goal_profiles(study, shortlist), shortlist, height=380)
    settings = [
        ("Goals", "; ".join(f"{table.roles[name].replace('ize', 'ise')} {name}" for name in table.goals)),
        ("Decisions", "; ".join(table.decisions) or "none"),
        ("Limits", "; ".join(in_words(table, name, limit) for name, limit in within.items()) or "none"),
        ("Rows", f"{_qualify(study, shortlist)}. {_pool(study, shortlist, len(shortlist.cards))}"),
        ("Options differ in", shortlist.pool.space),
        ("Seed", str(seed)),
        ("Against one score", _scores_verdict(study, shortlist)),
    ]
    return report_html(table.name, shortlist, figures, settings)
