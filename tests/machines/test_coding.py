"""Two coders and an organiser work on transcripts in any order, and the exports, report and pages follow a model."""

import re
from collections import Counter
from dataclasses import dataclass, field

from django.core.files.uploadedfile import SimpleUploadedFile
from hypothesis import strategies as st
from hypothesis.stateful import initialize, invariant, precondition, rule

from recordings.models import Recording
from tests.factories import assignment_of, running_study
from tests.machines.harness import StudyMachine, client_of, run
from tests.recordings.factories import SPEECH, coder_of, vtt

JUDGES, CODERS, ORGANISER = ("Juniper0", "Juniper1"), ("kestrel", "linnet"), "organiser"
GUEST, BOT = "Brandt, Teo", "Bolthead0"
NAMES = re.compile("Juniper|Bolthead|Brandt|Teo")
FACTORS = ("movement", "attack", "items")
TAGS = [("movement", "botlike", "Player 1"), ("attack", "humanlike", "Player 1"), ("items", "neutral", "")]
LABELS = st.frozensets(st.sampled_from(TAGS), max_size=2)
PICK, PEOPLE = st.integers(0, 11), st.sampled_from([*CODERS, *CODERS, ORGANISER])


@dataclass(eq=False)
class Line:
    text: str
    speaker: str
    #: None while nobody knows.
    is_judges: bool | None = True
    readings: dict = field(default_factory=dict)
    settlement: frozenset | None = None
    #: Who has coded since the settlement.
    changed_by: set = field(default_factory=set)

    def is_shared(self, person):
        return self.settlement is not None or bool(self.readings.keys() - {person})

    def is_disagreement(self):
        return self.settlement is not None or len(set(self.readings.values())) > 1

    def is_reviewed(self, double):
        return self.settlement is not None or len(self.readings) >= 1 + double

    def tags(self, double):
        """Each tag with its status."""
        if self.settlement is not None:
            return dict.fromkeys(self.settlement, "reviewed")
        votes = Counter(label for labels in self.readings.values() for label in labels)
        if not self.is_reviewed(double):
            return dict.fromkeys(votes, "coded_once")
        return {label: "reviewed" if count == len(self.readings) else "disputed" for label, count in votes.items()}


@dataclass(eq=False)
class Transcript:
    key: str
    judge: str
    lines: list
    is_excluded: bool = False
    is_worked_on: bool = False
    is_confirmed: bool = False

    def guess_the_judge(self):
        speakers = {line.speaker for line in self.lines if line.speaker}
        for line in self.lines:
            if line.speaker:
                line.is_judges = line.speaker == self.judge if self.judge in speakers else None


