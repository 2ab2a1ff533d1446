"""What every guide promises the mix."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.build import NOON, catalog, cloud, listen
from undersong.domain.guide import SCORE_LIMIT, Course, Moment, Work
from undersong.domain.history import History
from undersong.domain.listen import Concentration, Outcome
from undersong.domain.mood import EMOTIONS, Method, journey
from undersong.domain.region import Plane, Region
from undersong.domain.situation import Reference, Situation, System
from undersong.guides import guides_for

SITUATIONS = [
    *(Situation(focus=True, system=system) for system in System),
    Situation(like=Reference("1", "One")),
    *(Situation(like=x, to=Reference("2", "Two")) for x in (Reference("1", "One"), None)),
    *(Situation(activity=name) for name in ("running", "sleeping", "cooking")),
    *(Situation(region=Region(plane, 0.2, -0.1, 0.8)) for plane in Plane),
    Situation(cadence=160),
    Situation(familiar=0.5),
    *(Situation(weather=kind) for kind in ("now", "rain")),
    *(Situation(mood=replace(journey("sad:calm"), method=x, began=1.0)) for x in Method),
]
tracks = st.integers(0, 40).map(str)
levels = st.none() | st.sampled_from(Concentration)
histories = st.lists(
    st.builds(
        listen,
        tracks,
        st.sampled_from(Outcome),
        concentration=levels,
        rating=st.integers(1, 5),
        suits=st.booleans(),
        felt=st.sampled_from(list(EMOTIONS.values())),
        abridged=st.booleans(),
        situation=st.sampled_from(SITUATIONS),
    )
)
moments = st.builds(
    Moment,
    at=st.just(NOON),
    recent=st.lists(tracks).map(tuple),
    course=st.sampled_from([Course(), Course(done=2, done_s=400, left=3, left_s=600)]),
    concentration=levels,
    work=st.builds(Work, break_s=st.none() | st.floats(0, 900)),
)


@pytest.mark.parametrize("situation", SITUATIONS)
@settings(max_examples=20)
@given(size=st.integers(0, 30), listens=histories, moment=moments)
def test_scores_are_bounded_explained_and_the_same_however_learnt(situation, size, listens, moment):
    library = catalog(cloud(size))
    (at_once,), (one_by_one,) = guides_for(situation), guides_for(situation)
    at_once.fit(History.of(listens), library)
    one_by_one.fit(History.of([]), library)
    for heard in listens:
        one_by_one.observe(heard, library)

    score = at_once.score(library, moment)
    assert score.shape == (size,)
    assert (np.abs(score) <= SCORE_LIMIT).all()
    # Columns are float32, and rounding differs with the order of the sums.
    assert one_by_one.score(library, moment) == pytest.approx(score, abs=1e-3)
    assert all(at_once.explain(track, library, moment).endswith(".") for track in library.ids)
