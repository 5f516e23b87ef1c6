"""The processes that `serve` runs."""

import os
import sys

from django.conf import settings

from botprize.server.address import Address, bracketed
from botprize.server.certificate import Certificate
from botprize.server.supervisor import Child

#: -P keeps a folder named "analysis" in the working directory from hiding the package.
PYTHON_MODULE = [sys.executable, "-P", "-m"]
#: For each web process. Every one may be stalled, so each needs a thread, which granian starts on demand.
MAX_CONNECTIONS = 512


def _tethered(module: str, *arguments: str) -> list[str]:
    return [*PYTHON_MODULE, "botprize.server.tether", str(os.getpid()), module, *arguments]


def worker() -> Child:
    return Child("worker", _tethered("botprize", "worker", "--quiet"), os.environ)


def web_server(address: Address, certificate: Certificate | None = None) -> Child:
    options = {
        "--interface": "wsgi",
        "--host": address.ip,
        "--port": address.port,
        # Processes beat threads under the GIL. granian runs only one on Windows.
        "--workers": 1 if os.name == "nt" else settings.WEB_PROCESSES,
        "--blocking-threads": MAX_CONNECTIONS,
        "--backpressure": MAX_CONNECTIONS,
        "--workers-kill-timeout": 5,
        "--respawn-interval": 0.5,
        "--log-level": "error",
    }
    if certificate:
        options |= {
            "--ssl-certificate": certificate.path,
            "--ssl-keyfile": certificate.key_path,
            "--ssl-protocol-min": "tls1.2",
        }
    arguments = [str(part) for option in options.items() for part in option]
    hosts = [os.environ.get("BOTPRIZE_HOSTS", ""), *map(bracketed, address.host_names)]
    environment = {**os.environ, "BOTPRIZE_HOSTS": ",".join(hosts), "BOTPRIZE_NETWORK_URL": address.network_url}
    environment["BOTPRIZE_TLS"] = "1" if certificate else ""
    command = _tethered("granian", *arguments, "--no-ws", "--respawn-failed-workers")
    return Child("web server", [*command, "botprize.server.web:application"], environment)
