"""What a million stored judgements cost a ballot, the admin and the exports, beside a thousand.

Run: python -m tests.benchmarks.stored FOLDER
The judgements are simulated, and are imported into the very study that is being voted in. That takes minutes, so
FOLDER keeps the filled installations for the next run.
"""

import shutil
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path

import httpx
import psutil

from tests.benchmarks.analysis import VOTES_A_JUDGE, crowd
from tests.benchmarks.voters import open_study, vote
from tests.installation import PASSWORD, Installation, wait_until
from tests.pages import soup

PAGES = ["", "judging/study/", "judging/auditentry/"]
PAGES += [f"studies/cup/{page}" for page in ("", "control/", "ballots/", "roster/", "links/", "schedule/", "import/")]


def signed_in(installation):
    web = httpx.Client(base_url=f"{installation.url}/admin/", follow_redirects=True, timeout=600)
    web.event_hooks["response"] = [lambda response: response.is_error and response.raise_for_status()]
    page = web.get(installation.link("password"))
    token = soup(page).select_one("[name=csrfmiddlewaretoken]")["value"]
    web.post(page.url, data={"csrfmiddlewaretoken": token, "new_password1": PASSWORD, "new_password2": PASSWORD})
    return web


def seconds(action, argument):
    start = time.perf_counter()
    action(argument)
    return time.perf_counter() - start


def command(installation, *arguments):
    start = time.perf_counter()
    process, log = installation.start(*arguments)
    # The system's own count of the peak would include this process, from which the command was forked.
    watched, peak = psutil.Process(process.pid), 0
    while time.sleep(0.05) or process.poll() is None:
        peak = max(peak, watched.memory_info().rss)
    assert process.returncode == 0, log.read_text()
    return f"{time.perf_counter() - start:.1f} s, {peak / 2**20:.0f} MB"


def report(web):
    page = web.get("studies/cup/report/")
    if "/orders/" in page.url.path:
        wait_until(lambda: "It is ready" in web.get(page.url).text or time.sleep(0.5), 600)


def download(installation, web, address):
    """Its time, and the most that any of the server's processes held meanwhile."""
    children, peak = psutil.Process(installation.server.pid).children(True), 0
    with ThreadPoolExecutor(1) as pool:
        taken = pool.submit(seconds, web.get, address)
        while wait([taken], 0.05).not_done:
            peak = max(peak, *(child.memory_info().rss for child in children))
    return f"{taken.result():.1f} s, {peak / 2**20:.0f} MB"


def fill(folder, judgements):
    folder.mkdir(parents=True)
    crowd(judgements // VOTES_A_JUDGE).to_csv(folder / "crowd.csv", index=False)
    with Installation(folder) as installation:
        open_study(installation.serve().api, "cup")
        return command(installation, "import_judgements", "crowd.csv", "--study", "cup")


def figures(installation):
    api, web = installation.serve().api, signed_in(installation)
    vote(open_study(api, "warm-up"))
    yield "ballots", vote([row["url"] for row in api.get("studies/cup/links/").json()["results"]])
    for page in PAGES:
        yield page, f"{1000 * min(seconds(web.get, page) for _ in range(3)):.0f} ms"
    yield "CSV export", download(installation, web, "studies/cup/judgements.csv")
    yield "CSV under pseudonyms", download(installation, web, "studies/cup/judgements.csv?pseudonyms=on")
    yield "report", f"{seconds(report, web):.1f} s"
    yield "backup", command(installation, "backup", "backup.zip")
    yield "export_study", command(installation, "export_study", "cup", "-o", "cup.zip")


def main():
    for judgements in 1_000, 1_000_000:
        print(f"\n{judgements:,} judgements")
        if not (filled := Path(sys.argv[1], str(judgements)).absolute()).exists():
            print(f"  {'import_judgements':24}{fill(filled, judgements)}", flush=True)
        with tempfile.TemporaryDirectory() as folder, Installation(Path(folder)) as installation:
            shutil.copytree(filled / "home", installation.home)
            for name, figure in figures(installation):
                print(f"  {name:24}{figure}", flush=True)


if __name__ == "__main__":
    main()
