"""How much of the gap to the oracle an ideal learner closes, which is what answers can be worth.

    python -m studies.mood.ideal TABLES AUDIO [--listeners 400] [--population NAME]

The listeners and the library are like those of `studies.mood.listeners`. The learner is exactly
Bayesian, with the very distribution from which the listeners are drawn. It keeps to no path and no
rule, may ask about any track as often as it likes, and is told each feeling without the wheel's
edge. It asks about the track that best tells apart the journeys that might prove best. That looks
one answer ahead, so it is an estimate of the bound and no proof. Its gap runs from itself with no
answers to itself with the truth.
"""

from dataclasses import replace

import numpy as np

from studies.focus.music import catalog_of, clips
from studies.mood.listeners import FIRST_TUNING_SEED, TRACKS, tell
from studies.mood.people import POPULATIONS, Listener, listener, prior_of
from studies.traits.clips import Collection, command_line
from undersong.guides.mood.music import standardised
from undersong.guides.mood.plane import point
from undersong.guides.mood.response import Response

ANSWERS = 10, 20, 40, 80

_RIVALS = 32


def best_tracks(belief: Response, start: np.ndarray, target: np.ndarray, features: np.ndarray):
    """The (TRACKS, 8) features whose expected end is nearest, settled from the last backwards."""
    remains = np.power.outer(belief.weights[:, 1].clip(0, 1), np.arange(TRACKS + 1)).T
    short = target - remains[-1] * start - remains[:-1].sum(axis=0) * belief.weights[:, 0]
    effects, rows = features @ belief.slopes.T, []
    for back in range(TRACKS):
        # As if all the tracks before it were like this one.
        missed = np.square(short - remains[back:-1].sum(axis=0) * effects).sum(axis=1)
        missed[rows] = np.inf
        rows.append(int(missed.argmin()))
        short = short - remains[back] * effects[rows[-1]]
    return features[rows[::-1]]


def most_telling(belief: Response, inputs: np.ndarray, target: np.ndarray, rng) -> int:
    """The row of (2, n, 10) inputs whose answer most lessens the doubt on which track is best."""
    draws = np.linalg.cholesky(belief.doubt) @ rng.normal(size=(2, inputs.shape[2], _RIVALS))
    rivals = belief.weights[..., None] + draws
    wanted = target[:, None] * (1 - rivals[:, 1]) - rivals[:, 0]
    features = inputs[0, :, 2:]
    missed = np.square(wanted[:, None] - features @ rivals[:, 2:]).sum(axis=0)
    at_stake = np.cov(features[missed.argmin(axis=0)].T)
    shared = inputs @ belief.doubt
    taught = ((shared[..., 2:] @ at_stake) * shared[..., 2:]).sum(axis=2)
    taught /= np.square(belief.noise)[:, None] + (shared * inputs).sum(axis=2)
    return int((np.square(wanted).mean(axis=1) @ taught).argmax())


def updated(belief: Response, inputs: np.ndarray, felt: np.ndarray) -> Response:
    """After one answer with (2, 10) inputs."""
    shared = np.einsum("aij,aj->ai", belief.doubt, inputs)
    gain = shared / (np.square(belief.noise) + (shared * inputs).sum(axis=1))[:, None]
    surprise = felt - (belief.weights * inputs).sum(axis=1)
    weights = belief.weights + gain * surprise[:, None]
    return replace(belief, weights=weights, doubt=belief.doubt - gain[..., None] * shared[:, None])


def trial(person: Listener, belief: Response, features: np.ndarray, rng: np.random.Generator):
    start, target = person.somewhere_else(rng), point(person.target)

    def distance(believed: Response) -> float:
        return person.distance(start, best_tracks(believed, point(start), target, features))

    found = {("prior", 0): distance(belief), ("oracle", 0): distance(person.truth)}
    inputs = np.tile(np.column_stack([np.ones((len(features), 2)), features]), (2, 1, 1))
    for answers in range(1, max(ANSWERS) + 1):
        if answers % TRACKS == 1:
            feeling = point(person.somewhere_else(rng))
        inputs[..., 1] = feeling[:, None]
        asked = inputs[:, most_telling(belief, inputs, target, rng)]
        felt = rng.normal((person.truth.weights * asked).sum(axis=1), person.truth.noise)
        belief, feeling = updated(belief, asked, felt), felt.clip(-1, 1)
        if answers in ANSWERS:
            found["ideal", answers] = distance(belief)
    return found


def main() -> None:
    parser = command_line("Measure what an ideal learner makes of a listener's answers.")
    parser.add_argument("--listeners", type=int, default=400)
    parser.add_argument("--population", choices=POPULATIONS, action="append")
    args = parser.parse_args()
    catalog = catalog_of(clips(Collection(args.tables, args.audio), "quadrants"), tags=())
    features = standardised(catalog).T.astype(float)
    for population in args.population or POPULATIONS:
        rngs = (np.random.default_rng(FIRST_TUNING_SEED + n) for n in range(args.listeners))
        print(f"{args.listeners} simulated listeners, {population}")
        tell([trial(listener(population, x), prior_of(population), features, x) for x in rngs])


if __name__ == "__main__":
    main()