class CodingMachine(StudyMachine):
    def __init__(self):
        super().__init__()
        self.study = running_study("comparison")
        self.clients = {name: client_of(coder_of(self.study, name)) for name in CODERS} | {ORGANISER: self.organiser}
        self.transcripts, self.excluded_judges, self.factors = [], set(), set(FACTORS)
        self.double, self.serial, self.stale_forms, self.stale_changes = False, 0, [], []

    @initialize(double=st.sampled_from([True, True, True, False]), second_thought=LABELS)
    def begin(self, double, second_thought):
        """Random steps would seldom get as far as a settlement, so each run begins with one."""
        self.switch_double_coding(double)
        self.upload(JUDGES[0], None)
        for person, tag in zip(CODERS, TAGS, strict=False):
            self.code(person, 0, 0, frozenset({tag}))
        if double:
            self.settle(0, frozenset(TAGS[:1]), takes_back=False)
        self.code(CODERS[1], 0, 0, second_thought)

    def counted(self):
        return [each for each in self.transcripts if not each.is_excluded and each.judge not in self.excluded_judges]

    def counted_lines(self):
        return [(each, line) for each in self.counted() for line in each.lines if line.is_judges]

    def some(self, pick):
        return self.transcripts[pick % len(self.transcripts)]

    def sheet(self, person, transcript, query="?tags=own"):
        response = self.clients[person].get(f"/review/{transcript.key}/sheet/{query}")
        assert not NAMES.search(response.text)
        return response.json()["lines"]

    def look(self, person, which, where):
        """A transcript and one of its lines, with the lines from there on as this person's page shows them."""
        transcript = self.some(which)
        index = where % len(transcript.lines)
        return transcript, transcript.lines[index], self.sheet(person, transcript)[index:]

    def change(self, person, transcript, action, shown, query="?tags=own", **fields):
        sent = {"utterance_id": shown["id"], "version": shown["version"], "replaces": shown["coding"]} | fields
        path = f"/review/{transcript.key}/changes/{action}/{query}"
        response = self.clients[person].post(path, sent, content_type="application/json")
        assert response.status_code in (200, 400, 409)
        assert not NAMES.search(response.text)
        if response.status_code == 200 and action != "code":
            self.stale_changes.append((person, path, sent))
        return response.status_code == 200

    def words(self):
        self.serial += 1
        return f"remark {self.serial} on {BOT} here"

    @precondition(lambda self: len(self.transcripts) < 3)
    @rule(judge=st.sampled_from(JUDGES), voice=st.sampled_from([None, *JUDGES]))
    def upload(self, judge, voice):
        lines = [Line(self.words(), speaker) for speaker in ([voice, voice, GUEST] if voice else ["", ""])]
        content = vtt(*(f"{line.speaker}: {line.text}" if voice else line.text for line in lines))
        sent = {"file": SimpleUploadedFile("talk.vtt", content), "assignment": assignment_of(self.study, judge).pk}
        assert not self.press("recordings/upload/", sent)
        self.transcripts.append(Transcript(Recording.objects.latest("pk").key, judge, lines))
        self.transcripts[-1].guess_the_judge()

    @rule(which=PICK, judge=st.sampled_from(JUDGES))
    def tie(self, which, judge):
        transcript = self.some(which)
        assert not self.press("recordings/tie/", {transcript.key: assignment_of(self.study, judge).pk})
        if judge != transcript.judge:
            transcript.judge, transcript.is_confirmed = judge, False
            transcript.guess_the_judge()

    @rule(which=PICK, speaker=st.sampled_from([*JUDGES, GUEST]))
    def say_who_the_judge_is(self, which, speaker):
        transcript = self.some(which)
        is_there = any(line.speaker == speaker for line in transcript.lines)
        assert bool(self.press(f"recordings/{transcript.key}/judge/", {"speaker": speaker})) != is_there
        for line in transcript.lines if is_there else []:
            line.is_judges = line.speaker == speaker

    @rule(which=PICK, move=st.sampled_from(["exclude", "restore", "delete"]))
    def leave_out_or_put_back(self, which, move):
        transcript = self.some(which)
        if move == "delete" and len(self.transcripts) == 1:
            return
        works = {"exclude": not transcript.is_excluded, "restore": transcript.is_excluded}.get(
            move, not transcript.is_worked_on
        )
        path = f"recordings/{transcript.key}/{move}/"
        assert bool(self.page("recordings/").select(f'form[action$="{path}"]')) == works
        assert bool(self.press(path, {"reason": "A slip"})) != works
        if works and move == "delete":
            self.transcripts.remove(transcript)
        elif works:
            transcript.is_excluded, transcript.is_confirmed = move == "exclude", False

    @rule(which=PICK)
    def say_that_they_are_parts(self, which):
        transcript = self.some(which)
        parts = [each for each in self.transcripts if each.judge == transcript.judge and not each.is_excluded]
        assert not self.press(f"recordings/{transcript.key}/distinct/", {"part": [each.key for each in parts]})
        for each in parts:
            each.is_confirmed = True

    @rule(judge=st.sampled_from(JUDGES))
    def add_a_sound_and_take_it_away(self, judge):
        sent = {"file": SimpleUploadedFile("talk.opus", SPEECH.read_bytes())}
        assert not self.press("recordings/upload/", sent | {"assignment": assignment_of(self.study, judge).pk})
        sound = Recording.objects.latest("pk").key
        is_joined = sum(each.judge == judge and not each.is_excluded for each in self.transcripts) == 1
        assert ("This is the sound of" in self.page("recordings/").text) == is_joined
        self.the_export_has_the_tags_that_count()
        assert bool(self.press(f"recordings/{sound}/separate/")) != is_joined
        assert self.press(f"recordings/{sound}/separate/")
        assert not self.press(f"recordings/{sound}/delete/")

    @rule(person=PEOPLE, which=PICK)
    def add_a_line_and_delete_it(self, person, which):
        transcript, _, [first, *_] = self.look(person, which, 0)
        assert not self.change(person, transcript, "delete", first)
        path = f"/review/{transcript.key}/changes/add/"
        answer = self.clients[person].post(path, {"start_ms": 5_000}, content_type="application/json")
        [added] = (shown for shown in answer.json()["lines"] if not shown["text"])
        assert self.change(person, transcript, "delete", added)

    @rule(judge=st.sampled_from(JUDGES))
    def exclude_or_restore_a_judge(self, judge):
        move = "restore" if judge in self.excluded_judges else "exclude"
        assert not self.press(f"roster/{assignment_of(self.study, judge).judge_id}/{move}/", {"reason": "A slip"})
        self.excluded_judges ^= {judge}

    @rule(on=st.booleans())
    def switch_double_coding(self, on):
        is_stuck = any(line.is_reviewed(double=True) for each in self.transcripts for line in each.lines)
        assert bool(self.press("coding/settings/", {"double_coding": "on"} if on else {})) == (is_stuck and not on)
        self.double = on or is_stuck

    @rule(person=PEOPLE, which=PICK, where=PICK, labels=LABELS)
    def code(self, person, which, where, labels):
        transcript, line, [shown, *_] = self.look(person, which, where)
        seen = line.readings.get(person) if self.double else next(iter(line.readings.values()), None)
        if line.is_judges is not False:
            assert {tuple(tag.values()) for tag in shown["tags"]} == (seen or set())
        works = line.is_judges is not False and all(factor in self.factors for factor, *_ in labels)
        tags = [dict(zip(("factor", "polarity", "target"), label, strict=True)) for label in sorted(labels)]
        assert self.change(person, transcript, "code", shown, labels=tags) == works
        if works and labels != seen:
            line.readings = (line.readings if self.double else {}) | {person: labels}
            line.changed_by.add(person)
            transcript.is_worked_on = True

    @precondition(lambda self: any(line.settlement is not None for line in self.transcripts[0].lines))
    @rule(person=st.sampled_from(CODERS), labels=LABELS)
    def think_again_after_a_settlement(self, person, labels):
        settled = [line.settlement is not None for line in self.transcripts[0].lines]
        self.code(person, 0, settled.index(True), labels)

    @precondition(lambda self: self.double)
    @rule(which=PICK, where=PICK)
    def accept_as_an_organiser_who_only_looks(self, which, where):
        transcript = self.some(which)
        index = where % len(transcript.lines)
        line, shown = transcript.lines[index], self.sheet(ORGANISER, transcript, "?tags=counted")[index]
        tags = {(tag["factor"], tag["polarity"], tag["target"]): tag["status"] for tag in shown["tags"]}
        assert tags == ({} if line.is_judges is False else line.tags(double=True))
        assert not self.change(ORGANISER, transcript, "code", shown, "?tags=counted", labels=[])

    @rule(person=PEOPLE, which=PICK, where=PICK)
    def undo_a_first_coding(self, person, which, where):
        transcript, line, [shown, *_] = self.look(person, which, where)
        if shown["coding"]:
            assert self.change(person, transcript, "withdraw", shown) == (person in line.readings)
            line.readings.pop(person, None)

    @rule()
    def withdraw_the_organisers_tags(self):
        own = [line for each in self.transcripts for line in each.lines if self.double and ORGANISER in line.readings]
        assert bool(self.page("coding/").select('form[action$="coding/withdraw/"]')) == bool(own)
        assert bool(self.press("coding/withdraw/")) != bool(own)
        for line in own:
            del line.readings[ORGANISER]

    @precondition(lambda self: any(line.is_disagreement() for _, line in self.counted_lines()))
    @rule(pick=PICK, labels=LABELS, takes_back=st.sampled_from([False, False, True]))
    def settle(self, pick, labels, takes_back):
        disputed = [(each, line) for each, line in self.counted_lines() if line.is_disagreement()]
        transcript, line = disputed[pick % len(disputed)]
        shown = self.sheet(CODERS[0], transcript)[transcript.lines.index(line)]
        path = f"coding/disagreements/{transcript.key}/{shown['id']}/"
        form = self.page("coding/disagreements/").select_one(f'form[action$="{path}"]')
        sent = {"seen": form.select_one("[name=seen]")["value"], "keep": [" ".join(label) for label in labels]}
        assert bool(form.select("[formaction]")) == (line.settlement is not None)
        works = line.settlement is not None if takes_back else all(factor in self.factors for factor, *_ in labels)
        assert bool(self.press(f"{path}unsettle/" if takes_back else path, sent)) != works
        if works:
            line.settlement, line.changed_by = None if takes_back else labels, set()
        if works and not takes_back:
            self.stale_forms.append((f"{path}unsettle/", sent))

    @rule(person=PEOPLE, which=PICK, where=PICK)
    def correct(self, person, which, where):
        transcript, line, [shown, *_] = self.look(person, which, where)
        assert self.change(person, transcript, "correct", shown, text=f"{shown['text']} indeed")
        line.text, transcript.is_worked_on = f"{line.text} indeed", True

    @rule(person=PEOPLE, which=PICK, where=PICK)
    def split(self, person, which, where):
        transcript, line, [shown, *_] = self.look(person, which, where)
        first, _, second = shown["text"].partition(" ")
        works = bool(second) and not (self.double and line.is_shared(person))
        assert self.change(person, transcript, "split", shown, first=first, second=second) == works
        if works:
            line.text, _, rest = line.text.partition(" ")
            transcript.lines.insert(transcript.lines.index(line) + 1, Line(rest, line.speaker, line.is_judges))
            transcript.is_worked_on = True

    @rule(person=PEOPLE, which=PICK, where=PICK)
    def merge(self, person, which, where):
        transcript, line, [shown, *later] = self.look(person, which, where)
        if not later:
            return
        following = transcript.lines[transcript.lines.index(line) + 1]
        is_shared = self.double and (line.is_shared(person) or following.is_shared(person))
        works = not is_shared and (line.speaker, bool(line.readings)) == (following.speaker, bool(following.readings))
        sent = {"next_id": later[0]["id"], "next_version": later[0]["version"]}
        assert self.change(person, transcript, "merge", shown, **sent) == works
        if works:
            given = [*line.readings.values(), *following.readings.values()]
            line.text, line.readings = f"{line.text} {following.text}", {person: given[0] | given[1]} if given else {}
            transcript.lines.remove(following)
            transcript.is_worked_on = True

    @precondition(lambda self: self.stale_forms or self.stale_changes)
    @rule(pick=PICK)
    def send_again_from_a_stale_page(self, pick):
        """Each is refused, or is a repeat that changes nothing. The invariant checks that."""
        for path, sent in self.stale_forms[pick % 3 :][:1]:
            assert self.press(path, sent)
        for person, path, sent in self.stale_changes[pick % 3 :: 3]:
            assert self.clients[person].post(path, sent, content_type="application/json").status_code < 500

    @precondition(lambda self: "items" in self.factors)
    @rule(into=st.sampled_from(FACTORS[:2]))
    def merge_two_factors(self, into):
        assert not self.press(f"coding/factors/{self.study.factors.get(key='items').pk}/remove/", {"into": into})
        self.factors.remove("items")

        def moved(labels):
            return labels and frozenset((into if factor == "items" else factor, *rest) for factor, *rest in labels)

        for line in (line for each in self.transcripts for line in each.lines):
            line.readings = {person: moved(labels) for person, labels in line.readings.items()}
            line.settlement = moved(line.settlement)

    def counted_tags(self):
        return [(each, line, *tag) for each, line in self.counted_lines() for tag in line.tags(self.double).items()]

    @invariant()
    def the_export_has_the_tags_that_count(self):
        rows = self.table("remarks.csv")
        tags = [
            (row["judge"], row["text"], (row["factor"], row["polarity"], row["alias"]), row["status"])
            for row in rows
            if row["polarity"]
        ]
        assert sorted(tags) == sorted((each.judge, line.text, *tag) for each, line, *tag in self.counted_tags())
        assert list({row["utterance"]: row["text"] for row in rows}.values()) == [
            line.text for _, line in self.counted_lines()
        ]

    @invariant()
    def the_report_counts_the_same(self):
        report = self.report() or {"remarks": [], "warnings": [], "coder_agreement": []}
        found = Counter()
        for row in report["remarks"]:
            for status in "reviewed", "disputed", "coded_once":
                found[row["factor"], row["polarity"], status] += row[status]
        assert +found == Counter((*label[:2], status) for *_, label, status in self.counted_tags())
        is_unknown = any(line.is_judges is None for each in self.counted() for line in each.lines)
        assert any("several speakers" in row["message"] for row in report["warnings"]) == is_unknown
        twice = [len(line.readings) > 1 for _, line in self.counted_lines()]
        if found.total() and any(twice):
            assert report["coder_agreement"][0]["share_coded_twice"] == sum(twice) / len(twice)

    @invariant()
    def the_coding_page_counts_the_same(self):
        text, lines = self.page("coding/").get_text(" ", strip=True), [line for _, line in self.counted_lines()]
        tags = [(each.judge, label[0]) for each, _, label, status in self.counted_tags() if status == "reviewed"]
        raised = Counter(factor for _, factor in set(tags))
        assert sorted(filter(None, map(int, re.findall(r"(\d+) judges?\b", text)))) == sorted(raised.values())
        if lines:
            assert f"{sum(line.is_reviewed(self.double) for line in lines)} of {len(lines)} utterances are" in text
            for coder in CODERS:
                assert f"{coder}: {sum(coder in line.readings for line in lines)} of {len(lines)}" in text

    @invariant()
    def the_disagreements_are_listed(self):
        forms = self.page("coding/disagreements/").select("form.dispute")
        assert not any(NAMES.search(form.text) for form in forms)
        lines = [line for _, line in self.counted_lines() if line.is_disagreement()]
        assert len(forms) == len(lines)
        assert sum(bool(form.select(".badge")) for form in forms) == sum(line.settlement is not None for line in lines)
        changed = sum(line.settlement is not None and bool(line.changed_by & line.readings.keys()) for line in lines)
        assert sum("changed their tags" in form.text for form in forms) == changed

    @invariant()
    def the_recordings_page_counts_and_warns(self):
        page = self.page("recordings/")
        for transcript, row in zip(reversed(self.transcripts), page.select("#recordings tbody tr"), strict=True):
            lines = [line for line in transcript.lines if line.is_judges is not False]
            assert f"{sum(line.is_reviewed(self.double) for line in lines)} of {len(lines)} utterances" in row.text
        matches = [[t for t in self.transcripts if t.judge == judge and not t.is_excluded] for judge in JUDGES]
        is_doubled = any(len(parts) > 1 and not all(part.is_confirmed for part in parts) for parts in matches)
        assert bool(page.select("#overlaps")) == is_doubled
        silent = {judge for judge, parts in zip(JUDGES, matches, strict=True) if not parts}
        assert len(page.select("#unrecorded li")) == len(silent - self.excluded_judges)


def test_the_tags_that_count_are_the_same_everywhere_whatever_the_order(db, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path
    run(CodingMachine, runs=3, steps=8)
