from contextlib import closing

from tests.waiting import until
from undersong import UndersongError
from undersong.app.news import News
from undersong.app.routine import Routine


def test_a_routine_outlives_its_failures_and_logs_a_lasting_one_once(caplog):
    failures, troubles = [UndersongError("The disk is full."), *[KeyError("ours")] * 3], []

    def job():
        troubles.append(routine.trouble)
        if failures:
            raise failures.pop()
        return 3600

    with closing(routine := Routine("test", job, retry_s=0)):
        routine.start()
        until(lambda: len(troubles) == 5)
        routine.wake()
        until(lambda: len(troubles) == 6)
    assert troubles[-2:] == ["The disk is full.", None]
    assert len(caplog.records) == 1


def test_news_of_a_session_reaches_only_those_who_follow_it():
    news, told = News(), []
    with news.following(lambda: told.append(profile), "ana"):
        for profile in "bo", "ana", None:
            news.announce(profile)
    news.announce("ana")
    assert told == ["ana", None]


def test_what_is_shown_is_news_only_when_it_has_changed():
    news, told = News(), []
    with news.following(lambda: told.append(track), "ana"):
        for turn, track in enumerate("aab"):
            news.announce_changes({"ana": track, "bo": turn})
    assert told == ["a", "b"]
