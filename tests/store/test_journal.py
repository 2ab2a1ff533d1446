from dataclasses import replace
from datetime import timedelta, timezone

import numpy as np
import pytest

from tests.build import NOON, listen
from undersong.domain.history import History
from undersong.domain.listen import Concentration, Outcome
from undersong.domain.situation import Reference, Situation
from undersong.store import history as histories
from undersong.store import journal
from undersong.store.database import Database

LISTENS = [
    listen(1, Outcome.KEPT, concentration=Concentration.HIGH, title="'); DROP TABLE events; --"),
    listen(
        1,
        kept=True,
        rating=4,
        unattended=True,
        situation=Situation(focus=True, like=Reference("2", "caf\udce9")),
    ),
    # The clock went back, and the journal's order does not.
    replace(
        listen(2, Outcome.SKIPPED),
        at=NOON.astimezone(timezone(timedelta(hours=-3.5))) - timedelta(1),
    ),
]


@pytest.fixture
def db(tmp_path):
    database = Database(tmp_path / "a.db")
    with database.write() as db:
        for heard in LISTENS:
            journal.add_listen(db, "ann", heard)
        yield db
    database.close()


def test_listens_come_back_as_they_were_with_their_local_time(db):
    assert journal.listens(db, "ann") == LISTENS
    assert [x.at.isoformat() for x in journal.listens(db, "ann", last=1)] == [
        "2030-01-06T08:30:00-03:30"
    ]


def test_columns_from_the_store_equal_those_from_the_listens(db):
    stored, direct = histories.load(db, "ann"), History.of(LISTENS)
    for name, column in direct.columns().items():
        np.testing.assert_array_equal(list(getattr(stored, name)), list(column))


def test_profiles_are_apart_and_the_latest_setting_holds(db):
    for value in (True, False):
        journal.add_setting(db, "ann", NOON, "whole", value)
    assert journal.settings(db, "ann") == {"whole": False}
    assert (journal.settings(db, "bo"), journal.listens(db, "bo")) == ({}, [])
