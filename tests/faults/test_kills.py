import os
import signal
from urllib.parse import urlsplit

import pytest

from tests.faults.processes import child, family, have_ended, send_to, web_processes
from tests.faults.voting import Voting
from tests.installation import wait_until

pytestmark = [pytest.mark.skipif(os.name != "posix", reason="Needs signals."), pytest.mark.timeout(600)]


def kill_one_web_process(installation):
    victim = wait_until(lambda: web_processes(installation)).pop()
    before = set(family(installation))
    victim.kill()
    wait_until(lambda: web_processes(installation) - before)


def kill_the_parent_of_the_web_processes(installation):
    granian = child(installation, "granian")
    orphans = granian.children()
    granian.kill()
    wait_until(lambda: have_ended(orphans))


def kill_everything(installation):
    processes = family(installation)
    send_to(processes, signal.SIGKILL)
    start_again(installation, processes)


def kill_serve_alone(installation):
    processes = family(installation)
    installation.server.kill()
    start_again(installation, processes)


def press_ctrl_c(installation):
    # A terminal signals the whole group.
    processes = family(installation)
    send_to(processes, signal.SIGINT)
    assert installation.server.wait(120) == 0
    start_again(installation, processes)


def start_again(installation, earlier):
    wait_until(lambda: have_ended(earlier))
    installation.serve("--port", urlsplit(installation.url).port)


def test_whatever_is_killed_nothing_is_lost_or_left_behind(installation):
    faults = kill_one_web_process, kill_the_parent_of_the_web_processes, kill_everything, kill_serve_alone, press_ctrl_c
    with Voting(installation.serve()) as voting:
        voting.await_more()
        for fault in faults:
            fault(installation)
            voting.await_more()
        voting.verify()
    assert voting.failures["no answer"]

    processes = family(installation)
    installation.server.terminate()
    assert installation.server.wait(120) == 0
    wait_until(lambda: have_ended(processes))
