"""Ends a process when its parent is killed, so that no orphan holds the port or a job.

`python -m botprize.server.tether PARENT MODULE ARGUMENT…` runs a module in this way.
"""

import os
import runpy
import signal
import sys
import time
from threading import Thread

POLL_SECONDS = 0.2
GRACE_SECONDS = 8


def end_with(parent: int) -> None:
    # Windows gives an orphan no new parent, so nothing would show there.
    if os.name == "posix":
        Thread(target=_watch, args=(parent,), daemon=True).start()


def _watch(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(POLL_SECONDS)
    os.kill(os.getpid(), signal.SIGTERM)
    time.sleep(GRACE_SECONDS)
    os._exit(1)


if __name__ == "__main__":
    end_with(int(sys.argv[1]))
    del sys.argv[:2]
    runpy.run_module(sys.argv[0], run_name="__main__", alter_sys=True)
