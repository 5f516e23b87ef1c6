"""Walks every route as every role and as a stranger. A route that is not listed here fails the first test."""

# ruff: noqa: E501

import re
from dataclasses import dataclass, field
from itertools import product

import pytest
from django.contrib.auth.models import User
from django.contrib.messages import get_messages
from django.db import transaction
from django.test import Client
from django.urls import URLResolver, get_resolver, resolve

from judging.domain import links, publication
from judging.domain.access import team, tokens
from judging.domain.actors import OPERATOR
from judging.models import AuditEntry, Study
from tests.factories import assignment_of
from tests.furnished import NOTHING, Furnished, types_in
from tests.recordings.factories import signed_in

pytestmark = pytest.mark.slow

NAMES = re.compile(rb"Juniper|Hazelwood|Bolthead|Confidential|v9\.secret")
ANSWERS = re.compile(rb"Planted reason")
OTHER_STUDY = re.compile(rb"Rival Open")

S, API = "admin/studies/<slug>/", "api/v1/studies/<slug>/"
ORGANISER, TOKEN = {"organiser"}, {"token"}
#: Who may use each route. The first pattern that matches a whole route decides.
GUARDED = {
    S + "enter/": {"organiser", "analyst", "crew", "staff coder"},
    S + r"(control/|control/message/|crew/|ballots/<pk>/enter/|rounds/<number>/(open|close|start|pause|extend|paper)/)": {"organiser", "crew"},
    S + r"(report/|report/options/|(judgements|choices|answers)\.csv|package\.zip)": {"organiser", "analyst", "sealed analyst"},
    S + r"clips/<key>/log/(remove/)?": {"organiser", "analyst"},
    S + r"(remarks\.csv|replies\.csv|<table>\.csv|clips/|clips/<key>/|clips/<key>/(video|thumbnail)/)": {"organiser", "analyst"},
    S + r"(import/(<pk>/(discard/)?)?|imports/<pk>/remove/)": {"organiser", "analyst"},
    S + r"(|archive/|close/|reopen/|publish/|people/<pk>/|links/|links/<pk>/revoke/|contexts/|contexts/<pk>/remove/)": ORGANISER,
    S + r"(roster/(<pk>/(remove|replace|exclude|restore)/)?|schedule/((swap|release|discard)/)?|timetable/(space/)?)": ORGANISER,
    S + r"(ballots/(<pk>/(exclude|restore|accept)/)?|matches/<key>/(void|restore)/)": ORGANISER,
    S + r"(changes/((practice|practice/remove|latecomer|substitute|<pk>/absent|replan)/)?|consent/(text/)?|questions/(<pk>/remove/)?)": ORGANISER,
    S + r"(questionnaires|consent/<pk>/paper)/": ORGANISER,
    S + r"ballot-questions/(<ballot>/(add|preset|standard|<question>/(change|remove|up))/)?": ORGANISER,
    S + r"preview/((judge|viewer)/(<place>/)?|clips/<key>/)": ORGANISER,
    S + r"(design\.toml|design/zip/|copy/|pilots/(<pk>/end/)?|preregistration/(<number>\.md)?)": ORGANISER,
    API + r"(design\.(toml|zip)|(copy|pilots|preregistration)/)|api/v1/designs/": TOKEN,
    S + r"team/((invite|<pk>/remove|<pk>/reset|tokens/<pk>/revoke)/)?": ORGANISER,
    S + r"(clips/(upload|<key>/(disguise|reassign|retry|retire|delete))/|cut/<kind>/<pk>/(video/)?)": ORGANISER,
    S + r"recordings/((settings|upload|tie)/|<key>/((transcribe|cancel|exclude|restore|delete|judge|join|separate|distinct|parts/<pk>)/|transcript\.<ending>))?": ORGANISER,
    S + r"coding/((settings|suggest|withdraw)/|factors/(<pk>/((adopt|remove)/)?)?|disagreements/(<key>/<pk>/(unsettle/)?)?)?": ORGANISER,
    S + r"(footage/((upload|<pk>/delete)/)?|viewers/((rules|admission|invite|link)/)?)": ORGANISER,
    r"review/<key>/((sheet|audio|pictures/<pk>|changes/<action>)/)?": {"organiser", "coder", "staff coder"},
    API + r"(|matches/|rounds/)": {"token", "game"},
    r"api/v1/matches/<key>/((start|end|votes|log|recording)/)?": {"token", "game"},
    API + r"((participants|contexts|questions|schedule|rounds/<number>/(open|close)|close|links|readiness|think-aloud|crowd|clips|clips/<key>)/)": TOKEN,
    API + r"(recordings/(<key>/((transcribe|cancel|judge|join|separate)/|transcript\.<ending>)?)?|(judgements|choices|answers|remarks|<table>)\.csv|report/)": TOKEN,
    r"admin/runs/<slug>/(link/|end/|study/|tokens/(revoke/)?|individuals/<pk>\.json)?": {"owner"},
    r"api/v1/(evolutions/<slug>/(claim/)?|individuals/<pk>/(result|clip|file)/)": {"token", "run"},
    r"api/v1/evolutions/(<slug>/(end|individuals|matches|review|reviews|study)/)?": TOKEN,
}  # fmt: skip
#: Open to all, or to whoever has the secret in the address, or with no study and so tested by themselves.
#: They are searched for names below.
OPEN = (
    r"|healthz|review/((login|logout)/)?|api/v1/((schema|docs|studies)/)?|welcome/(<uidb64>/)?<token>/|admin/(planner|report)/"
    r"|admin/(archives/|designs/(<protocol>\.toml)?|orders/<key>/(file/)?)"
    r"|j/<token>/((changes|live/<key>|correct/<key>|ballot/<key>|recordings/<key>)/)?|v/<token>/((clips|recordings)/<key>/|clips/<key>/<position>/)?"
    r"|expert/<token>/(changes/|clips/<pk>/)?|(c|crowd|show)/<token>/|me/<token>/(consent/|data\.zip)?"
)
#: Django's own pages, which the tests of the model admins below cover.
STOCK_ADMIN = r"admin/(|login/|logout/|password_change/.*|autocomplete/|jsi18n/|r/.*|auth/.*|evolution/run/.*|<app_label>/|<url>|judging/(study|participant|auditentry|apitoken)/.*)"


