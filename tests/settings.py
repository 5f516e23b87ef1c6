"""The product's settings, pointed at a throwaway folder."""

import atexit
import os
import shutil
import tempfile

os.environ["BOTPRIZE_HOME"] = tempfile.mkdtemp(prefix="botprize-tests-")
atexit.register(shutil.rmtree, os.environ["BOTPRIZE_HOME"], ignore_errors=True)
for name in "DATABASE_URL", "BOTPRIZE_URL", "BOTPRIZE_SECRET_KEY", "BOTPRIZE_S3_URL", "BOTPRIZE_PROXIES":
    os.environ.pop(name, None)
os.environ["AWS_EC2_METADATA_DISABLED"] = "true"
if postgres := os.environ.get("BOTPRIZE_TEST_DATABASE_URL"):
    os.environ["DATABASE_URL"] = postgres
# Two are enough to race, and each takes seconds to start.
os.environ["BOTPRIZE_WEB_PROCESSES"] = "2"
# The tests already keep every core busy, so further threads would only spin while they wait for one.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")

from botprize.settings import *  # noqa: E402, F403

# Servers that the tests start get databases of their own.
os.environ.pop("DATABASE_URL", None)
SECRET_KEY = "only-for-tests"
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
# Static files are then looked up on request, not all listed for each test client.
WHITENOISE_AUTOREFRESH = True
