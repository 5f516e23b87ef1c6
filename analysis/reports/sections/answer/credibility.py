"""Whether the study can be believed: could its judges tell, who took part, what was left out, and its weak points."""

from collections.abc import Iterator
from itertools import islice

from analysis.reports import study_words, wording
from analysis.reports.document import Fact, Facts
from analysis.reports.result_warnings import PILOT
from analysis.reports.results import Results
from analysis.reports.sections import ranked_rows
from analysis.reports.sections.answer import lead
from analysis.reports.sections.choices import phrases
from analysis.reports.sections.publication import methods
from analysis.reports.wording import Record, counted, counted_phrase, listed, number, records
from analysis.stats.constants import SIGNIFICANCE, Status, Verdict
from judging.formats.choices.pair_table import NO_JUDGES
from judging.formats.judgements.contest_2014 import CROWD_CAVEAT
from judging.formats.judgements.respondents import ONE_JUDGE, UNNAMED_JUDGES
from judging.measures import Measure

MAX_WEAKNESSES, MAX_REASONS = 3, 4
#: With fewer judges than this, a study has less than 80% power even for a gap of one standard deviation.
FEW_JUDGES = 10
#: How those warnings open that cast doubt on every interval.
DOUBTS = (PILOT, CROWD_CAVEAT, NO_JUDGES, UNNAMED_JUDGES, ONE_JUDGE)


def facts(results: Results) -> Facts:
    texts = {
        "Humans told from bots": _telling(results),
        "Who took part": _sizes(results),
        "What was left out": [_left_out(results)],
        "Main weaknesses": islice(_weaknesses(results), MAX_WEAKNESSES),
    }
    found = [Fact(label, text) for label, sentences in texts.items() if (text := " ".join(sentences))]
    return Facts("Can it be believed?", found)


def who_could_not_tell(results: Results) -> list[str]:
    """The judges, the viewers or both, if they saw humans and bots and were not shown to tell them apart."""
    groups = ((measure, _groups(results, measure)) for measure in lead.measures(results) if measure.has_verdict)
    failed = [measure for measure, row in groups if row and not _told_apart(results, row, measure)]
    who = [study_words.of_measure(results.about, measure).judge for measure in failed]
    if (choices := results.about.choices) and ranked_rows.ranked_wins(results) and not _found_out(results):
        who.append(phrases.judge(choices))
    return [f"the {judge}s" for judge in dict.fromkeys(who)]


def _groups(results: Results, measure: Measure) -> Record | None:
    return next(iter(ranked_rows.of_measure(results.groups, measure)), None) if results.sample else None


def _told_apart(results: Results, row: Record, measure: Measure) -> bool:
    p = row["p"]
    if row["status"] == Status.ZERO_VARIANCE:
        # Judges who all gave the same gap leave no t-test, so this is the chance that all would take the same side.
        p = 2 * 0.5 ** min(each["judges"] for each in ranked_rows.of_measure(results.scores, measure))
    return p is not None and p < SIGNIFICANCE and round(measure.direction * row["difference"], 9) > 0


def _found_out(results: Results) -> list[str]:
    """The bots that were chosen less often than the humans, with their whole interval below one half."""
    bots = ranked_rows.ranked_wins(results)
    return [row["player"] for row in bots if row["ci_high"] is not None and row["ci_high"] < 0.5]


def _telling(results: Results) -> Iterator[str]:
    yield from _telling_in_choices(results)
    measures = [measure for measure in lead.measures(results) if measure.has_verdict]
    for measure in measures:
        if row := _groups(results, measure):
            named = len(measures) > 1 or results.about.choices
            yield _telling_on(results, measure, row, f" in the {wording.noun(measure)}s" if named else "")
    if not _kinds(results) >= {"human", "bot"}:
        yield f"Unknown: no {'bot' if 'human' in _kinds(results) else 'human'} was judged."


def _telling_on(results: Results, measure: Measure, row: Record, where: str) -> str:
    words = study_words.of_measure(results.about, measure)
    answer = "Yes" if _told_apart(results, row, measure) else "Not shown"
    if row["p"] is not None and row["p"] < SIGNIFICANCE and answer != "Yes":
        answer = "No, the bots seemed the more human"
    test = phrases.stated_p(row["p"]) if row["p"] is not None else f"no test: {words.say(wording.status(row))}"
    if row["status"] == Status.ONE_MATCH:
        test += words.say(", for these matches alone")
    text = f"{answer}{where}: humans scored {number(row['human_mean'])} and bots {number(row['bot_mean'])} ({test})"
    if len(accuracy := results.judges.loc[results.judges["measure"] == measure.key, "accuracy"]):
        text += f", and the {words.judge}s' accuracy was {number(accuracy.mean())}"
    return f"{text}."


