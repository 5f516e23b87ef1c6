import os

import pytest

from tests.installation import fresh_stores


@pytest.fixture
def stores():
    """All that several machines share."""
    if not (os.environ.get("BOTPRIZE_TEST_DATABASE_URL") and os.environ.get("BOTPRIZE_TEST_S3_URL")):
        pytest.skip("Needs PostgreSQL and S3: run under `python -m tests.cluster.services`.")
    with fresh_stores() as variables:
        secret = "one secret for every machine, which is long enough to please Django"
        yield variables | {"BOTPRIZE_SECRET_KEY": secret, "BOTPRIZE_WEB_PROCESSES": "1"}
