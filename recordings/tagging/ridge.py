"""Kernel ridge regression, whose leave-one-out scores come free with the fit. They turn scores into chances."""

from dataclasses import dataclass

import numpy as np
import numpy.typing as npt
from scipy.linalg import cholesky, lapack

from recordings.tagging.features import Matrix

Mask = npt.NDArray[np.bool_]


@dataclass(frozen=True, eq=False)
class Ridge:
    #: A row for each known passage, zero where it was not used, and a column for each question.
    weights: Matrix
    #: What each known passage would score had it been left out.
    left_out: Matrix

    def score(self, likeness: Matrix) -> Matrix:
        """Return about 1 for yes and about 0 for no."""
        return (likeness + 1) @ self.weights


def fit_ridge(likeness: Matrix, answers: Mask, used: Mask, slack: Matrix) -> Ridge:
    """Fit yes-or-no `answers` on the `used` rows. The less `slack` a row has, the more closely it is followed."""
    system = likeness[np.ix_(used, used)] + 1  # The constant gives an intercept.
    system[np.diag_indices_from(system)] += slack[used]
    root, _ = lapack.dtrtri(cholesky(system, lower=True, overwrite_a=True), lower=True, overwrite_c=True)
    weights = np.zeros(answers.shape)
    weights[used] = root.T @ (root @ answers[used])
    left_out = (likeness + 1) @ weights
    left_out[used] = answers[used] - weights[used] / (root**2).sum(axis=0)[:, None]
    return Ridge(weights, left_out)
