"""Speechiness: a logistic regression of speech against everything else."""

import numpy as np
from sklearn.linear_model import LogisticRegression

from studies.traits.clips import Clips, stacked
from studies.traits.fitting import GROUPS, rating, scaling, steadying
from undersong.audio.models.projection import Rating
from undersong.audio.traits import SPOKEN

# The spectrum's shape would tell the recordings of speech from music by their bandwidth alone.
_UNHEARD = "balance", "octaves", "timbre", "variety", "histogram", "pattern"
_INVERSE_PENALTY = 0.05
# Setting music aside is taken to be ten times as bad as leaving speech in.
_ODDS_TO_SET_ASIDE = 10


def fit(voices: Clips, *music: Clips) -> Rating:
    """On Spotify's scale, where most music is near 0.04, rap near 0.25 and speech near 0.93."""
    scale, spoken = scaling(stacked(*music)), voices["kind"] == "speech"
    scores = scale.standardise(stacked(voices, *music))
    heard = ~np.isin(GROUPS, _UNHEARD)[:, None] * steadying(scale, *music)
    is_speech = np.pad(spoken, (0, len(scores) - len(voices)))
    model = LogisticRegression(C=_INVERSE_PENALTY, max_iter=500).fit(scores @ heard, is_speech)
    axis = heard @ model.coef_[0]
    of_music, of_speech = scores[len(voices) :] @ axis, scores[is_speech] @ axis
    threshold = np.log(_ODDS_TO_SET_ASIDE) - model.intercept_[0]
    knots = (
        *np.percentile(of_music, (0, 50, 80, 97)),
        threshold,
        *np.percentile(of_speech, (50, 100)),
    )
    return rating(scale, axis, knots, (0.02, 0.04, 0.07, 0.3, SPOKEN, 0.93, 0.97))
