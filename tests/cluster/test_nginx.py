"""The manual's own nginx configuration, with TLS, in front of the real server."""

import secrets
import shutil
import ssl
import subprocess
from pathlib import Path

import httpx
import pytest

from botprize.server.certificate import certificate_for
from tests.cluster.services import free_ports
from tests.installation import PASSWORD, Installation, wait_until
from tests.pages import soup
from tests.recordings.video.making import make_video

SITE = Path(__file__).parents[2] / "docs" / "deploy" / "nginx.conf"
NGINX = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")


def start_nginx(installation, port, upstream, certificate):
    site = SITE.read_text()
    for old, new in {
        "listen 443": f"listen 127.0.0.1:{port}",
        "/etc/letsencrypt/live/judging.example.org/fullchain.pem": certificate.path,
        "/etc/letsencrypt/live/judging.example.org/privkey.pem": certificate.key_path,
        "127.0.0.1:8000": f"127.0.0.1:{upstream}",
    }.items():
        site = site.replace(old, str(new))
    folders = "".join(f"{kind}_temp_path {kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    whole = installation.folder / "nginx.conf"
    whole.write_text(f"daemon off; master_process off; pid pid; events {{}} http {{access_log off; {folders} {site}}}")
    installation.processes.append(subprocess.Popen([NGINX, "-p", installation.folder, "-c", whole, "-e", "stderr"]))


@pytest.mark.timeout(600)
@pytest.mark.skipif(not NGINX, reason="Needs nginx.")
def test_behind_nginx_each_visitor_has_their_own_address_and_video_goes_up_and_down(stores, tmp_path):
    outer, inner = free_ports(2)
    url, certificate = f"https://127.0.0.1:{outer}", certificate_for([], tmp_path / "tls")
    trust = ssl.create_default_context(cafile=certificate.path)

    def visitor(address):
        transport = httpx.HTTPTransport(verify=trust, local_address=address)
        return httpx.Client(base_url=url, transport=transport, timeout=60, headers={"Origin": url})

    with Installation(tmp_path, **stores, BOTPRIZE_URL=url, BOTPRIZE_PROXIES="127.0.0.1") as server:
        start_nginx(server, outer, inner, certificate)
        server.serve("--port", inner)
        server.run("check", "--deploy", "--fail-level", "WARNING")
        assert httpx.get(f"http://127.0.0.1:{inner}/admin/").headers["Location"] == f"{url}/admin/"

        organiser = visitor("127.0.0.2")
        page = organiser.get(server.link("password"), follow_redirects=True)
        form = {"new_password1": PASSWORD, "new_password2": PASSWORD}
        signed_in = organiser.post(page.url, data=form | {"csrfmiddlewaretoken": organiser.cookies["csrftoken"]})
        assert (signed_in.status_code, "max-age" in signed_in.headers["Strict-Transport-Security"]) == (302, True)

        api = server.api
        api.post("studies/", json={"slug": "clips", "name": "Clips", "protocol": "third-person"}).raise_for_status()
        roster = [{"name": "Person", "role": "human"}, {"name": "Bot", "role": "bot"}]
        api.post("studies/clips/participants/", json=roster).raise_for_status()
        # A "free" box is padding that any reader of MP4 skips.
        video = make_video(seconds=1) + (3 * 10**7).to_bytes(4) + b"free" + bytes(3 * 10**7 - 8)
        api.post("studies/clips/clips/", data={"player": "Bot"}, files={"file": ("a.mp4", video)}).raise_for_status()
        wait_until(lambda: server.query("SELECT 1 FROM recordings_clip WHERE video != ''"))
        api.patch("studies/clips/crowd/", json={"joins_limit": 1}).raise_for_status()
        api.post("studies/clips/rounds/1/open/").raise_for_status()
        [(token,)] = server.query("SELECT crowd_token FROM judging_study")

        def join(address, **headers):
            return visitor(address).post(f"/crowd/{token}/", data={"nonce": secrets.token_hex(16)}, headers=headers)

        joins = [join("127.0.0.2"), join("127.0.0.3"), join("127.0.0.2", **{"X-Forwarded-For": "192.0.2.1"})]
        assert [response.status_code for response in joins] == [302, 302, 429]
        source = soup(organiser.get(joins[0].headers["Location"])).select_one("video[src], video source")["src"]
        part = organiser.get(source, headers={"Range": "bytes=4-7"})
        assert (part.status_code, part.content) == (206, b"ftyp")
