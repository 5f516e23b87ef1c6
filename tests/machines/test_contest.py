"""A contest's organiser, crew, judges, game server and analyst act in any order, twice, and from stale pages."""

import re
from collections import Counter, defaultdict
from itertools import count

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from hypothesis import strategies as st
from hypothesis.stateful import initialize, invariant, precondition, rule

from judging.domain.access import team, tokens
from judging.domain.actors import OPERATOR
from judging.models import Assignment
from tests.factories import scheduled_study
from tests.machines.contest_model import Contest, Sitting
from tests.machines.harness import StudyMachine, client_of, run
from tests.pages import soup

#: Picks one of whatever there is to choose from at that step.
PICK, TWICE = st.integers(0, 23), st.sampled_from([1, 1, 2])
REASON = {"reason": "A reason."}
BUTTONS = {"Start": "start", "Resume": "start", "Pause": "pause", "Add a": "extend"}


def one_of(things, pick):
    things = list(things)
    return things[pick % len(things)]


class ContestMachine(StudyMachine):
    protocol = "botprize-2008"

    def __init__(self):
        super().__init__()
        self.study, self.model, self.serial = scheduled_study(self.protocol), Contest(), count()
        self.crew, self.analyst = (
            client_of(team.invite(self.study, role, role, by=OPERATOR).user) for role in ("crew", "analyst")
        )
        self.game = Client(headers={"Authorization": f"Bearer {tokens.issue_token('game', by=OPERATOR)}"})
        #: All that was ever on a page, so that actions also come from pages that are out of date.
        self.links, self.assignments, self.numbers, self.requests, self.imports = {}, {}, set(), [], []
        self.checked_at = None
        self.read_schedule()

    def read_schedule(self):
        """The scheduler is tested elsewhere. The model takes its word, as long as no answered match changes."""
        model, before = self.model, self.model.schedule
        matches = self.study.matches.filter(round__isnull=False, assignments__isnull=False).order_by("pk")
        model.schedule = {
            match.key: Sitting(
                match.round.number,
                tuple(each.judge_id for each in match.assignments.all()),
                tuple(seat.player_id for seat in match.seats.all()),
            )
            for match in matches.select_related("round").prefetch_related("assignments", "seats")
        }
        assert all(model.schedule.get(key) == sitting for key, sitting in before.items() if model.has_answers(key))
        numbers = self.study.rounds.values_list("number", flat=True)
        model.rounds, model.void = {n: model.rounds.get(n, "waiting") for n in numbers}, model.void & {*model.schedule}
        self.numbers |= {*numbers}
        self.people = {person.pk: person for person in self.study.participants.filter(source=None)}
        self.links = {pk: person.link_token for pk, person in self.people.items()} | self.links
        rows = Assignment.objects.filter(match__round__study=self.study).order_by("pk")
        self.assignments |= {(match, judge): pk for pk, match, judge in rows.values_list("pk", "match__key", "judge")}
        return [key for key in model.schedule if key not in before]

    def expect(self, is_allowed, path, fields=None, client=None):
        refusal = self.press(path, fields, client)
        assert bool(refusal) != bool(is_allowed), (path, refusal or "It was not refused.")
        return not refusal

    def pair(self, pick, preferred=lambda match, judge: True):
        """A match and a judge: mostly one for which the action makes sense, and sometimes any."""
        likely = [pair for pair in self.assignments if self.is_assigned(*pair) and preferred(*pair)]
        return one_of(likely if likely and pick % 6 else self.assignments, pick // 2)

    def is_assigned(self, match, judge):
        return match in self.model.schedule and judge in self.model.schedule[match].judges

    def filled_in(self, match, judge, pick):
        """A ballot's fields, and the values by player that they stand for."""
        opponents = self.model.schedule[match].opponents(judge) if self.is_assigned(match, judge) else [None, None]
        fields = {"match": match, "nonce": str(next(self.serial))}
        if self.protocol == "botprize-2014":
            votes = [(pick >> place) & 1 for place in range(2)]
            return fields | {f"vote-{n}": ["bot", "human"][vote] for n, vote in enumerate(votes, 1)}, votes
        ratings = [(pick + place) % 5 for place in range(len(opponents))]
        return fields | {f"rating-{n}": rating for n, rating in enumerate(ratings, 1)}, ratings

    def by_player(self, match, judge, values):
        return dict(zip(self.model.schedule[match].opponents(judge), values, strict=False))

    def deliver(self, match, judge, fields, values):
        model = self.model
        is_taken = self.is_assigned(match, judge) and model.has_opened(match)
        is_taken = is_taken and judge not in model.withdrawn | model.replaced
        assert (Client().post(f"/j/{self.links[judge]}/", fields).status_code == 302) == is_taken
        if is_taken:
            model.send(match, judge, fields["nonce"], self.by_player(match, judge, values))

    @initialize(votes=st.integers(0, 3))
    def begin(self, votes):
        self.move_round(1, "start", self.crew)
        for pick in range(votes):
            self.vote(2 * pick + 1, pick, 1)

    def move_round(self, number, move, client):
        moves = self.model.round_actions(number)
        # One address both opens and reopens, and only the button that opens says which it means.
        after = moves.get(move) or (move == "reopen" and moves.get("open"))
        path = f"rounds/{number}/{'open' if move == 'reopen' else move}/"
        if self.expect(after, path, {"first": "yes"} if move == "open" else {}, client):
            self.model.rounds[number] = after

    @rule(pick=PICK, move=st.sampled_from(["open", "start", "pause", "extend", "close", "reopen"]), times=TWICE)
    def work_a_round(self, pick, move, times):
        for client in (self.organiser, self.crew)[:times]:
            self.move_round(one_of(sorted(self.numbers), pick), move, client)

    @rule()
    def play_on(self):
        rounds = self.model.rounds
        for number in [number for number in rounds if "close" in self.model.round_actions(number)]:
            self.move_round(number, "close", self.crew)
        if waiting := [number for number in rounds if rounds[number] == "waiting"]:
            self.move_round(min(waiting), "start", self.crew)

    @rule(pick=PICK, answers=PICK, times=TWICE)
    def vote(self, pick, answers, times):
        match, judge = self.pair(pick, lambda match, judge: self.model.has_opened(match))
        self.requests.append(request := (match, judge, *self.filled_in(match, judge, answers)))
        for _ in range(times):
            self.deliver(*request)

    @precondition(lambda self: self.requests)
    @rule(pick=PICK)
    def send_an_old_request_again(self, pick):
        self.deliver(*one_of(self.requests, pick))

    @precondition(lambda self: self.protocol == "botprize-2014")
    @rule(pick=PICK, target_pick=PICK, vote=st.integers(0, 1), times=TWICE)
    def fire_the_gun(self, pick, target_pick, vote, times):
        model, (match, judge) = self.model, self.pair(pick, lambda match, judge: self.model.has_opened(match))
        if not (self.is_assigned(match, judge) and model.has_opened(match)):
            return
        sitting, at = model.schedule[match], next(self.serial)
        player = one_of(sitting.opponents(judge), target_pick)
        shooter, target = (f"Player {sitting.players.index(person) + 1}" for person in (judge, player))
        hit = {"id": str(at), "judge": shooter, "target": target, "vote": ["bot", "human"][vote], "at": at}
        for _ in range(times):
            assert self.game.post(f"/api/v1/matches/{match}/votes/", [hit], "application/json").status_code == 200
        if judge not in model.withdrawn:
            model.hits.append(
                {"match": match, "judge": judge, "player": player, "vote": vote, "after_close": model.is_closed}
            )

    @rule(pick=PICK, answers=PICK, by_crew=st.booleans(), times=TWICE)
    def enter_from_paper(self, pick, answers, by_crew, times):
        model, (match, judge) = self.model, self.pair(pick, lambda match, judge: self.model.has_opened(match))
        fields, values = self.filled_in(match, judge, answers)
        is_taken = self.is_assigned(match, judge) and model.has_opened(match) and match not in model.void
        is_taken = is_taken and not (model.is_closed or judge in model.withdrawn)
        is_taken = is_taken and not (by_crew and model.current(match, judge))
        path = f"/admin/studies/cup/ballots/{self.assignments[match, judge]}/enter/"
        for _ in range(times):
            assert ((self.crew if by_crew else self.organiser).post(path, fields).status_code == 302) == is_taken
        if is_taken:
            model.send(match, judge, fields["nonce"], self.by_player(match, judge, values), on_paper=True)

    @rule(pick=PICK, times=TWICE)
    def accept_a_late_ballot(self, pick, times):
        model, (match, judge) = self.model, self.pair(pick, self.model.latest_is_late)
        for _ in range(times):
            is_allowed = model.latest_is_late(match, judge) and not model.is_closed and match not in model.void
            if self.expect(is_allowed, f"ballots/{self.assignments[match, judge]}/accept/", REASON):
                model.accept(match, judge)

    @rule(pick=PICK, excludes=st.booleans(), times=TWICE)
    def exclude_or_restore_a_ballot(self, pick, excludes, times):
        model, pair = self.model, self.pair(pick, self.model.current)
        for _ in range(times):
            is_allowed = model.current(*pair) and excludes != (pair in model.excluded_ballots)
            move = "exclude" if excludes else "restore"
            if self.expect(is_allowed, f"ballots/{self.assignments[pair]}/{move}/", REASON):
                model.excluded_ballots ^= {pair}

    @rule(pick=PICK, excludes=st.booleans(), times=TWICE)
    def exclude_or_restore_a_judge(self, pick, excludes, times):
        model, (_, judge) = self.model, self.pair(pick)
        for _ in range(times):
            is_allowed = judge not in model.withdrawn and excludes != (judge in model.excluded_judges)
            if self.expect(is_allowed, f"roster/{judge}/{'exclude' if excludes else 'restore'}/", REASON):
                model.excluded_judges ^= {judge}

    @rule(pick=PICK, replay=st.sampled_from(["later", "now", ""]), times=TWICE)
    def void_or_replay(self, pick, replay, times):
        model, (match, _) = self.model, self.pair(pick, self.model.has_answered)
        for _ in range(times):
            sitting = model.schedule.get(match)
            is_allowed = sitting and match not in model.void and not model.is_closed
            if is_allowed and replay:
                in_its_round = replay == "now" or sitting.round == 0 or self.protocol == "comparison"
                is_allowed = model.withdrawn.isdisjoint(sitting.judges + sitting.players)
                is_allowed = is_allowed and not (in_its_round and model.rounds[sitting.round] == "closed")
            if self.expect(is_allowed, f"matches/{match}/void/", REASON | {"replay": replay}):
                model.void.add(match)
                model.family |= dict.fromkeys(self.read_schedule(), model.family.get(match, match))

    @rule(pick=PICK, times=TWICE)
    def count_a_match_again(self, pick, times):
        model, (match, _) = self.model, self.pair(pick, lambda match, judge: match in self.model.void)
        for _ in range(times):
            refusal = self.press(f"matches/{match}/restore/")
            if match not in model.void or model.is_closed or model.is_made_up_for(match):
                assert refusal, "A match and its replay would both count."
            elif refusal:
                # A replan may also make up for a match against other opponents, or have taken its players.
                assert re.search("takes its place|is already in match", refusal), refusal
            else:
                model.void.remove(match)

    @precondition(lambda self: self.protocol != "comparison" and not self.model.is_closed)
    @rule(times=TWICE)
    def replan(self, times):
        model, page = self.model, self.organiser.get("/admin/studies/cup/changes/replan/")
        if page.status_code != 200:
            return
        fingerprint = {"fingerprint": soup(page).select_one("[name=fingerprint]")["value"]}
        self.expect(True, "changes/replan/", fingerprint)
        for _ in range(times - 1):
            self.press("changes/replan/", fingerprint)
        fresh = self.read_schedule()

        def meetings(match):
            sitting = model.schedule[match]
            bots = [player for player in sitting.players if self.people[player].role == "bot"]
            return {(judge, bot) for judge in sitting.judges for bot in bots}

        lost = [key for key in sorted(model.void) if model.schedule[key].round > 0 and not model.is_made_up_for(key)]
        for match in lost:
            same = [new for new in fresh if meetings(new) & meetings(match)]
            if len(same) == 1 and not any(meetings(same[0]) & meetings(other) for other in {*lost} - {match}):
                model.family[same[0]] = model.family.get(match, match)

    @rule(pick=PICK, absent=st.booleans(), times=TWICE)
    def mark_absent_or_back(self, pick, absent, times):
        model, person = self.model, one_of(self.people, pick)
        for _ in range(times):
            is_allowed = absent != (person in model.absent) and person not in model.withdrawn | model.replaced
            if self.expect(is_allowed and not model.is_closed, f"changes/{person}/absent/{'' if absent else '?undo'}"):
                model.absent ^= {person}

    @rule(pick=PICK, times=TWICE)
    def substitute(self, pick, times):
        leaver = self.people[one_of(self.people, pick)]
        fields = {"leaver": leaver.name, "name": f"Newcomer {next(self.serial)}", "round": ""}
        posts = [self.organiser.post("/admin/studies/cup/changes/substitute/", fields) for _ in range(times)]
        self.read_schedule()
        was_added = fields["name"] in [person.name for person in self.people.values()]
        assert [post.status_code == 302 for post in posts] == [was_added, False][:times]
        self.model.absent |= {leaver.pk} if was_added else set()

    @rule(role=st.sampled_from(["judge", "bot"]), takes_it_back=st.booleans())
    def add_a_latecomer(self, role, takes_it_back):
        if self.protocol == "comparison":
            return
        fields = {"name": f"Latecomer {next(self.serial)}", "role": role}
        if self.expect(not self.model.is_closed, "changes/latecomer/", fields):
            self.expect(False, "changes/latecomer/", fields)
            if takes_it_back:
                self.expect(True, f"roster/{self.study.participants.get(name=fields['name']).pk}/remove/")
        self.read_schedule()

    @precondition(lambda self: self.protocol == "comparison")
    @rule(pick=PICK, times=TWICE)
    def replace_a_judge(self, pick, times):
        model, (_, judge) = self.model, self.pair(pick)
        for _ in range(times):
            is_allowed = self.people[judge].slot and not model.is_closed
            if self.expect(is_allowed, f"roster/{judge}/replace/", {"name": f"Successor {next(self.serial)}"}):
                model.replaced.add(judge)
                model.absent.add(judge)
                self.read_schedule()

    @rule(adds=st.booleans(), times=TWICE)
    def add_or_remove_practice(self, adds, times):
        model = self.model
        for _ in range(times):
            is_used = any(model.has_answers(key) for key, sitting in model.schedule.items() if sitting.round == 0)
            is_allowed = 0 not in model.rounds and model.schedule.keys() - model.void if adds else 0 in model.rounds
            is_allowed = is_allowed and not model.is_closed and not is_used
            self.expect(is_allowed, "changes/practice/" if adds else "changes/practice/remove/")
            self.read_schedule()

    @rule(closes=st.sampled_from([True, False, False]), times=TWICE)
    def close_or_reopen_the_study(self, closes, times):
        model = self.model
        for _ in range(times):
            if self.expect(closes != model.is_closed, "close/" if closes else "reopen/"):
                model.is_closed = closes
                model.rounds = {n: "waiting" if state == "waiting" else "closed" for n, state in model.rounds.items()}
                model.hits = [hit | {"after_close": False} for hit in model.hits]

    @precondition(lambda self: not self.model.withdrawn)
    @rule(pick=PICK)
    def withdraw(self, pick):
        _, judge = self.pair(pick)
        assert [Client().post(f"/me/{self.links[judge]}/", {"erase": "on"}).status_code for _ in "12"] == [200, 404]
        self.model.withdraw(judge)
        self.read_schedule()

    @precondition(lambda self: not self.model.is_closed)
    @rule(file=st.integers(0, 1), ignores_match=st.booleans(), replaces=st.none() | PICK)
    def import_a_file(self, file, ignores_match, replaces):
        model, rows = self.model, [("Guest", "m", "Visitor", file), (f"Guest {file}", "m", "Visitor", 3)]
        content = "judge,match,player,value,kind\n" + "".join(f"{','.join(map(str, row))},bot\n" for row in rows)
        upload = {"file": SimpleUploadedFile(f"{file}.csv", content.encode())}
        preview = self.analyst.post("/admin/studies/cup/import/", upload).url
        old = one_of(self.imports, replaces) if self.imports and replaces is not None else None
        fields = {"replaces": old or ""} | ({"column-2": "ignore", "column-4": "value"} if ignores_match else {})
        button = soup(self.analyst.post(preview, fields)).select_one("[name=import]")
        kept = [read for pk, (read, _) in model.imported.items() if pk != old]
        assert bool(button) == (file not in kept and old in (None, *model.imported))
        if button:
            for _ in "12":
                self.analyst.post(preview, fields | {"import": button["value"]})
            self.imports.append(self.study.imports.last().pk)
            model.imported.pop(old, None)
            model.imported[self.imports[-1]] = file, [(j, "" if ignores_match else m, p, v) for j, m, p, v in rows]

    @precondition(lambda self: self.imports)
    @rule(pick=PICK, times=TWICE)
    def remove_an_import(self, pick, times):
        model, pk = self.model, one_of(self.imports, pick)
        for _ in range(times):
            if self.expect(pk in model.imported and not model.is_closed, f"imports/{pk}/remove/", client=self.analyst):
                del model.imported[pk]

    @invariant()
    def everything_shows_what_the_model_counts(self):
        # A step that was refused logs nothing. Had it changed anything, the next comparison would show that.
        if self.checked_at != (latest := self.study.log.first().pk):
            self.checked_at = latest
            self.check_the_report(self.check_the_export())
            self.check_the_pages()

    def check_the_export(self):
        name = {pk: person.name for pk, person in self.people.items()}
        rows = [(name[j], match, name[p], value) for (j, match, p), value in self.model.judgements().items()]
        rows += [row for _, imported in self.model.imported.values() for row in imported]
        exported = [
            (row["judge"], row["match"], row["player"], int(row["value"])) for row in self.table("judgements.csv")
        ]
        assert Counter(exported) == Counter(rows)
        return rows

    def check_the_report(self, rows):
        given, report = defaultdict(list), self.report()
        for _, _, player, value in rows:
            given[player].append(value)
        scores = {row["player"]: (row["n"], row["pooled_mean"]) for row in report["scores"]} if report else {}
        assert scores == {player: (len(own), pytest.approx(sum(own) / len(own))) for player, own in given.items()}
        if report:
            left_out = {reason: n for reason, n in report["about"]["left_out"].items() if not reason.startswith("hits")}
            assert left_out == self.model.left_out()

    def check_the_pages(self):
        model = self.model
        cells = [" ".join(row.select("td")[1].text.split()) for row in self.page("").select("#rounds tbody tr")]
        shown = [tuple(map(int, re.match(r"(\d+) of (\d+)(?:, (\d+) excluded)?", cell).groups(0))) for cell in cells]
        assert shown == [model.progress(number) for number in sorted(model.rounds)]

        counted = sum(bool(model.current(*pair)) and model.counts(*pair) for pair in list(model.ballots))
        badges = [badge.text for badge in self.page("ballots/").select("#ballots .badge")]
        assert badges.count("Counts") == counted + 2 * len(model.imported)

        number = one_of(sorted(model.rounds), self.checked_at)
        room = self.page(f"control/?round={number}")
        assert "{} of {} ballots".format(*model.progress(number)) in room.select_one(".next-step").text
        labels = [
            " ".join(button.text.split()[: 1 + button.text.startswith("Add")])
            for button in room.select(".next-step button")
        ]
        assert {BUTTONS.get(label, label.lower()) for label in labels} == {*model.round_actions(number)}
        for form in room.select("form[action$='/restore/']"):
            match = form["action"].split("/")[-3]
            assert match in model.void
            assert (model.is_made_up_for(match), model.is_closed) == (False, False)


class FreeForAllMachine(ContestMachine):
    protocol = "botprize-2014"


class ComparisonMachine(ContestMachine):
    protocol = "comparison"


class OneOpponentMachine(ContestMachine):
    protocol = "one-opponent"


def test_a_crash_a_replan_and_a_second_thought_leave_one_match_counted(db):
    machine = ContestMachine()
    steps = [
        lambda: machine.begin(votes=1),
        lambda: machine.void_or_replay(pick=1, replay="later", times=1),
        lambda: machine.replan(times=1),
        lambda: machine.count_a_match_again(pick=1, times=1),
    ]
    try:
        for step in steps:
            step()
            machine.everything_shows_what_the_model_counts()
        assert [machine.model.is_made_up_for(match) for match in machine.model.void] == [True]
    finally:
        machine.teardown()


@pytest.mark.parametrize(
    ("machine", "runs"), [(ContestMachine, 5), (FreeForAllMachine, 3), (ComparisonMachine, 2), (OneOpponentMachine, 2)]
)
def test_a_contest_counts_the_right_answers_whatever_order_things_happen_in(db, machine, runs):
    run(machine, runs=runs, steps=25)
