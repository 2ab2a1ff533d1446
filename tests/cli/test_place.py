import json

import pytest
from typer.testing import CliRunner

from undersong.cli import app
from undersong.domain.errors import UndersongError

pytestmark = pytest.mark.usefixtures("open_meteo")


def weather(*arguments):
    return CliRunner().invoke(app, ["weather", *arguments])


def test_a_listener_names_a_place_and_sees_its_weather_with_the_credit():
    ambiguous = weather("place", "London")
    assert "London, Ontario, Canada" in ambiguous.stdout
    assert "could be 4 places" in str(ambiguous.exception)

    assert weather("place", "London,", "Ontario").stdout == "London, Ontario, Canada\n"
    place, now, today, *week, credit = weather("now").stdout.splitlines()
    assert (place, now[:3], today[:5], len(week)) == ("London, Ontario, Canada", "Now", "Today", 6)
    assert "https://open-meteo.com/" in credit


def test_places_are_listed_with_their_dates_and_forgotten(open_meteo):
    weather("place", "--from", "2012", "--until", "2016-02", "-37.81,144.96")
    weather("place", "38.72,-9.14")
    assert open_meteo.asked("search") == []
    listed = [json.loads(line) for line in weather("place", "--json").stdout.splitlines()]
    assert [(stay["name"], stay["from"], stay["until"]) for stay in listed] == [
        ("38.7,-9.1", None, None),
        ("-37.8,145.0", "2012-01-01", "2016-02-29"),
    ]
    weather("place", "--forget", "-37.81,144.96")
    assert weather("place").stdout == "38.7,-9.1\n"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["now"], "No place is set"),
        (["place", "Lisbon", "--from", "01/02/2020"], "write 2021-03-31"),
        (["place", "Lisbon", "--until", "2021-02-30"], "no date for --until"),
        (["place", "1,2", "--from", "2021", "--until", "2020"], "swap"),
        (["place", "--from", "2021"], "need a place"),
        (["place", "Lisbon", "--forget"], "No such place"),
        (["place", "Lisbon", "--form", "2020"], "--form is not an option"),
    ],
)
def test_a_mistake_is_one_sentence_and_sends_nothing(open_meteo, arguments, message):
    error = weather(*arguments).exception
    assert isinstance(error, UndersongError)
    assert message in str(error)
    assert open_meteo.requests == []
