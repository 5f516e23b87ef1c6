"""A real PostgreSQL and a real S3 server on loopback, which keep nothing.

`python -m tests.cluster.services COMMAND...` runs the command with both started, and stops them afterwards.
"""

import json
import os
import secrets
import shutil
import signal
import socket
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx

from tests.installation import wait_until

BUCKET = "botprize"


def free_ports(count):
    with ExitStack() as stack:
        return [stack.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1] for _ in range(count)]


def postgres_programs():
    """Debian keeps them off the path."""
    found = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
    return found and Path(found).resolve().parent


class Postgres:
    def __enter__(self):
        self._scratch = TemporaryDirectory(prefix="botprize-postgres-")
        self.folder = Path(self._scratch.name)
        # It refuses to run as root.
        self._as_owner = {"cwd": self.folder, "user": "nobody" if os.geteuid() == 0 else None}
        if self._as_owner["user"]:
            shutil.chown(self.folder, "nobody")
        options = ["-D", "data", "-U", "botprize", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync"]
        subprocess.run([postgres_programs() / "initdb", *options], check=True, capture_output=True, **self._as_owner)
        [self.port] = free_ports(1)
        self.url = f"postgres://botprize@127.0.0.1:{self.port}/postgres"
        self.start()
        return self

    def __exit__(self, *exception):
        self.stop()
        self._scratch.cleanup()

    def start(self):
        options = ["-D", "data", "-h", "127.0.0.1", "-p", str(self.port), "-k", "", "-N", "300"]
        log = self.folder / "log"
        with log.open("ab") as output:
            command = [postgres_programs() / "postgres", *options]
            self.process = subprocess.Popen(command, stdout=output, stderr=output, **self._as_owner)
        asking = [postgres_programs() / "pg_isready", "-q", "-d", self.url]
        wait_until(lambda: self.process.poll() is not None or subprocess.run(asking).returncode == 0)
        assert self.process.poll() is None, log.read_text()

    def stop(self, *, crash=False):
        """SIGINT is its fast shutdown. After SIGQUIT it has to recover from its log, as after a crash."""
        self.process.send_signal(signal.SIGQUIT if crash else signal.SIGINT)
        self.process.wait(120)


@contextmanager
def seaweed():
    """Yield the address, with its keys, of an empty private bucket."""
    key, secret = "tests", secrets.token_hex(16)
    listeners = [f"-{part}.port{kind}" for part in ("s3", "master", "volume", "filer") for kind in ("", ".grpc")]
    ports = free_ports(len(listeners))
    with TemporaryDirectory(prefix="botprize-s3-") as folder:
        identity = {"name": key, "credentials": [{"accessKey": key, "secretKey": secret}], "actions": ["Admin"]}
        Path(folder, "s3.json").write_text(json.dumps({"identities": [identity]}))
        command = [
            *("weed", "server", "-dir=.", "-ip=127.0.0.1", "-ip.bind=127.0.0.1", "-master.telemetry=false"),
            *("-s3", "-s3.config=s3.json", "-s3.port.iceberg=0", "-master.raftHashicorp", "-master.electionTimeout=1s"),
            *("-master.volumeSizeLimitMB=1000", "-volume.max=30", "-volume.minFreeSpace=0"),
            *(f"-{part}.localSocket={folder}/{part}.sock" for part in ("s3", "filer")),
            *(f"{listener}={port}" for listener, port in zip(listeners, ports, strict=True)),
        ]
        with (log := Path(folder, "log")).open("wb") as output:
            environment = {**os.environ, "TMPDIR": folder}
            process = subprocess.Popen(command, cwd=folder, env=environment, stdout=output, stderr=output)
        try:
            endpoint = f"http://127.0.0.1:{ports[0]}"
            wait_until(lambda: process.poll() is not None or _makes_bucket(endpoint, key, secret))
            assert process.poll() is None, log.read_text()
            yield f"http://{key}:{secret}@127.0.0.1:{ports[0]}/{BUCKET}"
        finally:
            process.kill()
            process.wait()


def _makes_bucket(endpoint, key, secret):
    import boto3
    from botocore.exceptions import BotoCoreError, ClientError

    try:
        httpx.get(endpoint)
        keys = {"aws_access_key_id": key, "aws_secret_access_key": secret}
        client = boto3.client("s3", endpoint_url=endpoint, region_name="us-east-1", **keys)
        if not client.list_buckets().get("Buckets"):
            client.create_bucket(Bucket=BUCKET)
        client.put_object(Bucket=BUCKET, Key="ready", Body=b"ready" * 10**4)
    except (httpx.TransportError, BotoCoreError, ClientError):
        return False
    return True


def main(command):
    os.environ["AWS_EC2_METADATA_DISABLED"] = "true"
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(143))
    with Postgres() as postgres, seaweed() as bucket:
        services = {"BOTPRIZE_TEST_DATABASE_URL": postgres.url, "BOTPRIZE_TEST_S3_URL": bucket}
        return subprocess.run(command, env=os.environ | services).returncode


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