def routes(patterns=None, prefix=""):
    for pattern in get_resolver().url_patterns if patterns is None else patterns:
        piece = re.sub(
            r"\(\?P<(\w+)>[^)]*\)|<\w+:(\w+)>", lambda found: f"<{found[1] or found[2]}>", str(pattern.pattern)
        )
        route = prefix + re.sub(r"[\^$\\?]", "", piece)
        yield from routes(pattern.url_patterns, route) if isinstance(pattern, URLResolver) else [route]


def allowed_on(route):
    return next((roles for pattern, roles in GUARDED.items() if re.fullmatch(pattern, route)), None)


def test_every_route_is_known():
    assert [
        route for route in routes() if not allowed_on(route) and not re.fullmatch(f"{OPEN}|{STOCK_ADMIN}", route)
    ] == []


@pytest.fixture
def world(db, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path
    ours, rival = Furnished("cup"), Furnished("rival")
    Study.objects.filter(slug__startswith="rival").update(name="Rival Open")
    return ours, rival


def visitor(role, study, rival):
    if role == "owner":
        return signed_in(Client(), User.objects.create_superuser("owner"))
    if role == "stranger":
        return Client()
    if role in ("token", "game", "rival game"):
        secret = tokens.issue_token(role, study={"game": study, "rival game": rival}.get(role), by=OPERATOR)
        return Client(headers={"Authorization": f"Bearer {secret}"})
    if role in ("run", "rival run"):
        secret = tokens.issue_token(role, run_slug=(study if role == "run" else rival).slug, by=OPERATOR)
        return Client(headers={"Authorization": f"Bearer {secret}"})
    member = team.invite(rival if role.startswith("rival") else study, "someone", role.split()[-1], by=OPERATOR)
    if role == "staff coder":
        User.objects.update(is_staff=True)
    if role == "sealed analyst":
        Study.objects.update(is_sealed=True)
    return signed_in(Client(), member.user)


def content(response):
    return response.getvalue() + response.serialize_headers()


@dataclass(frozen=True)
class Outcome:
    status: int
    location: str
    messages: tuple
    has_changed_something: bool
    content: bytes = field(compare=False, repr=False)

    @property
    def is_refusal(self):
        return self.status in (401, 403, 404) or "/login/" in self.location


def attempt(client, method, path, form=None):
    """What a request comes to. Whatever it changed is put back, so that every object is there for the next."""
    with transaction.atomic():
        entries = AuditEntry.objects.count()
        response = client.post(path, form) if form and method == "POST" else client.generic(method, path)
        seen, has_changed = content(response), AuditEntry.objects.count() != entries
        transaction.set_rollback(True)
    client.cookies.pop("messages", None)
    said = tuple(map(str, get_messages(response.wsgi_request)))
    return Outcome(response.status_code, response.get("Location", ""), said, has_changed, seen)


def methods_of(route):
    """Each that the route may take. An API view says which it does."""
    view = resolve(
        "/" + re.sub(r"<(\w+)>", lambda slot: {"ending": "vtt", "table": "marks"}.get(slot[1], "1"), route)
    ).func
    if api_view := getattr(view, "cls", None):
        return [method for method in ("GET", "POST", "PUT", "PATCH", "DELETE") if hasattr(api_view, method.lower())]
    return ["GET", "POST"]


def may(role, route):
    return role in allowed_on(route) or (role == "sealed analyst" and route == f"{S}enter/")


ROLES = [
    "stranger", "organiser", "analyst", "sealed analyst", "crew", "coder", "staff coder", "token", "game",
    "run", "rival organiser", "rival game", "rival run",
]  # fmt: skip


@pytest.mark.parametrize("role", ROLES)
def test_each_role_reaches_its_own_routes_and_no_other(world, role):
    """Every address names a real object, so a 404 is a refusal: one that an allowed role never gets."""
    ours, rival = world
    client = visitor(role, ours.study, rival.study)
    for route in filter(allowed_on, routes()):
        path = ours.path_of(route)
        form = route.startswith(S) and route.endswith("/join/") and {"transcript": ours.ids["recording"]}
        outcomes = {method: attempt(client, method, path, form) for method in methods_of(route)}
        taken = {method: outcome for method, outcome in outcomes.items() if outcome.status != 405}
        assert taken, path
        for method, outcome in taken.items():
            place = (method, path, outcome)
            assert (outcome.is_refusal, outcome.status < 500) == (not may(role, route), True), place
            assert not (outcome.is_refusal and outcome.has_changed_something), place
            assert not OTHER_STUDY.search(outcome.content) or role == "token" or role.startswith("rival"), place
            is_blind = outcome.is_refusal or role in ("coder", "staff coder", "sealed analyst")
            assert not (is_blind and NAMES.search(outcome.content)), place
            assert not ((outcome.is_refusal or role in ("crew", "game")) and ANSWERS.search(outcome.content)), place


def test_the_runs_pages_are_open_to_whoever_reaches_every_study(world):
    ours, rival = world
    client = visitor("owner", ours.study, rival.study)
    for route in (route for route in routes() if allowed_on(route) == {"owner"}):
        assert not any(attempt(client, method, ours.path_of(route)).is_refusal for method in methods_of(route)), route


@pytest.mark.parametrize("role", ["organiser", "game", "run", "token", "owner"])
def test_another_studys_object_is_treated_as_one_that_does_not_exist(world, role):
    ours, rival = world
    client, tried = visitor(role, ours.study, rival.study), 0
    # A token that reaches every study is held to the one that an address names.
    for route in (
        route for route in routes() if role in (allowed_on(route) or ()) and (role != "token" or "<slug>" in route)
    ):
        for kind, method in product(types_in(route).values(), methods_of(route)):
            theirs, missing = (
                attempt(client, method, ours.path_of(route, {kind: ids[kind]})) for ids in (rival.ids, NOTHING)
            )
            assert (theirs, theirs.has_changed_something, theirs.status in (302, 404, 405)) == (missing, False, True), (
                route
            )
            tried += 1
    assert tried


@pytest.mark.parametrize("role", ["analyst", "crew", "staff coder", "rival organiser"])
def test_the_stock_admin_shows_nothing_of_a_study_that_one_does_not_organise(world, role):
    study, rival = (furnished.study for furnished in world)
    tokens.issue_token("Confidential", study=study, by=OPERATOR)
    client, person = visitor(role, study, rival), assignment_of(study).judge_id
    pages = [
        "",
        "planner/",
        "report/",
        "auth/user/",
        "judging/study/",
        "judging/auditentry/",
        "judging/apitoken/",
        "evolution/run/",
    ]
    pages += [
        f"judging/{row}/{page}/"
        for row in (f"study/{study.pk}", f"participant/{person}")
        for page in ("change", "history", "delete")
    ]
    for page in pages:
        seen = content(client.get(f"/admin/{page}"))
        assert not NAMES.search(seen), page
        assert (b"Winter Cup" if role.startswith("rival") else b"Rival Open") not in seen, page
    client.post(f"/admin/judging/study/{study.pk}/change/", {"name": "Taken", "slug": "cup", "time_zone": "UTC"})
    assert not Study.objects.filter(name="Taken")


def test_pages_behind_a_secret_link_name_no_player(world, client):
    ours, _ = world
    study, viewer = ours.study, ours.viewer
    secrets = {
        "j": assignment_of(study, "Juniper1").judge.link_token,
        "c": links.confederates(study)[0].link_token,
        "crowd": links.crowd_token(study),
        "show": publication.projector_token(study),
    }
    # A private page says whose it is.
    owners = {"j": "Juniper1", "c": links.confederates(study)[0].name}
    for route in routes():
        if re.fullmatch(OPEN, route):
            owner = owners.get(route.partition("/")[0], "").encode()
            secret = secrets.get(route.partition("/")[0], viewer.split("/")[2])
            response = client.get(ours.path_of(route).replace("/1/", f"/{secret}/", "<token>" in route))
            assert response.status_code < 500, route
            assert not NAMES.search(content(response).replace(owner, b"", 1)), route
            assert not ANSWERS.search(content(response)), route
