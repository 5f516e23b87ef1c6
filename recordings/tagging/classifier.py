"""Learns from labelled passages what a new one is about, and which way it leans."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from sklearn.linear_model import LogisticRegression

from recordings.tagging import encoder
from recordings.tagging.codebook import Factor
from recordings.tagging.corpus import training_remarks
from recordings.tagging.passages import whole_passage
from recordings.tagging.tags import POLARITIES, Example, Tag
from recordings.tagging.vector_cache import cached_vectors


@dataclass(frozen=True)
class Reading:
    """Probabilities for one passage."""

    remark: float
    factors: dict[str, float]
    polarities: dict[str, float]


class Classifier:
    def __init__(self, factors: Sequence[Factor], examples: Sequence[Example]) -> None:
        self._encoder = encoder.load()
        own = [Example(f"{f.name}: {f.description}", (Tag(f.key, "neutral", None),)) for f in factors] + [*examples]
        known = cached_vectors(self._encoder, [whole_passage(each.text).text for each in training_remarks()])
        vectors = np.vstack([known, self._encoder.encode([whole_passage(each.text).text for each in own])])
        rows = [*training_remarks(), *own]
        tagged = np.array([bool(row.tags) for row in rows])
        model = lambda: LogisticRegression(C=10, class_weight="balanced")  # noqa: E731
        self._remark = model().fit(vectors, tagged)
        self._factors = {
            factor.key: model().fit(vectors, [any(tag.factor == factor.key for tag in row.tags) for row in rows])
            for factor in factors
        }
        self._polarity = model().fit(vectors[tagged], [POLARITIES.index(r.tags[0].polarity) for r in rows if r.tags])

    def read(self, texts: Sequence[str]) -> list[Reading]:
        if not texts:
            return []
        vectors = self._encoder.encode(texts)
        remark, polarity = self._remark.predict_proba(vectors), self._polarity.predict_proba(vectors)
        factors = {key: model.predict_proba(vectors)[:, 1] for key, model in self._factors.items()}
        return [
            Reading(
                float(remark[row, 1]),
                {key: float(chances[row]) for key, chances in factors.items()},
                dict(zip(POLARITIES, polarity[row].tolist(), strict=True)),
            )
            for row in range(len(texts))
        ]
