from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance import OSA

from undersong.app.browsing.trie import Trie

words = st.text("abcé語", min_size=1, max_size=7)


@given(vocabulary=st.sets(words, max_size=40), typed=words, most=st.integers(0, 2))
def test_it_finds_what_comparing_with_every_word_finds(vocabulary, typed, most):
    ordered = sorted(vocabulary)
    found = {}
    for first, end, slips, whole in Trie.of(ordered).near(typed, most):
        for word in ordered[first:end]:
            found[word, whole] = min(slips, found.get((word, whole), slips))

    wanted = {(word, True): OSA.distance(typed, word) for word in ordered} | {
        (word, False): min(OSA.distance(typed, word[: n + 1]) for n in range(len(word)))
        for word in ordered
    }
    assert found == {key: slips for key, slips in wanted.items() if slips <= most}
