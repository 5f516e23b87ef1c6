"""botprize as an operator runs it: real processes, a real database file and a port on loopback."""

import atexit
import os
import re
import secrets
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import time
from contextlib import closing, contextmanager
from functools import cache, cached_property
from pathlib import Path
from urllib.parse import urlsplit

import httpx
from django.core.files.storage import FileSystemStorage

from botprize.installation import environment

PASSWORD = "a long way round"


class Installation:
    def __init__(self, folder, **variables):
        folder.mkdir(exist_ok=True)
        self.folder = folder
        self.home = folder / "home"
        self.environment = {**os.environ, "BOTPRIZE_HOME": str(self.home), **variables}
        self.processes = []
        self._token = None

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        for process in self.processes:
            process.terminate()
        try:
            for process in self.processes:
                process.wait(120)
        finally:
            for process in self.processes:
                process.kill()

    def run(self, *arguments, check=True):
        done = subprocess.run(
            self._command(arguments), env=self.environment, cwd=self.folder, capture_output=True, encoding="utf-8"
        )
        assert not check or done.returncode == 0, done.stderr
        return done

    def start(self, *arguments):
        """Start a command, and return its process and the file that takes its output."""
        log = self.folder / f"{arguments[0]}-{len(self.processes)}.log"
        with log.open("wb") as output:
            command = self._command(arguments)
            process = subprocess.Popen(command, env=self.environment, cwd=self.folder, stdout=output, stderr=output)
        self.processes.append(process)
        return process, log

    def set_up(self):
        """Make the database, as the first command would. On SQLite a ready-made one is copied, which saves seconds."""
        if self.environment.get("DATABASE_URL"):
            self._token = self._new_token()
        else:
            database, self._token = _migrated_database()
            self.home.mkdir(mode=0o700, exist_ok=True)
            shutil.copy(database, self.home)
            (self.home / "secret-key").write_text(secrets.token_urlsafe(50))
        return self

    def serve(self, *options, first_start=False):
        """Start the server and wait until it answers. With `first_start`, it has to make its own database."""
        if not (first_start or self.environment.get("DATABASE_URL") or (self.home / "botprize.sqlite3").exists()):
            self.set_up()
        self.server, self.log = self.start("serve", "--port", "0", *options)
        wait_until(lambda: "Serving" in self.log.read_text("utf-8") or self.server.poll() is not None)
        assert self.server.poll() is None, self.log.read_text("utf-8")
        self.links = dict(re.findall(r"^(.+): (http\S+)$", self.log.read_text("utf-8"), re.MULTILINE))
        self.url = self.links["Admin"].removesuffix("/admin/")
        wait_until(self._is_ready)
        return self

    def query(self, sql):
        """The rows that a statement gives, from whichever database this installation has."""
        if url := self.environment.get("DATABASE_URL"):
            return query_postgres(url, sql)
        with closing(sqlite3.connect(self.home / "botprize.sqlite3", timeout=30, isolation_level=None)) as database:
            return database.execute(sql).fetchall()

    @cached_property
    def media(self):
        """Its stored files, on the disk or in the bucket."""
        if url := self.environment.get("BOTPRIZE_S3_URL"):
            from recordings.storage.bucket import BucketStorage

            return BucketStorage(**environment.bucket(url))
        return FileSystemStorage(self.home / "media")

    def expire_leases(self):
        """Free the jobs of a killed worker now, so that the test need not wait until their leases run out."""
        self.query("UPDATE recordings_job SET lease_until = '2000-01-01 00:00:00' WHERE state = 'running'")

    def link(self, label):
        [url] = (url for printed, url in self.links.items() if label in printed)
        return url

    @cached_property
    def api(self):
        headers = {"Authorization": f"Bearer {self._token or self._new_token()}"}
        return httpx.Client(base_url=f"{self.url}/api/v1/", headers=headers, verify=False, timeout=60)

    def sign_in(self, page):
        page.goto(self.link("password"))
        page.fill("[name=new_password1]", PASSWORD)
        page.fill("[name=new_password2]", PASSWORD)
        page.press("[name=new_password2]", "Enter")
        page.wait_for_url("**/admin/")

    def _new_token(self):
        return self.run("token", "tests").stdout.splitlines()[-1]

    def _command(self, arguments):
        # CI points this at an installed wheel.
        python = os.environ.get("BOTPRIZE_TEST_PYTHON", sys.executable)
        return [python, "-m", "botprize", *map(str, arguments)]

    def _is_ready(self):
        try:
            return httpx.get(f"{self.url}/healthz", verify=False).status_code == 200
        except httpx.TransportError:
            return False


@cache
def _migrated_database():
    """An SQLite file that holds nothing but an API token, and that token."""
    folder = Path(tempfile.mkdtemp(prefix="botprize-migrated-"))
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    template = Installation(folder, DATABASE_URL="", BOTPRIZE_S3_URL="")
    token = template._new_token()
    template.query("PRAGMA wal_checkpoint(TRUNCATE)")
    return template.home / "botprize.sqlite3", token


def query_postgres(url, sql):
    import psycopg

    with psycopg.connect(url, autocommit=True) as database:
        cursor = database.execute(sql)
        return cursor.fetchall() if cursor.description else []


@contextmanager
def fresh_stores():
    """The variables for an empty database and an empty folder of a bucket, on the servers that the tests are given."""
    name, variables = f"test_{secrets.token_hex(8)}", {}
    if bucket := os.environ.get("BOTPRIZE_TEST_S3_URL"):
        variables["BOTPRIZE_S3_URL"] = urlsplit(bucket)._replace(path=f"{urlsplit(bucket).path}/{name}").geturl()
    if server := os.environ.get("BOTPRIZE_TEST_DATABASE_URL"):
        query_postgres(server, f"CREATE DATABASE {name}")
        variables["DATABASE_URL"] = urlsplit(server)._replace(path=f"/{name}").geturl()
    try:
        yield variables
    finally:
        if server:
            query_postgres(server, f"DROP DATABASE {name} WITH (FORCE)")


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "The awaited state never came."
        time.sleep(0.1)
    return result
