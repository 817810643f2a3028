"""Edits, links, tabs, Undo and restarts in any order, through the app's own code, beside a plain model."""

import json
import shutil
import tempfile
from pathlib import Path
from unittest import mock

from hypothesis import settings
from hypothesis import strategies as some
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from chunkviz import Project, load_sample
from chunkviz.app import link, pages, params, sources, visit
from chunkviz.features import PAGES
from chunkviz.features.runs.records.ledger import Entry, record
from chunkviz.project.choices import Choices
from chunkviz.project.open_project import OpenProject
from chunkviz.project.store.shelf import Shelf
from chunkviz.project.store.store import Store
from chunkviz.project.weights import set_weights

CARS = Project(load_sample("cars"))
AT = {name: at for at, name in enumerate(CARS.table.kinds)}
GOAL = "weight (lb)"
EDITS = some.one_of(
    some.tuples(some.just("role"), some.sampled_from(["year", "origin"]), some.sampled_from(["label", "ignore"])),
    some.tuples(some.just("filter"), some.sampled_from(["year", "cylinders"]), some.sampled_from([4.0, 5.0, None])),
    some.tuples(some.just("weight"), some.just(GOAL), some.sampled_from([10.0, 90.0])),
    some.tuples(some.just("result"), some.integers(0, 2), some.sampled_from([1.0, 2.0])),
)
SENDERS = [  # released links, each with the work that it shows
    ({"roles": f"{AT['year']}lab"}, {("role", "year"): "label"}),
    ({"filter": json.dumps([[AT["cylinders"], [6, None]]]), "depth": "3"}, {("filter", "cylinders"): 6.0}),
]
TABS = some.integers(0, 2)


def plain(choices):
    """The work, as the model has it."""
    return (
        {("role", name): role for name, role in choices.roles.items()}
        | {("filter", name): limit[0] for name, limit in choices.filter.items()}
        | {("weight", name): weight for name, weight in choices.weights.items()}
        | {("result", row): run.results[GOAL] for row, run in choices.runs.items()}
    )


def apply(project, kind, item, value):
    if kind == "role":
        project.set_roles({item: value})
    elif kind == "filter":
        project.set_filter(project.filter | {item: (value, None)} if value else without(project.filter, item))
    elif kind == "weight":
        set_weights(project, {item: value})
    else:
        record(project, {item: Entry({GOAL: value})})


def without(entries, key):
    return {other: value for other, value in entries.items() if other != key}


class Address(dict):
    def to_dict(self):
        return dict(self)

    def from_dict(self, new):
        self.clear()
        self.update(new)


