"""Keeps the training remarks' vectors on disk: encoding them takes far longer than learning from them."""

import contextlib
import hashlib
import uuid
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from recordings.model_cache import models_folder
from recordings.tagging.encoder import Encoder, Progress, Vectors


def cached_vectors(encoder: Encoder, texts: Sequence[str], progress: Progress | None = None) -> Vectors:
    """Encode the project's own texts. A study's words are never passed here, so that erasure leaves no trace."""
    digest = hashlib.sha256("\n".join([encoder.fingerprint, *texts]).encode()).hexdigest()[:16]
    path = models_folder() / "tagging" / f"remarks-{digest}.npy"
    with contextlib.suppress(OSError, ValueError, EOFError):
        saved: Vectors = np.load(path)
        return saved
    if progress:
        progress("Preparing the tagger's training remarks, once")
    vectors = encoder.encode(texts)
    _save(vectors, path)
    return vectors


def _save(vectors: Vectors, path: Path) -> None:
    partial = path.with_name(f".{uuid.uuid4().hex}.npy")
    # A cache that cannot be written costs only time.
    with contextlib.suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            np.save(partial, vectors)
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)
