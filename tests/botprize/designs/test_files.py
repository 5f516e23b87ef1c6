import io
import re
import tomllib
import zipfile
from pathlib import Path
from random import Random

import pytest
import tomli_w
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command

from botprize.base.errors import InputError
from botprize.designs import schema
from botprize.designs.describing import describe
from botprize.designs.files import sources
from botprize.designs.files.reading import read_design
from botprize.installation import database
from judging.domain import links
from judging.domain.access import team
from judging.domain.actors import OPERATOR
from judging.domain.participants import roster
from judging.domain.schedule import practice, schedules
from judging.models import Study
from judging.protocols import PROTOCOLS
from judging.questions.presets import presets
from judging.scheduling.design import Options
from recordings import job_kinds
from recordings.clips.domain import crowds
from recordings.coding.domain.tagging_language import study_language
from recordings.models import Job, Recording
from recordings.think_aloud.domain.transcription import whisper_settings
from tests.botprize.designs.making import CLIPS, LIVE, PLAYERS, WATCHED, clip_files, clips_of, exported, imported
from tests.factories import assignment_of, cast, entries, running_study
from tests.pages import soup, text_of
from tests.recordings.crowds import add_ready_clips
from tests.recordings.factories import configure, run_jobs, signed_in

SETTINGS = [setting for table in (schema.TOP, *schema.TABLES) for setting in table.settings]
TEXTS = ["Plain", 'A "quote" and a \\ and """', "人間らしさ", "Zoë 'n' #1 = [x]", "true"]


@pytest.fixture
def commands(monkeypatch):
    """The commands, on the test's own database."""
    for name in "prepare", "open_existing":
        monkeypatch.setattr(database, name, lambda: None)
    return call_command


def zipped(files):
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()


def test_every_field_is_in_the_design_or_left_out_on_purpose():
    held = {(setting.field.model, setting.field.name) for setting in SETTINGS if setting.field}
    for model in {model for model, _ in held} | schema.LEFT_OUT.keys():
        fields = {field.name for field in model._meta.fields} - {"id", "study"}
        assert fields - {name for owner, name in held if owner is model} == schema.LEFT_OUT[model].keys(), model
    assert set(vars(Options(seed=1))) - schema.SCHEDULE.defaults().keys() == {"seed"}


def test_the_manual_lists_every_key_and_whether_it_is_hashed():
    manual = (Path(__file__).parents[3] / "docs/organiser/designs.md").read_text("utf-8")
    keys = manual.partition("### The keys")[2].partition("###")[0]
    ends = {True: r"(?!\\\*)", False: r"\\\*"}
    assert [each.key for each in SETTINGS if not re.search(f"`{each.key}`{ends[each.bears_on_results]}", keys)] == []


@pytest.mark.parametrize("protocol", PROTOCOLS)
def test_each_protocol_has_an_example_that_imports_and_can_be_scheduled(protocol):
    study = imported(sources.example_path(protocol).read_bytes())
    assert study.protocol == protocol
    if study.protocol_spec.has_live_matches:
        roster.add_participants(study, entries(3, 0, 0), by=OPERATOR)
        before = exported(study)
        schedules.make_schedule(study, Options(seed=1, **study.planned_options), by=OPERATOR)
        assert exported(study) == before


