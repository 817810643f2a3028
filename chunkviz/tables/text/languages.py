"""Which texts are in one language, and the function words of the commonest languages."""

import numpy as np
from scipy.sparse import csc_array, csr_array
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

from chunkviz.common import Array

_LEAST_TEXTS, _LEAST_WORDS, _MOST_CUTS, _LINES = 10, 5, 5, 4
_SHARED = 0.05
"""Texts in two languages share under this part of the words that texts in one do: a few names and loan words."""
_ONE_SUBJECT = 0.45
"""Texts that have more of their words in common than this are one message in variants, and no language."""
_FUNCTION_WORDS = {
    "English": """a about after again all also am an and any are aren't as at be because been before being both but by
        can can't cannot could couldn't did didn't do does doesn't don't each else for from had has hasn't have haven't
        he her here him his how i i'd i'll i'm i've if in into is isn't it it's its just me might must my never no nor
        not of off on onto or our out please shall she should since so some still such than that that's the their them
        then there these they this those through to too until up us very was wasn't we were what what's when where
        which while who why will with without won't would wouldn't yet you your""",
    "German": """ab aber als am an auch auf aus bei beim bin bis bitte da das dass dem den denn der des die diese diesem
        diesen dieser dieses doch du durch ein eine einem einen einer eines er es für habe haben hat hatte ich ihr ihre
        im in ins ist kann kein keine mal man mein meine meinem meinen meiner mich mir mit muss nach nicht nie noch nur
        ob oder ohne schon sehr sein seine seit sich sie sind so über um und uns unser viele vom von vor wann war warum
        was weil wenn werden wie wieder wir wird wo wurde wurden zu zum zur""",
    "French": """à ai au aussi aux avec avez c'est ce ces cet cette comme comment d'un d'une dans de depuis des donc du
        elle en encore est et été être il ils j'ai jamais je la le les leur lui ma mais me mes moi mon n'a n'ai n'est ne
        nos notre nous on ont ou où par pas plus pour pourquoi quand que qui sa sans se ses si son sont suis sur très
        un une vos votre vous""",
    "Spanish": """al como cómo con cuando de del desde donde dónde el ella en es esa ese eso esta está están este esto
        fue ha han hay he la las le les lo los más me mi mis muy ni no nos nunca para pero por porque que qué se ser si
        sin sobre son su sus también te todavía tu un una ya yo""",
    "Portuguese": """ainda ao aos as com como da das de desde do dos ela ele em essa esse esta está este eu foi há isso
        já mais mas me meu meus minha muito na não nas no nos nunca onde os ou para pela pelo por porque quando que se
        sem ser seu sua também tem um uma você""",
    "Italian": """ai al alla anche ancora che chi ci come con da dal dalla dei del della delle di dove gli ha hanno ho
        il in io la le lo ma mai mi mia mio molto nel nella non per perché più quando questa questo se senza si sono
        stata stato su sua sul sulla suo un una uno""",
    "Dutch": """aan al als ben bij dan dat de deze die dit door een en er geen had heb hebben heeft het hij hoe ik in is
        je kan maar me met mij mijn na naar niet nog nooit of om ook op sinds te tot uit van voor waar waarom was wat
        we werd wordt ze zeer zijn""",
    "Russian": """без бы был была были было вы где да для до его её если есть ещё еще же за из или их как когда ли меня
        мне мной мое моё мои мой моя мы на не нет но об он она они от очень по после почему при со так то только уже
        что чтобы это этот""",
}
_LISTS = [frozenset(words.split()) for words in _FUNCTION_WORDS.values()]


def languages(words: list[str], held: csr_array) -> list[Array]:
    """The texts of each. `held` is (texts, words). Sets that the lists show to be in one language are only subjects."""
    hits, found = held @ _listed(words), dict[int, list[Array]]()
    for at, rows in enumerate(_unlinked(held, _MOST_CUTS)):
        usual = hits[rows].mean(axis=0)
        found.setdefault(int(usual.argmax()) if usual.max() >= 1 else len(_LISTS) + at, []).append(rows)
    return [np.sort(np.concatenate(sets)) for sets in found.values()]


