import socket
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from tests.pages import filled_ballot, text_of


def count(installation, table):
    return installation.query(f"SELECT count(*) FROM judging_{table}")[0][0]


def test_the_demo_is_marked_and_added_once_and_stopping_frees_the_port(installation):
    installation.serve("--demo", first_start=True)
    studies = installation.api.get("studies/").json()["results"]
    assert {study["protocol"] for study in studies} >= {"botprize-2008", "comparison", "botprize-2014", "side-by-side"}
    assert all(study["simulated"] for study in studies)
    assert "Simulated" in text_of(httpx.get(installation.link("ballot")))
    assert "Traceback" not in httpx.get(f"{installation.url}/no-such-page").text
    assert httpx.get(f"{installation.url}/static/judging/judge.css").status_code == 200
    assert "Plotly" in installation.run("analyse", "--study", "demo-comparison", "--format", "html").stdout
    first = (installation.link("ballot").split("/j/")[1], count(installation, "ballot"), count(installation, "study"))

    installation.server.terminate()
    assert installation.server.wait(120) == 0
    with pytest.raises(httpx.ConnectError):
        httpx.get(installation.url)

    installation.serve("--demo")
    again = (installation.link("ballot").split("/j/")[1], count(installation, "ballot"), count(installation, "study"))
    assert again == first


def test_six_identical_posts_at_once_store_one_ballot(installation):
    api = installation.serve().api
    roster = [{"name": "Ada", "role": "judge"}, {"name": "Alpha", "role": "bot"}, {"name": "Beta", "role": "bot"}]
    api.post("studies/", json={"slug": "cup", "name": "Cup", "protocol": "comparison"})
    api.post("studies/cup/participants/", json=roster)
    api.post("studies/cup/schedule/", json={"seed": 1})
    api.post("studies/cup/rounds/1/open/").raise_for_status()
    link = api.get("studies/cup/links/").json()["results"][0]["url"]
    ballot = filled_ballot(httpx.get(link, timeout=60), rating_1=1, rating_2=3)
    with ThreadPoolExecutor(6) as pool:
        statuses = set(pool.map(lambda _: httpx.post(link, data=ballot, timeout=60).status_code, range(6)))
    assert (statuses, count(installation, "ballot")) == ({302}, 1)


def test_a_busy_port_is_named_with_its_fix(installation):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        refused = installation.run("serve", "--port", port, check=False)
    assert refused.returncode == 1
    assert f"Port {port}" in refused.stderr
    assert "--port" in refused.stderr