def _telling_in_choices(results: Results) -> Iterator[str]:
    if not (bots := ranked_rows.ranked_wins(results)):
        return
    total, found = sum(row["n"] for row in bots), _found_out(results)
    share = phrases.share(1 - sum(row["share"] * row["n"] for row in bots) / total)
    won = f"Humans won {share} of their {counted(total, 'comparison')} with a bot."
    if not found:
        yield f"Not shown: no bot's whole interval lies below 50%. {won}"
    else:
        which = "Yes: each bot's" if len(found) == len(bots) else f"For {len(found)} of the {len(bots)} bots, whose"
        yield f"{which} whole interval lies below 50%. {won}"
    if preferred := [row["player"] for row in bots if row["ci_low"] is not None and row["ci_low"] > 0.5]:
        yield f"{listed(preferred)} {'were' if len(preferred) > 1 else 'was'} chosen more often than the humans."


def _kinds(results: Results) -> set[str]:
    return {*results.scores["kind"], *results.strengths["kind"]}


def _sizes(results: Results) -> Iterator[str]:
    if choices := results.about.choices:
        design = phrases.design(results, choices)
        yield f"{design[0].upper()}{design[1:]}."
    if results.sample:
        yield from (f"{methods.design(results, results.sample, measure)}." for measure in lead.measures(results))


def _left_out(results: Results) -> str:
    counts = sorted(results.about.left_out.items(), key=lambda item: -item[1])
    shown = "; ".join(counted_phrase(count, reason) for reason, count in counts[:MAX_REASONS])
    return f"{shown}{'; and more, which the warnings list' * (len(counts) > MAX_REASONS)}." if counts else "Nothing."


def _weaknesses(results: Results) -> Iterator[str]:
    """The gravest come first."""
    kinds = _kinds(results)
    verdicts = ranked_rows.ranked_wins(results) + [
        row for measure in lead.measures(results) for row in ranked_rows.overall_ratios(results, measure).values()
    ]
    if who := who_could_not_tell(results):
        yield f"A bot's good score may mean only that {listed(who)} were guessing."
    if "human" not in kinds:
        yield "With no human to set them against, the results cannot say whether any bot passes for one."
    yield from (message for message in results.warnings["message"] if message.startswith(DOUBTS))
    yield from _few_judges(results)
    if (choices := results.about.choices) and choices.ties:
        yield f"Ties ({choices.ties:,} of {choices.comparisons:,}) count as half a win, which helps a weak bot."
    if withheld := sum(map(wording.is_withheld, verdicts)):
        yield f"{_some_verdicts(withheld, len(verdicts))} withheld."
    if unsure := sum(row["verdict"] == Verdict.INCONCLUSIVE for row in verdicts) - withheld:
        yield f"{_some_verdicts(unsure, len(verdicts))} inconclusive, with an interval too wide to decide."
    yield from _on_the_humans(results)


def _some_verdicts(count: int, total: int) -> str:
    if count == total:
        return "The verdict is" if total == 1 else "Every verdict is"
    return f"Of the {total:,} verdicts, {count:,} {'is' if count == 1 else 'are'}"


def _few_judges(results: Results) -> Iterator[str]:
    most = {
        study_words.of_measure(results.about, measure).judge: max(row["judges"] for row in rows)
        for measure in lead.measures(results)
        if (rows := ranked_rows.of_measure(results.scores, measure))
    }
    if choices := results.about.choices:
        most[phrases.judge(choices)] = choices.judges
    for judge, count in most.items():
        if count < FEW_JUDGES:
            yield f"No player had more than {counted(count, judge)}, so only a large gap can show."


def _on_the_humans(results: Results) -> Iterator[str]:
    rows = records(results.strengths if results.about.choices else results.scores)
    humans = sorted({row["player"] for row in ranked_rows.of_kind(rows, "human")})
    if len(humans) == 1:
        yield f"The bots are measured against one entry, “{humans[0]}”, and other humans may score otherwise."
    elif humans:
        yield f"The results speak of these {len(humans):,} humans, not of all humans."