def _listed(words: list[str]) -> Array:
    """(words, languages)."""
    return np.array([[word in known for known in _LISTS] for word in words], float).reshape(-1, len(_LISTS))


def _unlinked(held: csr_array, cuts: int) -> list[Array]:
    """Sets of varied texts that share almost no words with the others.

    Sentences in one language share its function words, whatever their subjects. Keywords stay together.
    """
    every, counts = np.arange(held.shape[0]), held.sum(axis=0)
    shared = csr_array(held[:, counts > 1], dtype=float)
    if not cuts or len(every) < 2 * _LEAST_TEXTS or shared.shape[1] < 2 or counts.sum() < _LEAST_WORDS * len(every):
        return [every]
    order, crossing = min(
        ((order, _crossing(shared[order])) for order in _orders(shared)), key=lambda cut: cut[1].min()
    )
    if crossing.min() > _SHARED:
        return [every]
    sides = map(np.sort, np.split(order, [_LEAST_TEXTS + crossing.argmin()]))
    return [side[part] for side in sides for part in _unlinked(held[side], cuts - 1)]


def _orders(held: csr_array) -> Array:
    """The texts in order along each of the lines on which few words join one end to the other. (lines, texts)."""
    # Adding the mean length keeps a few texts with words of their own from taking the lines.
    lengths = held.sum(axis=1)
    weighed = csr_array(held / np.sqrt(lengths + lengths.mean())[:, None] / np.sqrt(held.sum(axis=0)))
    places = randomized_svd(weighed, min(_LINES, *held.shape), random_state=0)[0]
    return np.argsort(normalize(places).T, axis=1, kind="stable")


def _crossing(held: csr_array) -> Array:
    """For each cut of the texts, the words that a pair across it shares, against a pair on its looser side."""
    count, lengths = held.shape[0], held.sum(axis=1)
    by_word = csc_array(held)
    by_word.sort_indices()
    by_word.data = np.arange(by_word.nnz, dtype=float) - np.repeat(by_word.indptr[:-1], np.diff(by_word.indptr))
    with_earlier = by_word.sum(axis=1)
    with_later = held @ held.sum(axis=0) - lengths - with_earlier
    before = np.arange(_LEAST_TEXTS, count - _LEAST_TEXTS + 1)
    after = count - before
    left, right = with_earlier.cumsum()[before - 1], with_later[::-1].cumsum()[after - 1]
    across = (with_earlier.sum() - left - right) / (before * after)
    sides = np.array([2 * left / (before * (before - 1)), 2 * right / (after * (after - 1))])
    summed = lengths.cumsum()[before - 1]
    is_varied = (sides <= _ONE_SUBJECT * np.array([summed / before, (lengths.sum() - summed) / after])).all(axis=0)
    within = sides.min(axis=0)
    return np.asarray(np.divide(across, within, out=np.ones(len(before)), where=is_varied & (within > 0)))


def are_function_words(words: list[str], held: csc_array) -> Array:
    """By the lists, for those that keep to one subject by chance. `held` is (texts, words). (words,).

    A list counts only in the texts of its own language: "die" and "war" are subjects in English.
    """
    hits = held @ (listed := _listed(words))
    likely = hits + hits.sum(axis=0) / (hits.sum() + 1)  # a tie goes to the column's commoner language
    is_in = (likely == likely.max(axis=1, keepdims=True)) & (hits > 1)  # (texts, languages)
    votes = (held.T @ is_in.astype(float) * listed).max(axis=1)
    # A text with one such word or none shows no language, and so has no vote.
    return np.asarray((votes > 0) & (2 * votes >= held.T @ is_in.any(axis=1).astype(float)))
