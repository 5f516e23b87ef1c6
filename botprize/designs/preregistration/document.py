"""Writes the pre-registration document, in Markdown, from the registered form of a design alone."""

from collections import Counter
from collections.abc import Iterator

from botprize import __version__
from botprize.designs.files.reading import applies
from botprize.designs.preregistration import fingerprint, planned_tests
from botprize.designs.preregistration.changes import shown
from botprize.designs.schema import CROWD, QUESTIONNAIRE, THINK_ALOUD, TOP, Values
from judging.measures import AnswerType
from judging.protocols import PROTOCOLS, Protocol
from judging.questions.specs import About, QuestionSpec
from recordings.models import Flag

_FLAGS = {
    Flag.RUSHED: "answers most clips in under {least_share}% of their length",
    Flag.UNWATCHED: "plays under {least_share}% of most clips",
    Flag.UNIFORM: "gives the same answer throughout {uniform_from} or more clips",
    Flag.ONE_SIDE: "picks the same side throughout {uniform_from} or more trials",
    Flag.INATTENTIVE: "fails more than {checks_allowed} of {checks} attention checks",
}


def write_document(name: str, form: Values, standing: str) -> str:
    """`standing` says when it was recorded, or that it is a draft."""
    protocol, top = PROTOCOLS[form["protocol"]], TOP.defaults() | form
    questions = [QuestionSpec(**row) for row in form["questions"]]
    sections = {
        "Design": _bullets(_design(top, protocol)),
        "Instructions": "\n".join(f"> {line}".rstrip() for line in top["instructions"].splitlines()),
        "Questions": _bullets([*map(_question, questions), *_questionnaire(form)]),
        "Planned size": _bullets(_size(top)),
        "Exclusions": _bullets(_exclusions(form, protocol)),
        "Tests": _bullets(planned_tests.sentences(top, questions)),
        "Settings": _bullets(_settings(form, protocol)),
        "What is hashed": "The hash is the SHA-256 of this line in UTF-8, without its line break. A setting that it "
        f"lacks has its default.\n\n    {fingerprint.canonical(form)}",
    }
    opening = (
        f"# Pre-registration: {name}\n\n{standing} It was written by botprize {__version__}.\n\n"
        f"The design's hash is `{fingerprint.hash_of(form)}`.\n"
    )
    return "\n".join([opening, *(f"## {title}\n\n{body}\n" for title, body in sections.items() if body)])


def _bullets(lines: Iterator[str] | list[str]) -> str:
    return "\n".join(f"- {line}" for line in lines)


def _design(top: Values, protocol: Protocol) -> Iterator[str]:
    yield f"Protocol: {protocol.name}, in which {protocol.summary}."
    bots = [bot["name"] + (f" (version {bot['version']})" if "version" in bot else "") for bot in top.get("bots", [])]
    yield f"Bots: {', '.join(bots) or 'none yet'}."
    yield f"Human players{' besides the judges' * protocol.judges_are_judged}: {top.get('humans', 0):,}."
    if top["contexts"]:
        yield f"Contexts: {', '.join(top['contexts'])}."
    if protocol.has_clips:
        kinds = Counter("practice" if "practice" in clip else "bot" in clip for clip in top.get("clips", []))
        yield f"Clips: {kinds[True]:,} of bots, {kinds[False]:,} of humans and {kinds['practice']:,} for practice."
    if "lineups" in top:
        lineups = (" with ".join(name or "a human" for name in lineup) for lineup in top["lineups"])
        yield f"Only these meet: {'; '.join(lineups)}."
    yield "Judges see each player only under an alias."
    if top["sealed"]:
        yield "Results show every player under a pseudonym until the study closes."


def _question(question: QuestionSpec) -> str:
    ends = f" ({question.low_label or '…'} to {question.high_label or '…'})" * bool(
        question.low_label or question.high_label
    )
    answers = {
        AnswerType.VOTE: "a vote of human or bot",
        AnswerType.OPTIONS: f"one of {' / '.join(question.options)}",
        AnswerType.TEXT: "free text",
        AnswerType.CHOICE: f"a pick of one player, {'with' if question.ties else 'without'} ties",
        AnswerType.RANKING: f"a ranking, {'with' if question.ties else 'without'} ties",
    }
    words = f" ({' / '.join(question.labels)})" if question.labels else ends
    facts = [
        answers.get(question.type, f"a {question.type} from {question.low} to {question.high}{words}"),
        "about each player" if question.about == About.PLAYER else "about the match or clip",
        "required" if question.required else "optional",
        "with “can't tell”" * question.cant_tell,
        f"an item of the score `{question.score}`" * bool(question.score),
        "reversed" * question.reversed,
        "measures humanness" * question.humanness,
    ]
    return (
        f"`{question.key}`, on the {question.ballot} ballot: “{question.text}” It is {'; '.join(filter(None, facts))}."
    )


def _questionnaire(form: Values) -> Iterator[str]:
    for row in (QUESTIONNAIRE.defaults() | row for row in form.get("questionnaire", [])):
        choices = f" ({' / '.join(row['choices'])})" * bool(row["choices"])
        yield f"Once, {row['when']} the study: “{row['text']}”{choices}"


def _size(top: Values) -> Iterator[str]:
    planned, quota = top["planned_judges"], top.get("crowd", {}).get("quota")
    if planned:
        yield f"Judges planned: {planned:,}."
    if quota:
        yield f"No further viewer is let in once this many have finished: {quota:,}."
    if not planned and not quota:
        yield "No number of judges is planned."


def _exclusions(form: Values, protocol: Protocol) -> Iterator[str]:
    for row in form.get("questionnaire", []):
        if "screen_out_below" in row:
            yield f"Anyone who answers below {row['screen_out_below']:g} to “{row['text']}” is screened out."
        if "screen_out" in row:
            yield f"Anyone who answers {' or '.join(row['screen_out'])} to “{row['text']}” is screened out."
    if protocol.has_clips:
        crowd = CROWD.defaults() | form.get("crowd", {})
        for flag in crowd["excluding"]:
            rule = _FLAGS.get(flag, f"is flagged for {Flag(flag).label.lower()}")
            yield f"A viewer is excluded who {rule.format_map(crowd)}."
        yield "No other flag excludes a viewer. The answers of one who does not finish count."
    yield (
        "Practice, void matches, ballots replaced by a correction and the answers of anyone who withdraws never count. "
        "A late ballot counts only if an organiser accepts it."
    )
    yield "An organiser can also exclude a judge or a ballot, with a logged reason. The report counts each exclusion."


def _settings(form: Values, protocol: Protocol) -> Iterator[str]:
    yield f"`language`: {form.get('language', TOP.defaults()['language'])}"
    for table in fingerprint.single_tables():
        values = table.defaults() | form.get(table.key, {})
        if applies(table, protocol) and (table is not THINK_ALOUD or table.key in form):
            pairs = [(each.key, values[each.key]) for each in table.settings if each.bears_on_results]
            said = "; ".join(f"{key} = {shown(value)}" for key, value in pairs if value is not None)
            yield f"`{table.heading}`: {said}"
    if "codebook" in form:
        yield f"Codebook: {', '.join(factor['name'] for factor in form['codebook']) or 'empty'}"
