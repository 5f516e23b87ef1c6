"""An organiser, a worker and viewers from a panel act in any order, twice, and from pages that have gone stale."""

import re
from collections import Counter
from functools import cache
from random import Random
from statistics import mean

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from hypothesis import strategies as st
from hypothesis.stateful import initialize, invariant, precondition, rule

from botprize.base.errors import InputError
from judging.models import Assignment, Participant, Seat
from recordings.clips.domain import encoding
from recordings.clips.domain.viewers import clip_assignment
from tests.factories import rostered_study
from tests.machines import crowd_model as model
from tests.machines.harness import StudyMachine, run
from tests.pages import filled_ballot, soup, text_of
from tests.recordings.crowds import crowd_link, let_places_lapse, start_form
from tests.recordings.factories import run_jobs
from tests.recordings.video.making import make_video

PLAYERS = ["Bolthead0", "Hazelwood0"]
MARK = '[{"at_ms": 1, "polarity": "botlike"}]'
any_of = st.integers(0, 59)
votes = st.sampled_from(["human", "bot"])
short_video = cache(lambda: make_video(seconds=1))
has_viewers = precondition(lambda self: self.model.viewers)
has_clips = precondition(lambda self: self.model.clips)


def pick(things, index):
    things = list(things)
    return things[index % len(things)]


