"""Sets schemathesis on a real server, to find any 500 and any answer that departs from the OpenAPI description.

Run with `python -m tests.benchmarks.api_conformance PATH_TO_SCHEMATHESIS [its options]`.
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.installation import Installation, wait_until
from tests.recordings.video.making import make_video

CHECKS = [
    "not_a_server_error",
    "status_code_conformance",
    "content_type_conformance",
    "response_headers_conformance",
    "response_schema_conformance",
    "missing_required_header",
    "unsupported_method",
    "allow_header_conformance",
    "ignored_auth",
]
ROSTER = [{"name": f"{role}{n}", "role": role} for role in ("judge", "human", "bot") for n in range(2)]
#: What would end a study before the other routes have seen it running.
ENDINGS = r"/(close|end)/$"


def furnish(api):
    """Make a study in each state, and return the real values of each parameter."""

    def post(route, **body):
        return api.post(route, **body).raise_for_status().json()

    studies = {"draft": "comparison", "duels": "botprize-2008", "arena": "botprize-2014", "clips": "third-person"}
    for slug, protocol in studies.items():
        post("studies/", json={"slug": slug, "name": slug, "protocol": protocol})
        post(f"studies/{slug}/participants/", json=ROSTER[2:] if slug == "clips" else ROSTER)
    matches = []
    for slug in ("arena", "duels"):
        post(f"studies/{slug}/schedule/", json={"seed": 1})
        post(f"studies/{slug}/rounds/1/open/")
        matches += [match["id"] for match in api.get(f"studies/{slug}/matches/").json()["results"][:2]]
    transcript = ("talk.vtt", b"WEBVTT\n\n00:00:01.000 --> 00:00:04.000\nPlayer 1 is stuck.\n")
    [recording] = post("studies/duels/recordings/", files={"file": transcript})
    clip = post("studies/clips/clips/", data={"player": "bot0"}, files={"file": ("clip.mp4", make_video())})
    wait_until(lambda: api.get(f"studies/clips/clips/{clip['id']}/").json()["state"] == "ready")
    post("evolutions/", json={"slug": "run", "preset": "nizorbot", "population": 6, "review_every": 1})
    return {"slug": list(studies), "match": matches, "recording": [recording["id"]], "clip": [clip["id"]]}


def configuration(real, *, pinned):
    """Have most addresses, or all if `pinned`, name things that exist: a 404 shows nothing of what lies behind it."""
    aliases = [f"Player {seat}" for seat in range(1, 7)]
    words = {**real, "alias": aliases, "number": [1, 2], "name": [entry["name"] for entry in ROSTER]}
    words |= {"duels": ["duels"], "clips": ["clips"], "run": ["run"], "individual": [1, 2, 3, 4, 5, 6]}
    scopes = {
        None: {"path.slug": "slug", "path.key": "match", "path.number": "number", "body.player": "name"},
        "/recordings/": {"path.slug": "duels", "path.key": "recording", "body.judge": "name", "body.match": "match"},
        "/clips/|/crowd/": {"path.slug": "clips", "path.key": "clip"},
        "/evolutions/|/individuals/": {"path.slug": "run", "path.id": "individual"},
        "/votes/": {"body.[*].judge": "alias", "body.[*].target": "alias"},
    }
    lines = [f"[dictionaries.{name}]\nvalues = {json.dumps(values)}" for name, values in words.items()]
    for scope, parameters in scopes.items():
        lines += [
            f'[[operations]]\ninclude-path-regex = "{scope}"\n[operations.parameters]' if scope else "[parameters]"
        ]
        for key, name in parameters.items():
            drawn = f'{{ dictionary = "{name}", probability = 0.9 }}'
            lines.append(f'"{key}" = {json.dumps(words[name][0]) if pinned and key.startswith("path") else drawn}')
    return "\n".join(lines)


def main(schemathesis, *options):
    with tempfile.TemporaryDirectory() as folder, Installation(Path(folder)) as installation:
        installation.environment["HF_HUB_OFFLINE"] = "1"  # Nothing that is uploaded is worth fetching a model for.
        api = installation.serve().api
        real, failed = furnish(api), []
        command = [schemathesis, "run", f"{installation.url}/api/v1/schema/", "--checks", ",".join(CHECKS)]
        command += ["--header", f"Authorization: {api.headers['Authorization']}", "--max-redirects", "0"]
        command += ["--phases", "coverage,fuzzing", "--continue-on-failure", "--suppress-health-check", "all", *options]
        for pinned, only in ((True, "--exclude"), (False, "--exclude"), (False, "--include")):
            (installation.folder / "schemathesis.toml").write_text(configuration(real, pinned=pinned), "utf-8")
            failed.append(subprocess.run([*command, f"{only}-path-regex", ENDINGS], cwd=folder).returncode)
        log = installation.log.read_text("utf-8")
        if "Traceback" in log:
            print(f"The server's log:\n{log}")
        return int(any(failed) or "Traceback" in log)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if sys.argv[1:] else __doc__)
