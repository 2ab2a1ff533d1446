"""Genres that a listener hardly ever lets play.

To `Liking`, a genre is a slight part of taste, and a skip says as much whoever made it. But two
skips in one genre, by someone who skips little else, are seldom chance.
"""

import numpy as np

from undersong.domain.catalog import Catalog, Column, Mask, Rows
from undersong.domain.guide import SCORE_LIMIT
from undersong.taste.evidence import EDGES
from undersong.taste.liking import Liking

# Judgements: this share of genres is shunned, which is to skip this share of their tracks.
_SHUNNED, _SKIPPED = 0.03, 0.9
# A listener is taken to have skipped so many of so many tracks as well.
_PRIOR_SKIPS, _PRIOR_TRACKS = 2, 10
# One artist's skips are that artist's. Held back for them, a genre could not clear its name.
_FEWEST_ARTISTS = 2
_NEGLIGIBLE = 0.02


def aversion(catalog: Catalog, liking: Liking) -> Column | float:
    """For each row, minus the log of the chance that its genre is not shunned.

    A track's own record speaks for it instead.
    """
    rows = liking.window
    skipped = liking.shown(rows) < EDGES[1]
    usual = min((np.count_nonzero(skipped) + _PRIOR_SKIPS) / (len(rows) + _PRIOR_TRACKS), _SKIPPED)
    genres, genre = np.unique(catalog.genre[rows], return_inverse=True)

    def artists(heard: Mask) -> Rows:
        pairs = np.unique(genre[heard] * len(catalog) + catalog.artist[rows[heard]])
        return np.bincount(pairs // len(catalog), minlength=len(genres))

    refused, welcomed = artists(skipped), artists(~skipped)
    log_odds = np.log(_SHUNNED) + refused * np.log(_SKIPPED / usual)
    log_odds += welcomed * np.log((1 - _SKIPPED) / (1 - usual))
    losses = np.minimum(np.logaddexp(0, log_odds), SCORE_LIMIT) * (refused >= _FEWEST_ARTISTS)
    if not (losses > _NEGLIGIBLE).any():
        return 0.0
    by_genre = np.zeros(len(catalog), np.float32)
    by_genre[genres] = losses
    return np.asarray(by_genre.take(catalog.genre) * (liking.precision == 0))