class AnyOrder(RuleBasedStateMachine):
    """Three tabs of one owner: the last is on a second server. `states` holds each table's work after each step."""

    def __init__(self):
        super().__init__()
        pages.listed.update(PAGES)
        self.folder = Path(tempfile.mkdtemp())
        self.stores = [Store(self.folder) for _ in range(3)]
        upload = Shelf.of_host(self.stores[0]).add(CARS.original, {})
        self.links = {"cars": {"sample": "cars"}, upload: {"sample": "upload", "project": upload}}
        self.states, self.done = {key: [{}] for key in self.links}, dict.fromkeys(self.links, 0)
        self.visits, self.addresses, self.written = [None] * 3, [Address() for _ in range(3)], []
        self.patches = [mock.patch.object(visit, "current"), mock.patch.object(link, "st")]
        self.current, self.st = (patch.start() for patch in self.patches)
        for tab in range(3):
            self.open(tab, self.links["cars"])

    def teardown(self):
        for patch in self.patches:
            patch.stop()
        for store in self.stores:
            store.database.close()
        shutil.rmtree(self.folder)

    def use(self, tab):
        self.current.return_value, self.st.query_params = self.visits[tab], self.addresses[tab]
        return self.visits[tab]

    def draw(self, tab, page=None):
        here = self.use(tab)
        link.read(link.page_named(page or here.page.name or "options"))
        link.write()
        self.written.append(dict(here.link))
        self.last_used = here.key
        assert here.open.borrowed or plain(here.open.project.choices) == self.work(here.key)
        return here

    def open(self, tab, address):
        self.visits[tab] = visit.Visit(Shelf.of_host(self.stores[tab // 2]), True)
        self.addresses[tab].from_dict(address)
        here = self.draw(tab)
        assert not here.complaints
        return here

    def work(self, key):
        return self.states[key][self.done[key]]

    def stored(self, key):
        shelf = Shelf.of_host(self.stores[2])
        return plain(OpenProject(shelf, key, Choices(), CARS if key == "cars" else None).project.choices)

    def expect(self, key, work):
        if work != self.work(key):
            self.done[key] += 1
            self.states[key][self.done[key] :] = [work]

    @rule(tab=TABS, edit=EDITS)
    def edit(self, tab, edit):
        here, (kind, item, value) = self.use(tab), edit
        if here.open.borrowed:
            return
        with sources.changing() as project:
            apply(project, *edit)
        work = self.work(here.key)
        self.expect(here.key, work | {(kind, item): value} if value else without(work, (kind, item)))
        assert not self.draw(tab).complaints

    @rule(tab=TABS, sender=some.sampled_from(SENDERS), row=some.none() | some.integers(3, 10**6))
    def open_a_senders_link_and_perhaps_build_on_it(self, tab, sender, row):
        (address, picture), own = sender, self.work("cars")
        shown = plain(self.open(tab, address).open.project.choices)
        assert {key: value for key, value in shown.items() if key[0] != "result"} == picture
        if row is None or ("result", row := row % 400) in own:
            return
        with sources.changing() as project:
            apply(project, "result", row, 5.0)
        if own.items() <= shown.items():  # the link only adds, so it is kept with what is built on it
            self.expect("cars", shown)
        self.expect("cars", self.work("cars") | {("result", row): 5.0})
        assert plain(self.draw(tab).open.project.choices) == shown | {("result", row): 5.0}

    @rule(tab=TABS, table=some.integers(0, 1), extra=some.sampled_from([{}, {"depth": "2"}]))
    def open_a_link_that_carries_no_work(self, tab, table, extra):
        key = list(self.links)[table]
        here = self.open(tab, self.links[key] | extra)
        assert here.key == key and not here.open.borrowed

    @rule(tab=TABS, which=some.integers(0, 99), is_back=some.booleans())
    def return_by_an_old_link(self, tab, which, is_back):
        address = self.written[which % len(self.written)]
        if is_back:
            self.addresses[tab].from_dict(address)
            self.draw(tab)
        else:
            self.open(tab, address)

    @rule(tab=TABS, other=TABS, depth=some.integers(1, 9))
    def move_a_slider_and_open_the_plain_address(self, tab, other, depth):
        self.use(tab)
        params.put(depth=depth)
        key = self.draw(tab).key
        here = self.open(other, {})
        assert (here.key, here.open.project.settings.max_depth, here.open.borrowed) == (key, depth, {})

    @rule(tab=TABS, page=some.sampled_from(["explore", "groups", "runs", "learn"]))
    def click_the_top_bar(self, tab, page):
        key = self.visits[tab].key
        self.addresses[tab].clear()
        assert self.draw(tab, page).key == key
        self.addresses[tab].clear()
        assert self.draw(tab, "options").key == key

    @precondition(lambda self: any(here.open.borrowed for here in self.visits))
    @rule()
    def go_back_to_my_work(self):
        tab = next(tab for tab, here in enumerate(self.visits) if here.open.borrowed)
        self.use(tab)
        with sources.acting():
            sources.opened().give_back()
        assert not self.draw(tab).open.borrowed

    @rule(tab=TABS, is_undo=some.booleans(), looks_first=some.booleans())
    def undo_or_redo(self, tab, is_undo, looks_first):
        here = self.draw(tab) if looks_first else self.use(tab)
        key, offered = here.key, here.open.stored.undo if is_undo else here.open.stored.redo
        target = self.done[key] + (-1 if is_undo else 1)
        with sources.acting():
            here.open.step(is_undo)
        if looks_first:
            assert bool(offered) == (0 <= target < len(self.states[key])) and not here.complaints
        if offered and not here.complaints:
            self.done[key] = target
        here.complaints.clear()
        self.draw(tab)

    @rule()
    def restart(self):
        for server in range(2):
            self.stores[server].database.close()
            self.stores[server] = Store(self.folder)
        for tab, key in enumerate([here.key for here in self.visits]):
            assert self.open(tab, dict(self.addresses[tab])).key == key

    @invariant()
    def all_work_remains(self):
        for key in self.links:
            assert self.stored(key) == self.work(key)


TestAnyOrder = AnyOrder.TestCase
TestAnyOrder.settings = settings(max_examples=40, stateful_step_count=25)
