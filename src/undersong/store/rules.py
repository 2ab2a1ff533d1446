"""A profile's rules and preferences, as events of the journal."""

from dataclasses import asdict
from datetime import datetime
from sqlite3 import Connection

from undersong.domain.rules import Preferences, Rule, Rulebook, Subject
from undersong.store import journal


def load(db: Connection, profile: str, at: datetime) -> Rulebook:
    """The rules that have been neither lifted nor outlived, oldest first."""
    stored = filter(None, journal.latest(db, profile, "rule").values())
    rules = (Rule(**rule | {"subject": Subject(rule["subject"])}) for rule in stored)
    preferences = Preferences(**journal.latest(db, profile, "preference"))
    return Rulebook(tuple(rule for rule in rules if rule.holds(at.timestamp())), preferences)


def add(db: Connection, profile: str, rule: Rule, at: datetime) -> None:
    journal.put(db, profile, "rule", at, rule.id, asdict(rule))


def lift(db: Connection, profile: str, rule: Rule, at: datetime) -> None:
    journal.put(db, profile, "rule", at, rule.id, None)


def prefer(db: Connection, profile: str, name: str, value: object, at: datetime) -> None:
    journal.put(db, profile, "preference", at, name, value)
