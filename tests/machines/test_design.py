"""An organiser changes, previews, pilots, registers and copies a study while its judges answer, in any order."""

from collections import Counter
from itertools import count

from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from hypothesis import strategies as st
from hypothesis.stateful import invariant, precondition, rule

from judging.models import AuditEntry, Study
from tests.factories import running_study
from tests.machines.harness import StudyMachine, run
from tests.pages import filled_ballot, soup

STANDARD = [("rating", 4), ("reason", None)]
#: Each preset's keys, with the top of their scales.
PRESETS = {
    "seven-points": [("rating", 7)],
    "slider": [("human_chance", 100)],
    "skill-and-fun": [("skill", 7), ("fun", 7)],
}
PICK, TWICE = st.integers(0, 11), st.sampled_from([1, 1, 2])


class DesignMachine(StudyMachine):
    def __init__(self):
        super().__init__()
        self.study, self.serial, self.web = running_study(), count(), Client()
        self.links = [f"/j/{judge.link_token}/" for judge in self.study.participants.filter(role="judge")]
        self.questions, self.registered, self.pilot, self.reported = STANDARD, None, None, None
        #: The numbers that count, by judge's link, and the forms that are open somewhere with the questions they show.
        self.answers, self.forms = {}, []
        self.pages = [(self.digest(), self.questions)]

    def digest(self):
        field = self.page("ballot-questions/").select_one("[name=shown]")
        return field["value"] if field else self.pages[-1][0]

    def asked(self, slug):
        page = soup(self.organiser.get(f"/admin/studies/{slug}/ballot-questions/"))
        return [code.text for item in page.select(".question-list li") for code in item.select("code")[:1]]

    def change(self, path, wanted, page, times, fields=None):
        """Send an edit from a page that may be stale. `wanted` gives None if the edit cannot apply."""
        digest, shown = self.pages[-1 - page % len(self.pages)]
        for _ in range(times):
            after = wanted(self.questions)
            is_allowed = after == self.questions or (
                after and any(top for _, top in after) and shown == self.questions and not self.answers
            )
            assert bool(self.press(f"ballot-questions/live/{path}", {"shown": digest} | (fields or {}))) != bool(
                is_allowed
            )
            if is_allowed and after != self.questions:
                self.questions = after
                self.pages.append((self.digest(), after))

    @rule(preset=st.sampled_from(sorted(PRESETS)), page=st.sampled_from([0, 0, 1]), times=TWICE)
    def add_a_preset(self, preset, page, times):
        def wanted(questions):
            after = dict(questions) | dict(PRESETS[preset])
            stays_last = questions[-1][0] == "reason"
            return sorted(after.items(), key=lambda question: stays_last and question[0] == "reason")

        self.change("preset/", wanted, page, times, {"preset": preset})

    @rule(pick=PICK, moves=st.booleans(), page=st.sampled_from([0, 0, 1]), times=TWICE)
    def move_or_remove_a_question(self, pick, moves, page, times):
        question = self.questions[pick % len(self.questions)]

        def wanted(questions):
            if question not in questions:
                return None
            rest, place = [each for each in questions if each != question], max(questions.index(question) - 1, 0)
            return [*rest[:place], question, *rest[place:]] if moves else rest

        self.change(f"{question[0]}/{'up' if moves else 'remove'}/", wanted, page, times)

    @rule(page=st.sampled_from([0, 1]))
    def go_back_to_the_standard_questions(self, page):
        self.change("standard/", lambda _: STANDARD, page, 1)

    def filled_in(self, page, questions, pick):
        numbers = {(key, seat): 1 + (pick + seat + len(key)) % top for key, top in questions if top for seat in (1, 2)}
        return filled_ballot(page) | {f"{key}-{seat}": value for (key, seat), value in numbers.items()}, numbers

    @precondition(lambda self: len(self.forms) < len(self.links))
    @rule(pick=PICK)
    def open_a_ballot(self, pick):
        link = self.links[len(self.forms)]
        self.forms.append((link, self.questions, *self.filled_in(self.web.get(link), self.questions, pick)))

    @precondition(lambda self: self.forms and len(self.pages) > 2)
    @rule(pick=PICK, times=TWICE)
    def send_a_ballot(self, pick, times):
        link, questions, fields, numbers = self.forms[pick % len(self.forms)]
        for _ in range(times):
            assert (self.web.post(link, fields).status_code == 302) == (questions == self.questions)
        if questions == self.questions:
            self.answers[link] = numbers
        else:
            self.forms[pick % len(self.forms)] = (
                link,
                self.questions,
                *self.filled_in(self.web.get(link), self.questions, pick),
            )

    @rule(pick=PICK)
    def preview(self, pick):
        entries = AuditEntry.objects.count()
        page = self.organiser.get("/admin/studies/cup/preview/judge/", follow=True)
        fields, _ = self.filled_in(page, self.questions, pick)
        assert soup(self.organiser.post(soup(page).select_one("#ballot")["action"], fields, follow=True)).select(
            "#receipt"
        )
        assert AuditEntry.objects.count() == entries

    @rule(pick=PICK)
    def start_and_answer_a_pilot(self, pick):
        assert bool(self.press("pilots/", {"judges": 3})) == bool(self.pilot)
        if not self.pilot:
            self.pilot = self.study.pilots.get(closed_at=None)
            link = f"/j/{self.pilot.participants.filter(role='judge').first().link_token}/"
            assert self.web.post(link, self.filled_in(self.web.get(link), self.questions, pick)[0]).status_code == 302

    @precondition(lambda self: self.pilot)
    @rule()
    def end_the_pilot(self):
        assert [bool(self.press(f"pilots/{self.pilot.pk}/end/")) for _ in "12"] == [False, True]
        self.pilot = None

    @rule(through_a_file=st.booleans())
    def copy(self, through_a_file):
        slug = f"copy-{next(self.serial)}"
        if through_a_file:
            design = self.organiser.get("/admin/studies/cup/design.toml").getvalue()
            self.organiser.post("/admin/designs/", {"file": SimpleUploadedFile("design.toml", design), "slug": slug})
        else:
            for _ in "12":
                self.organiser.post("/admin/studies/cup/copy/", {"name": "Copy", "slug": slug})
        self.organiser.cookies.pop("messages", None)
        copy = Study.objects.get(slug=slug)
        assert self.asked(slug) == [key for key, _ in self.questions]
        assert (Counter(copy.participants.values_list("role", flat=True)), copy.matches.count()) == (
            {"human": 3, "bot": 3},
            0,
        )

    @rule()
    def preregister(self):
        form = self.page("preregistration/").select_one("#content form")
        assert not (form and self.answers)
        if form:
            assert not self.press("preregistration/", {each["name"]: each["value"] for each in form.select("input")})
            self.registered = self.questions

    @invariant()
    def the_page_the_export_and_the_report_agree_with_the_model(self):
        assert self.asked("cup") == [key for key, _ in self.questions]
        given = Counter((key, value) for numbers in self.answers.values() for (key, _), value in numbers.items())
        assert Counter((row["measure"], int(row["value"])) for row in self.table("judgements.csv")) == given
        if given and self.reported != (given, self.registered):
            self.reported, report = (given, self.registered), self.report()
            assert {(row["measure"], row["scale_high"]) for row in report["scores"]} == {
                each for each in self.questions if each[1]
            }
            registration = report["about"]["study"].get("preregistration")
            assert (registration and not registration["changes"]) == (
                self.registered and self.registered == self.questions
            )


def test_a_study_asks_and_counts_the_right_questions_whatever_order_things_happen_in(db):
    run(DesignMachine, runs=3, steps=25)
