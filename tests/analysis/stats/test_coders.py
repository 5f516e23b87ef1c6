import random

import pytest
from sklearn.metrics import cohen_kappa_score

from analysis.stats.coders import cohens_kappa


@pytest.mark.parametrize("seed", range(10))
def test_kappa_agrees_with_scikit_learn(seed):
    chance = random.Random(seed)
    pairs = [
        (answer, answer if chance.random() < 0.6 else chance.choice("abc")) for answer in chance.choices("abc", k=40)
    ]
    assert cohens_kappa(pairs).kappa == pytest.approx(cohen_kappa_score(*zip(*pairs, strict=True)))


def test_kappa_is_undefined_when_no_answer_varies():
    assert cohens_kappa([(False, False)] * 3) == (3, 1, None)
