"""The processes behind a running `serve`."""

from contextlib import suppress

import psutil


def family(installation):
    """`serve` itself, and then all that it started."""
    serve = psutil.Process(installation.server.pid)
    return [serve, *serve.children(recursive=True)]


def child(installation, word):
    """The child of `serve` with this word in its command, if it has one just now."""
    with suppress(psutil.Error):
        return next((each for each in family(installation)[0].children() if word in each.cmdline()), None)


def web_processes(installation):
    """Those that take requests."""
    with suppress(psutil.Error):
        if granian := child(installation, "granian"):
            return {each for each in granian.children() if each.net_connections()}
    return set()


def send_to(processes, signal):
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.send_signal(signal)


def have_ended(processes):
    return not any(map(_is_alive, processes))


def _is_alive(process):
    # A container may have no init to reap an orphan. A zombie's other threads can still hold the port.
    try:
        return process.is_running() and (process.status() != psutil.STATUS_ZOMBIE or process.num_threads() > 1)
    except psutil.NoSuchProcess:
        return False
