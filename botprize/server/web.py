"""What each of granian's processes loads."""

import logging
import multiprocessing
import os

from botprize import wsgi
from botprize.server import tether
from botprize.server.turnstile import Turnstile

#: Processes beat threads under the GIL, but on Windows there is only one.
TURNS = 8 if os.name == "nt" else 2

if parent := multiprocessing.parent_process():
    tether.end_with(parent.pid or os.getppid())

# granian reports a fault in the middle of a download by itself, and that must be redacted too.
logging.getLogger("_granian").handlers.clear()
logging.getLogger("_granian").propagate = True

application = Turnstile(wsgi.application, TURNS)
