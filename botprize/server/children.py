"""The processes that `serve` runs."""

import os
import sys

from botprize.server.address import Address, bracketed
from botprize.server.supervisor import Child


def web_server(address: Address) -> Child:
    options = {
        "--interface": "wsgi",
        "--host": address.ip,
        "--port": address.port,
        # Processes beat threads under the GIL. granian runs only one on Windows.
        "--workers": 1 if os.name == "nt" else min(2 * (os.cpu_count() or 1), 8),
        "--blocking-threads": 8 if os.name == "nt" else 2,
        "--backpressure": 512,
        "--workers-kill-timeout": 5,
        "--respawn-interval": 0.5,
        "--log-level": "error",
    }
    arguments = [str(part) for option in options.items() for part in option]
    hosts = [os.environ.get("BOTPRIZE_HOSTS", ""), *map(bracketed, address.host_names)]
    environment = {**os.environ, "BOTPRIZE_HOSTS": ",".join(hosts), "BOTPRIZE_NETWORK_URL": address.network_url}
    # -P keeps a folder named "analysis" in the working directory from hiding the package.
    command = [sys.executable, "-P", "-m", "granian", *arguments, "--no-ws", "--respawn-failed-workers"]
    return Child("web server", [*command, "botprize.wsgi:application"], environment)