def random_design(rng):
    protocol = PROTOCOLS[rng.choice(sorted(PROTOCOLS))]
    prose = "\n\n".join(rng.sample(TEXTS, 2))
    optional = {
        "language": rng.choice(["ja", "es"]),
        "margin": rng.choice([1, 0.65]),
        "planned_judges": rng.randint(1, 99),
        "sealed": True,
        "time_zone": "Asia/Tokyo",
        "contexts": rng.sample(TEXTS, 2),
        **dict.fromkeys(["instructions", "consent", "debrief"], prose),
        "think_aloud": {"capture": "screen", "glossary": rng.sample(TEXTS, 2), "language": "de"},
        "players": [{"name": name, "role": rng.choice(["human", "bot"]), "notes": prose} for name in TEXTS],
        "questions": [
            *presets()[rng.choice(["seven-points", "slider", "impression"])].questions,
            {"key": "why", "type": "text", "text": rng.choice(TEXTS), "required": rng.random() < 0.5},
            {"key": "odd", "type": "slider", "text": "Odd?", "high": rng.choice([4, 100]), "about": "match"},
        ],
        "questionnaire": [
            {"text": "Age?", "screen_out_below": rng.choice([0, 18])},
            {"text": "Which?", "type": "choice", "choices": TEXTS, "screen_out": TEXTS[:1]},
        ],
        "codebook": [{"key": f"k{n}", "name": name} for n, name in enumerate(TEXTS[: rng.randint(0, 2)])],
    }
    if protocol.has_live_matches:
        optional["schedule"] = {"games": rng.randint(1, 9), "minutes": rng.choice([10, 15]), "practice": True}
    if protocol.has_clips:
        optional["crowd"] = {"height": 360, "quota": rng.randint(1, 9), "excluding": ["uniform", "rushed"]}
    if protocol.has_trials:
        optional["trials"] = {"trial_size": rng.randint(2, 6), "pairing": "against_humans", "playback": "in_turn"}
    chosen = {key: value for key, value in optional.items() if rng.random() < 0.7}
    if "consent" in chosen:
        chosen["also_recorded"] = rng.choice(["", "voice", "voice screen"])
    return {"name": rng.choice(TEXTS), "slug": "fun", "protocol": protocol.key} | chosen


@pytest.mark.parametrize("seed", range(12))
def test_a_design_comes_back_from_its_study_and_from_its_file(seed):
    text = tomli_w.dumps(random_design(Random(seed)))
    study = imported(text)
    written = read_design(text.encode(), "given").values
    assert describe(Study.objects.get(pk=study.pk)).design.values == written
    assert read_design(exported(study).encode(), "exported").values == written


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('name = "Fun"\nslug = "fun"', "“protocol” is missing"),
        (LIVE.replace("comparison", "duel"), "Choose from botprize-2008"),
        (LIVE.replace('"fun"', '"a b"'), "“slug” cannot be used"),
        (LIVE + "margn = 1", "Did you mean “margin”?"),
        (LIVE + "is_sealed = true", "Did you mean “sealed”?"),
        (LIVE + 'margin = "0.8"', "“margin” must be a number"),
        (LIVE + "margin = nan", "“margin” must be a number"),
        (LIVE + "margin = 80", "above 0 and at most 1"),
        (LIVE + "margin = 0,8", "line 4: .*decimal point"),
        (LIVE + 'also_recorded = "voice"', "Add a “consent” text"),
        (LIVE + "sealed = True", "small letters"),
        (LIVE + 'time_zone = "Tokyo"', "Asia/Tokyo"),
        (LIVE + "debrief = “Thanks”", "line 4: .*curly quotes"),
        (LIVE + f'debrief = "{"x" * 10_001}"', "limit of 10,000"),
        (LIVE + 'debrief = """Thanks', "before a quote"),
        (LIVE + 'debrief = "\\u0000"', "control character"),
        (LIVE + 'name = "Again"\n', "given twice"),
        (LIVE + PLAYERS + "margin = 1", r"\[\[players\]\] number 2: .*top of the file"),
        (LIVE + PLAYERS + PLAYERS, "listed twice"),
        (LIVE + PLAYERS.replace('"human"', '"judge"'), "number 1: “role” .* Choose from human, bot"),
        (LIVE + '[players]\nname = "A"', r"Write \[\[players\]\]"),
        (LIVE + "[crowd]\nquota = 1", "has no crowd"),
        (LIVE + "[schedule]\nbots_per_match = 1", "has no “bots_per_match”"),
        (LIVE + "[schedule]\nseed = 1", "who sits where"),
        (LIVE + '[[questions]]\nkey = "fun"\ntype = "scale"\ntext = "Fun?"\nhihg = 3', "Did you mean “high”?"),
        (LIVE + '[[questions]]\nkey = "rating"\nballot = "imported"', "no imported files"),
        (LIVE + '[[questionnaire]]\ntext = "Which?"\ntype = "choice"', "number 1: Give two or more choices"),
        (LIVE + '[[codebook]]\nkey = "a"\nname = "A"\n[[codebook]]\nkey = "a"\nname = "B"', "number 2: .*key “a”"),
        (WATCHED + '[crowd]\ncompletion_code = "X"', "Viewers page"),
        (WATCHED + "[crowd]\nchecks = 5\nclips_each = 2", r"\[crowd\]: Give at most 2"),
        (CLIPS.replace('player = "Hazelwood"', 'player = "Hazel"'), "number 1: “player” is"),
        (CLIPS.replace("0.25", "2"), "number 2: The mask"),
        (CLIPS.replace("end = 1", "end = 0.2"), "number 3: “end” must come after"),
        (CLIPS.replace("clips/two", "clips\\two"), "backslash"),
        (CLIPS.replace("clips/one.mp4", "../one.mp4"), "outside the design's folder"),
        (CLIPS.replace("clips/one.csv", "/one.csv"), "“log” .*outside the design's folder"),
        (CLIPS, 'number 1: "one.mp4" was not sent'),
        ((LIVE + 'debrief = "ありがとう"').encode("cp932"), "line 4: the text is not in UTF-8"),
        (b" " * 2_000_001, "limit of 2 MB"),
    ],
    ids=lambda value: value[-30:] if isinstance(value, str) else "bytes",
)
def test_a_mistake_is_refused_with_its_place_and_its_fix(text, words):
    with pytest.raises(InputError, match=f"^fun.toml.*{words}"):
        imported(text)
    assert not Study.with_arriving.exists()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_from_windows_reads_the_same(encoding):
    text = f'{LIVE}instructions = """\nZoë\n\n“plays”\n"""\n'
    assert imported(text.replace("\n", "\r\n").encode(encoding)).instructions == "Zoë\n\n“plays”"