class CrowdMachine(StudyMachine):
    patch = None
    protocol, page_title, marking, viewer_tables = "third-person", "Clip", "plain", ("viewings.csv", "marks.csv")

    def __init__(self):
        super().__init__()
        self.study, self.web = rostered_study(self.protocol, (0, 1, 1)), Client()
        self.model = model.Crowd(quota=3)
        #: The ballots that each viewer has had on their screen, by clip. Any may still be open in some tab.
        self.tabs = {}
        self.reported = None
        chance = Random(0)
        self.patch.setattr(clip_assignment, "SystemRandom", lambda: chance)
        rules = {"height": 720, "clips_each": model.CLIPS_EACH, "rating": "no", "confidence": "no"}
        rules |= {"reason": "optional", "marking": self.marking, "checks": 0, "checks_allowed": 1}
        rules |= {"trial_size": 2, "pairing": "everyone", "playback": "together"}
        assert not self.press("viewers/rules/", rules | {"least_share": 50, "uniform_from": 8})
        self.set_quota(3)
        assert not self.press("consent/text/", {"text": "Please."}) + self.press("questions/?standard=age")

    @initialize(ready=st.sampled_from([2, 3, 1, 5]), more=st.booleans())
    def open_with_two_viewers(self, ready, more):
        for number in range(ready):
            self.upload(pick(PLAYERS, number), muted=False)
        self.make_videos(succeeds=True)
        if more:
            self.upload(PLAYERS[1], muted=False)
        self.open_round()
        for _ in range(2):
            self.join(agrees=True, age="25–34")
        self.answer(0, "bot", twice=False)

    # The organiser and the worker.

    @rule(player=st.sampled_from(PLAYERS), muted=st.booleans())
    def upload(self, player, muted):
        fields = {"player": self.study.participants.get(name=player).pk, "muted": "on" if muted else ""}
        refusal = self.press("clips/upload/", fields | {"file": SimpleUploadedFile("clip.mp4", short_video())})
        assert bool(refusal) == self.model.is_study_closed
        if not refusal:
            others = [clip for clip in self.model.clips.values() if not clip.is_retired]
            muted = muted or (bool(others) and all(clip.is_muted for clip in others))
            [key] = self.listed_clips().keys() - self.model.clips.keys()
            self.model.clips[key] = model.Clip(player, is_muted=muted, is_masked=any(c.is_masked for c in others))

    @precondition(lambda self: any(clip.video == "being made" for clip in self.model.clips.values()))
    @rule(succeeds=st.booleans())
    def make_videos(self, succeeds):
        def encode(source, video, *_):
            if not succeeds:
                raise InputError("It is damaged.")
            video.write(b"pictures")
            return 1000

        self.patch.setattr(encoding, "encode_clip", encode)
        run_jobs("encode")
        for clip in self.model.clips.values():
            if clip.video == "being made":
                clip.video = "ready" if succeeds else "failed"

    @has_clips
    @rule(which=any_of, move=st.sampled_from(["retire/", "retire/?undo", "retry/", "delete/"]))
    def change_clip(self, which, move):
        key, clip = pick(self.model.clips.items(), which)
        is_allowed = {
            "retire/": not clip.is_retired,
            "retire/?undo": clip.is_retired,
            "retry/": clip.video == "failed" and not clip.is_retired,
            "delete/": not clip.is_seen,
        }[move]
        assert bool(self.page(f"clips/{key}/").select(f"form[action$='/{move}']")) == is_allowed
        assert bool(self.press(f"clips/{key}/{move}")) != is_allowed
        if is_allowed and move == "delete/":
            del self.model.clips[key]
        elif is_allowed and move == "retry/":
            clip.video = "being made"
        elif is_allowed:
            clip.is_retired = not clip.is_retired

    @has_clips
    @rule(which=any_of)
    def mask_the_unseen_clips(self, which):
        key, clip = pick(self.model.clips.items(), which)
        fields = {"left": 0, "top": 0, "width": 10, "height": 10, "unseen": "on"}
        shown = f'{{"muted": {str(clip.is_muted).lower()}}}'
        refusal = self.press(f"clips/{key}/disguise/", fields | {"shown": shown, "muted": "on" * clip.is_muted})
        assert bool(refusal) == (clip.is_seen and not clip.is_masked)
        for other in () if refusal else self.model.clips.values():
            if not (other.is_masked or other.is_seen) and (other is clip or not other.is_retired):
                other.is_masked, other.video = True, "being made"

    @rule()
    def open_round(self):
        assert bool(self.press("rounds/1/open/")) == (self.model.is_open or self.model.is_study_closed)
        self.model.is_open = not self.model.is_study_closed

    @rule()
    def close_round(self):
        assert bool(self.press("rounds/1/close/")) != self.model.is_open
        self.model.is_open = False

    @rule(closed=st.sampled_from([False, False, True]))
    def close_or_reopen_the_study(self, closed):
        assert bool(self.press("close/" if closed else "reopen/")) == (closed == self.model.is_study_closed)
        self.model.is_study_closed, self.model.is_open = closed, self.model.is_open and not closed

    @rule(quota=st.integers(1, 6))
    def set_quota(self, quota):
        fields = {"hold_minutes": 30, "joins_limit": 600, "id_parameter": "PROLIFIC_PID", "completion_code": "C0DE42"}
        assert not self.press("viewers/admission/", fields | {"quota": quota})
        self.model.quota = quota

    @precondition(lambda self: self.ballots())
    @rule(which=any_of, twice=st.booleans())
    def accept(self, which, twice):
        late = [entry for entry in self.ballots() if entry[2].is_late]
        viewer, key, ballot = pick(late or self.ballots(), which)
        for _ in range(1 + twice):
            refusal = self.press(f"{self.ballot_path(viewer, key)}accept/", {"reason": "By seconds."})
            assert bool(refusal) == (self.model.is_study_closed or not ballot.is_late)
            if not refusal:
                self.model.accept(viewer, ballot)

    @precondition(lambda self: self.ballots())
    @rule(which=any_of, excluded=st.sampled_from([True, True, False]))
    def exclude_or_restore_a_ballot(self, which, excluded):
        viewer, key, ballot = pick(self.ballots(), which)
        self.press(self.ballot_path(viewer, key) + ("exclude/" if excluded else "restore/"), {"reason": "Odd."})
        ballot.is_excluded = excluded and not ballot.is_late

    @has_viewers
    @rule(who=any_of, excluded=st.booleans())
    def exclude_or_restore_a_viewer(self, who, excluded):
        viewer = pick(self.model.viewers, who)
        path = f"roster/{Participant.objects.get(name=viewer.name).pk}/{'exclude' if excluded else 'restore'}/"
        if not self.press(path, {"reason": "Odd."}):
            viewer.is_excluded, viewer.is_screened_out = excluded, False

    @precondition(lambda self: self.model.is_open)
    @rule()
    def pass_a_day(self):
        let_places_lapse()
        for viewer in self.model.viewers:
            viewer.has_place = False

    # The viewers.

    @rule(agrees=st.sampled_from([True, True, False]), age=st.sampled_from(["25–34", "25–34", "Under 18"]))
    def join(self, agrees, age):
        panel_id = f"p{len(self.tabs):02}"
        response = self.web.post(crowd_link(self.study, f"?PROLIFIC_PID={panel_id}"))
        assert (response.status_code == 302) == self.model.takes_newcomers
        if response.status_code == 302:
            name = Participant.objects.get(link_token=response.url.split("/")[2]).name
            self.model.viewers.append(viewer := model.Viewer(panel_id, name, response.url))
            self.tabs[panel_id] = {}
            self.consent(viewer, agrees, age)

    @has_viewers
    @rule(who=any_of, agrees=st.booleans())
    def change_their_mind(self, who, agrees):
        self.consent(pick(self.model.viewers, who), agrees, "25–34")

    @has_viewers
    @rule(who=any_of, from_panel=st.booleans())
    def come_back(self, who, from_panel):
        viewer = pick(self.model.viewers, who)
        if from_panel:
            page = self.web.get(crowd_link(self.study, f"?PROLIFIC_PID={viewer.panel_id}"))
            assert self.web.post(*start_form(page)).url == viewer.link
        else:
            self.web.post(viewer.link)
        self.look(viewer, self.model.go_on(viewer) if viewer.is_let_in else set())

    @precondition(lambda self: self.holders())
    @rule(who=any_of, vote=votes, twice=st.booleans())
    def answer(self, who, vote, twice):
        viewer = pick(self.holders(), who)
        key = viewer.holds
        for _ in range(1 + twice):
            self.send(viewer, key, vote)

    @precondition(lambda self: self.holders() and self.model.is_open)
    @rule(who=any_of, vote=votes, is_accepted=st.booleans())
    def answer_just_after_the_close(self, who, vote, is_accepted):
        self.close_round()
        self.answer(who, vote, twice=False)
        if is_accepted and self.ballots():
            self.accept(0, twice=False)

    @precondition(lambda self: self.holders())
    @rule(who=any_of, times=st.sampled_from([1, 4]))
    def skip(self, who, times):
        viewer = pick(self.holders(), who)
        for _ in range(times):
            if viewer.holds:
                self.send(viewer, viewer.holds, None)

    @precondition(lambda self: any(self.tabs[viewer.panel_id] for viewer in self.model.viewers))
    @rule(who=any_of, which=any_of, vote=votes | st.none())
    def use_an_old_tab(self, who, which, vote):
        viewer = pick((viewer for viewer in self.model.viewers if self.tabs[viewer.panel_id]), who)
        self.send(viewer, pick(self.tabs[viewer.panel_id], which), vote)

    @precondition(lambda self: len(self.model.viewers) > 2)
    @rule(who=any_of)
    def withdraw(self, who):
        viewer = pick(self.model.viewers, who)
        self.web.post(viewer.link.replace("/v/", "/me/"), {"erase": "on"})
        assert self.web.get(viewer.link).status_code == 404
        self.model.viewers.remove(viewer)
        given = {self.clip_in(row["match"]) for row in self.table("viewings.csv")}
        for key, clip in self.model.clips.items():
            clip.is_seen = clip.is_seen and key in given

    # What must hold after every step.

    @invariant()
    def the_exports_and_the_report_hold_the_votes_that_count(self):
        expected = self.model.votes()
        assert sorted(self.exported_votes()) == expected
        # A report is slow, and can change only with the votes.
        if expected and expected != self.reported:
            by_player = {
                player: [vote == "human" for _, key, vote in expected if self.model.clips[key].player == player]
                for player in PLAYERS
            }
            shares = {name: (len(own), pytest.approx(mean(own))) for name, own in by_player.items() if own}
            assert self.reported_shares() == shares
            self.reported = expected

    @invariant()
    def the_viewings_and_marks_say_which_count(self):
        for table in self.viewer_tables:
            counted = [(row["judge"], self.clip_in(row["match"])) for row in self.table(table) if row["counts"] == "1"]
            assert sorted(counted) == [vote[:2] for vote in self.model.votes()]

    @invariant()
    def the_clips_page_shows_the_votes_that_count(self):
        counts = Counter(key for _, key, _ in self.model.votes())
        assert self.listed_clips() == {
            key: (counts[key], clip.is_muted, clip.is_masked) for key, clip in self.model.clips.items()
        }

    @invariant()
    def those_who_finished_are_paid(self):
        rows = self.table("payments.csv")
        paid = [(row["participant_id"], row["payment"], int(row["answers"])) for row in rows]
        assert paid == [(v.panel_id, self.model.payment(v), v.answers) for v in self.model.viewers]
        assert [row["state"] for row in rows] == list(map(self.model.state, self.model.viewers))

    @invariant()
    def the_viewers_page_shows_where_each_stands(self):
        crowd, said = self.model, " ".join(self.page("viewers/").get_text().split())
        assert (
            f"{crowd.finished} of {crowd.quota} finished, {crowd.number('at_work')} at work, "
            f"{crowd.number('dropped_out')} dropped out"
        ) in said
        assert f" {sum(viewer.is_excluded for viewer in crowd.viewers)} excluded." in said
        assert ("who opens it now reads" in said) != crowd.takes_newcomers

    @invariant()
    def each_viewer_sees_their_clip_or_their_code(self):
        for viewer in self.model.viewers:
            page, state, owed = self.web.get(viewer.link), self.model.state(viewer), self.model.owed(viewer)
            said, video = text_of(page), soup(page).select_one("video")
            assert ("C0DE42" in said) == (state == "finished" and viewer.is_let_in)
            assert bool(video) == (viewer.is_let_in and viewer.holds in owed and self.model.may_work(viewer))
            if video:
                assert self.clip_in(video["src"].split("/")[4]) == viewer.holds
                size = min(model.CLIPS_EACH, viewer.answers + len(owed))
                assert f"{self.page_title} {viewer.answers + 1} of {size}" in said
            if state == "declined":
                assert "return your submission" in said

    # What a study of trials does in another way.

    def clip_in(self, match):
        return match

    def vote_fields(self, match, vote):
        return {"vote-1": vote, "marks": MARK}

    def exported_votes(self):
        return [(r["judge"], r["match"], "human" if r["value"] == "1" else "bot") for r in self.table("judgements.csv")]

    def reported_shares(self):
        return {row["player"]: (row["n"], row["pooled_mean"]) for row in self.report()["scores"]}

    # Steps that several rules share.

    def holders(self):
        return [viewer for viewer in self.model.viewers if viewer.holds]

    def ballots(self):
        return [(viewer, *each) for viewer in self.model.viewers for each in viewer.ballots.items()]

    def ballot_path(self, viewer, key):
        match = self.tabs[viewer.panel_id][key]["match"]
        return f"ballots/{Assignment.objects.get(judge__name=viewer.name, match__key=match).pk}/"

    def listed_clips(self):
        rows = [row.select("td") for row in self.page("clips/").select("#clips tbody tr")]
        return {
            name.a["href"].split("/")[-2]: (
                int(re.match(r"\d+", count.text)[0]),
                "No sound" in state.text,
                "Black box" in state.text,
            )
            for name, state, count in rows
        }

    def consent(self, viewer, agrees, age):
        fields = {"step": "consent", "version": 1} | ({"takes_part": "on"} if agrees else {})
        self.web.post(viewer.link.replace("/v/", "/me/") + "consent/", fields)
        viewer.has_place = viewer.has_place and (agrees or viewer.agrees is False)
        viewer.agrees = agrees
        if agrees and not viewer.age and not self.model.is_study_closed:
            self.web.post(viewer.link, {"step": "before", f"question-{self.study.questions.get().pk}": age})
            viewer.age, viewer.is_screened_out = age, age == "Under 18"
            self.come_back(self.model.viewers.index(viewer), from_panel=False)

    def send(self, viewer, key, vote):
        """Answer on a clip's page or, with no vote, say there that the video will not play."""
        form = self.tabs[viewer.panel_id][key]
        fields = self.vote_fields(form["match"], vote) | {"reason": "It looks so."} if vote else {"unplayable": 1}
        assert self.web.post(viewer.link, form | fields).status_code in (200, 302, 409)
        if viewer.is_let_in and key == viewer.holds:
            self.look(viewer, self.model.answer(viewer, vote) if vote else self.model.skip(viewer))

    def look(self, viewer, one_of):
        if one_of:
            form = filled_ballot(self.web.get(viewer.link))
            viewer.holds = self.clip_in(form["match"])
            assert viewer.holds in one_of
            self.tabs[viewer.panel_id][viewer.holds] = form
            self.model.clips[viewer.holds].is_seen = True


