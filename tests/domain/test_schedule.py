from datetime import timedelta

import pytest

from tests.build import NOON
from undersong.domain.errors import UndersongError
from undersong.domain.schedule import Slot


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("mon-fri 9:00-12:30", "weekdays 09:00-12:30"),
        ("Monday to Friday, 9am to 5pm", "weekdays 09:00-17:00"),
        ("9-5pm", "daily 09:00-17:00"),
        ("2-5pm on Tuesdays and Thursdays", "Tue, Thu 14:00-17:00"),
        ("weekend mornings", "weekends 05:00-12:00"),
        ("fri-mon", "Mon, Fri, Sat, Sun"),
        ("22.30 - 6", "daily 22:30-06:00"),
        ("sun 18-24", "Sun 18:00-00:00"),
    ],
)
def test_times_are_read_as_people_type_them_and_as_they_are_shown(typed, meant):
    assert str(Slot.parse(typed)) == meant
    assert Slot.parse(meant) == Slot.parse(typed)


@pytest.mark.parametrize(
    "typed", ["", "soon", "s", "9", "9-5", "25-26", "9-10 11-12", "mon-tue-wed"]
)
def test_an_unclear_time_is_refused(typed):
    with pytest.raises(UndersongError):
        Slot.parse(typed)


def test_a_night_belongs_to_the_day_on_which_it_began():
    slot = Slot.parse("mon 22:00-06:00")  # NOON is on a Monday.
    hours = [n for n in range(-24, 48) if slot.began(NOON + timedelta(hours=n))]
    assert hours == list(range(10, 18))
    assert slot.began(NOON + timedelta(hours=15)) == NOON + timedelta(hours=10)