def test_an_export_holds_no_judges_answers_links_or_secrets():
    study = running_study("botprize-2014")
    cast(assignment_of(study), 1, reason="Planted reason")
    crowds.change_crowd(study, {"completion_code": "PAYME", "screen_out_url": "https://a.example/OUT"}, by=OPERATOR)
    add_ready_clips(study, 1)
    text = exported(study)
    assert not re.search(f"Juniper|Planted|PAYME|OUT|seed|{links.crowd_token(study)}", text)
    assert "the clips that show one (3) are left out" in text
    assert [clip["player"] for clip in tomllib.loads(text)["clips"]] == ["Bolthead0", "Bolthead1"]


def test_the_schedule_follows_the_design_until_the_organiser_chooses_otherwise(api):
    study = imported(f"{LIVE}[schedule]\ngames = 3\nslots = 2\nminutes = 7\npractice = true\n{PLAYERS}")
    roster.add_participants(study, entries(1, 0, 0), by=OPERATOR)
    api.post("/api/v1/studies/fun/schedule/", {"seed": 1}, format="json")
    assert list(study.rounds.values_list("number", "minutes")) == [(0, 7), (1, 7), (2, 7), (3, 7)]
    practice.remove_practice_round(study, by=OPERATOR)
    api.post("/api/v1/studies/fun/schedule/", {"seed": 1, "games": 1}, format="json")
    assert tomllib.loads(exported(study))["schedule"] == {"games": 1, "slots": 2, "minutes": 7, "practice": False}


def test_the_language_is_the_default_for_tagging(api):
    sent = {"slug": "cup", "name": "Cup", "protocol": "comparison", "language": "ja"}
    assert api.post("/api/v1/studies/", sent, format="json").data["language"] == "ja"
    study = Study.objects.get()
    assert study_language(study.pk) == "ja"
    configure(study, language="es")
    assert study_language(study.pk) == "es"


@pytest.mark.parametrize(("language", "chosen", "heard"), [("en", "", ""), ("ja", "", "ja"), ("ja", "de", "de")])
def test_a_language_other_than_english_is_the_default_for_transcription(language, chosen, heard):
    study = imported(f'{LIVE}language = "{language}"\n[think_aloud]\nlanguage = "{chosen}"')
    assert whisper_settings(Recording(study=study)).language == heard