class TrialMachine(CrowdMachine):
    """Each of the model's clips is the bot's clip of a scene, which makes one trial with the human's clip of it."""

    protocol, page_title, marking, viewer_tables = "side-by-side", "Comparison", "off", ("viewings.csv",)
    mask_the_unseen_clips = None

    def __init__(self):
        self.partners = {}
        super().__init__()

    @rule(player=st.none(), muted=st.none())
    def upload(self, player, muted):
        keys, scene = [], f"Scene {len(self.partners)}"
        for name in PLAYERS:
            fields = {"player": self.study.participants.get(name=name).pk, "scene": scene}
            before = super().listed_clips().keys()
            refusal = self.press("clips/upload/", fields | {"file": SimpleUploadedFile("clip.mp4", short_video())})
            assert bool(refusal) == self.model.is_study_closed
            keys += super().listed_clips().keys() - before
        if keys:
            self.model.clips[keys[0]], self.partners[keys[0]] = model.Clip(PLAYERS[0]), keys[1]

    def press(self, path, fields=None, client=None):
        refusal = super().press(path, fields, client)
        if path.endswith("/retry/") and not refusal:
            super().press(f"clips/{self.partners[path.split('/')[1]]}/retry/")
        return refusal

    def listed_clips(self):
        listed = super().listed_clips()
        assert all(listed[key] == listed[partner] for key, partner in self.partners.items() if key in listed)
        return {key: shown for key, shown in listed.items() if key not in self.partners.values()}

    def bots_seat(self, match):
        return Seat.objects.get(match__key=match, player__name=PLAYERS[0])

    def clip_in(self, match):
        return self.bots_seat(match).clip_name

    def vote_fields(self, match, vote):
        """A vote of "human" picks the bot."""
        return {"choice": self.bots_seat(match).position if vote == "human" else 3 - self.bots_seat(match).position}

    def exported_votes(self):
        return [
            (row["judge"], row[f"{side}_clip"], "human" if row["choice"] == side else "bot")
            for row in self.table("choices.csv")
            for side in "ab"
            if row[side] == PLAYERS[0]
        ]

    def reported_shares(self):
        return {row["player"]: (row["n"], row["share"]) for row in self.report()["wins"]}


@pytest.mark.parametrize(("machine", "runs"), [(CrowdMachine, 2), (TrialMachine, 2)])
def test_a_crowd_is_counted_and_paid_rightly_whatever_order_things_happen_in(
    db, settings, tmp_path, monkeypatch, machine, runs
):
    settings.MEDIA_ROOT = tmp_path
    monkeypatch.setattr(CrowdMachine, "patch", monkeypatch)
    run(machine, runs=runs, steps=20)
