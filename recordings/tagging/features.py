"""Says how alike passages are: in meaning, in spelling, in phrasing and in the verdicts that they give."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import numpy.typing as npt
from scipy.sparse import csr_matrix
from sklearn.feature_extraction import DictVectorizer
from sklearn.feature_extraction.text import TfidfVectorizer

from recordings.tagging.encoder import Vectors
from recordings.tagging.verdicts import find_verdicts, verdict_cues
from recordings.tagging.vocabulary import abstracted

Matrix = npt.NDArray[np.float64]


@dataclass(frozen=True, eq=False)
class Likeness:
    """A row for each passage asked about, and a column for each known one."""

    #: For what a passage is about.
    subject: Matrix
    #: For which way it leans.
    leaning: Matrix


@dataclass(frozen=True, eq=False)
class _Features:
    meaning: Matrix
    spelling: csr_matrix
    phrasing: csr_matrix
    groups: Matrix
    cues: Matrix


class KnownPassages:
    def __init__(self, texts: Sequence[str], vectors: Vectors) -> None:
        # All talk of one game points much the same way. What is left over tells remarks apart.
        self._centre = vectors.mean(axis=0)
        self._spelling = TfidfVectorizer(analyzer="char_wb", ngram_range=(3, 5), sublinear_tf=True)
        self._phrasing = TfidfVectorizer(analyzer=_words_and_pairs, binary=True, use_idf=False)
        self._groups, self._cues = DictVectorizer(sparse=False), DictVectorizer(sparse=False)
        self._known = self._describe(texts, vectors, "fit_transform")

    def among_themselves(self) -> Likeness:
        return _compare(self._known, self._known)

    def likeness(self, texts: Sequence[str], vectors: Vectors) -> Likeness:
        return _compare(self._describe(texts, vectors, "transform"), self._known)

    def _describe(self, texts: Sequence[str], vectors: Vectors, method: str) -> _Features:
        words = [abstracted(text) for text in texts]
        centred = (vectors - self._centre).astype(np.float64)
        return _Features(
            centred / np.linalg.norm(centred, axis=1, keepdims=True),
            getattr(self._spelling, method)(texts),
            getattr(self._phrasing, method)(words),
            getattr(self._groups, method)(list(map(_groups_in, texts, words))),
            getattr(self._cues, method)(list(map(verdict_cues, texts))),
        )


def _words_and_pairs(words: list[str]) -> list[str]:
    return [*words, *map(" ".join, pairwise(["<", *words, ">"]))]


def _groups_in(text: str, words: list[str]) -> dict[str, float]:
    signs = {verdict.sign for verdict in find_verdicts(text)}
    # Both kinds in one breath are most often a shrug: "could be a bot, could be a person".
    return {word: 1.0 for word in words if word.isupper()} | {"verdict": 1.5 * bool(signs), "both": len(signs) // 2}


def _compare(new: _Features, known: _Features) -> Likeness:
    """Add up kernels. Their weights were chosen by leave-one-out error on the training remarks."""
    meaning = new.meaning @ known.meaning.T
    spelling = (new.spelling @ known.spelling.T).toarray()
    phrasing = (new.phrasing @ known.phrasing.T).toarray()
    shared = new.groups @ known.groups.T
    # A Gaussian over the groups lets their combinations count: "switch" with "weapon", or with "target".
    mixes = np.exp((2 * shared - (new.groups**2).sum(axis=1)[:, None] - (known.groups**2).sum(axis=1)) / 4)
    return Likeness(
        subject=1.5 * meaning + spelling + 1.5 * phrasing + mixes,
        leaning=meaning + 0.5 * spelling + phrasing + shared / 8 + new.cues @ known.cues.T,
    )