@pytest.mark.parametrize("name", ["fun.toml", "fun.zip"])
def test_clips_go_out_beside_the_design_and_come_back(commands, tmp_path, name):
    study = imported(CLIPS, clip_files())
    commands("export_design", "fun", "-o", tmp_path / name)
    commands("import_design", tmp_path / name, "--slug", "again")
    again = Study.objects.get(slug="again")
    assert exported(again) == exported(study).replace('"fun"', '"again"')
    assert describe(again).design.values["clips"] == read_design(CLIPS.encode(), "").values["clips"]
    whole, cut, other_cut = clips_of(again)
    assert (whole.footage.file.read(), cut.footage) == (clip_files()["one.mp4"], other_cut.footage)
    assert Job.objects.filter(kind=job_kinds.ENCODE_CLIP, study=again).count() == 3


def test_an_export_overwrites_no_other_video(commands, tmp_path):
    imported(CLIPS, clip_files())
    (tmp_path / "clips").mkdir()
    (tmp_path / "clips/two.mp4").write_bytes(b"mine")
    with pytest.raises(InputError, match="exists and is another file"):
        commands("export_design", "fun", "-o", tmp_path / "fun.toml")
    assert [path.read_bytes() for path in (tmp_path / "clips").iterdir()] == [b"mine"]


def test_a_bad_last_clip_leaves_no_study_and_no_file(stored_files):
    with pytest.raises(InputError, match=r"number 2: .*two\.mp4"):
        imported(CLIPS, clip_files() | {"two.mp4": b"not a video"})
    assert (Study.with_arriving.count(), stored_files()) == (0, [])


def test_an_uploaded_design_reads_no_file_of_the_server(api, tmp_path, monkeypatch):
    (tmp_path / "clips").mkdir()
    for name, content in clip_files().items():
        (tmp_path / "clips" / name).write_bytes(content)
    monkeypatch.chdir(tmp_path)
    answers = [
        api.post("/api/v1/designs/", CLIPS, content_type="application/toml"),
        api.post("/api/v1/designs/", {"file": SimpleUploadedFile("a.zip", zipped({"fun.toml": CLIPS}))}),
    ]
    assert [answer.status_code for answer in answers] == [400, 400]
    assert "was not sent" in answers[0].data["detail"]
    assert "is not beside the design" in answers[1].data["detail"]


def test_the_api_takes_a_design_and_gives_it_back(api):
    assert api.post("/api/v1/designs/?slug=own", LIVE, content_type="application/toml").data["slug"] == "own"
    assert api.get("/api/v1/studies/own/design.toml").content.decode() == exported(Study.objects.get())
    folder = {f"Füße/clips/{name}": content for name, content in clip_files().items()}
    as_a_mac_zips_it = zipped(folder | {"Füße/fun.toml": CLIPS, "__MACOSX/Füße/._fun.toml": "x"})
    assert api.post("/api/v1/designs/", {"file": SimpleUploadedFile("a.zip", as_a_mac_zips_it)}).status_code == 201
    archive = api.get("/api/v1/studies/fun/design.zip").getvalue()
    assert len(clips_of(imported(archive, slug="again"))) == 3
    with pytest.raises(InputError, match="is damaged"):
        imported(archive[:-40], slug="damaged")


def test_an_organiser_uploads_a_design_with_its_clips_and_downloads_it(organiser):
    def send():
        files = [SimpleUploadedFile(name, content) for name, content in clip_files().items()]
        return organiser.post("/admin/designs/", {"file": SimpleUploadedFile("a.toml", CLIPS.encode()), "clips": files})

    assert send().url == "/admin/studies/fun/"
    refused = send()
    assert "already a study with the slug “fun”" in text_of(refused)
    example = soup(refused).find("a", string="Comparison")["href"]
    assert organiser.get(example).content == sources.example_path("comparison").read_bytes()
    waiting = organiser.post("/admin/studies/fun/design/zip/").url
    run_jobs("export-design")
    assert len(zipfile.ZipFile(io.BytesIO(organiser.get(f"{waiting}file/").getvalue())).namelist()) == 4


def test_only_someone_who_may_add_studies_imports_a_design(client):
    member = signed_in(client, team.invite(imported(LIVE), "kestrel", "organiser", by=OPERATOR).user)
    sent = {"file": SimpleUploadedFile("a.toml", LIVE.encode()), "slug": "mine"}
    assert (member.post("/admin/designs/", sent).status_code, Study.objects.count()) == (403, 1)
