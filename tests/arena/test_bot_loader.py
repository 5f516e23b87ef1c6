import json

import pytest

from botprize.arena.bot_loader import BUILT_IN, read_bot_spec
from botprize.arena.bots.ice import Ice
from botprize.base.errors import InputError
from tests.arena.situations import body, foe, room, run
from tests.released import FORMAT_1

INDIVIDUAL = {
    "format": "botprize-individual",
    "version": 1,
    "bot": "mirror",
    "run": "a",
    "id": 3,
    "genes": {"scatter": 9},
}


def test_a_bot_is_a_name_a_class_or_a_file_with_any_parameters(tmp_path):
    (file := tmp_path / "best.json").write_text(json.dumps(INDIVIDUAL))
    assert read_bot_spec("ice-improved, items=false,aim_noise=0.1").values == {"items": False, "aim_noise": 0.1}
    assert read_bot_spec("botprize.arena.bots.ice:Ice,aim_noise=0").bot_class() is Ice
    assert read_bot_spec(f"{file},loyalty=1").values == {"scatter": 9, "loyalty": 1}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("icy", "Choose from ice,"),
        ("ice:aim_noise=1", "after commas"),
        ("ice,noise=1", "no parameter “noise”. It has bad_health"),
        ("ice,aim_noise=2", "from 0 to 1"),
        ("ice,aim_noise=nan", "from 0 to 1"),
        ("ice,aim_noise=true", "from 0 to 1"),
        ("ice-improved,items=3", "true or false"),
        ("ice,aim_noise", "name=number"),
        ("nowhere:Bot", "No module named"),
        ("json:JSONDecoder", "subclass"),
        ("missing.json", "Cannot read"),
    ],
)
def test_a_bad_bot_is_refused_with_the_fix(text, cause):
    with pytest.raises(InputError, match=cause):
        read_bot_spec(text)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"format": "other"}, "not an individual's file"),
        ({"version": 2}, "Upgrade"),
        ({"bot": "os:system"}, "the arena has only"),
        ({"genes": [1]}, "no `genes`"),
        ({"genes": {"scatter": "9"}}, "from 0 to 128"),
    ],
)
def test_a_bad_file_is_refused(tmp_path, change, cause):
    (file := tmp_path / "best.json").write_text(json.dumps(INDIVIDUAL | change))
    with pytest.raises(InputError, match=cause):
        read_bot_spec(str(file))


@pytest.mark.parametrize("name", BUILT_IN)
@pytest.mark.parametrize("bound", ["low", "high"])
def test_every_bot_plays_at_the_bounds_of_its_parameters(name, bound):
    kind = read_bot_spec(name).bot_class()
    bot = kind(room(), **{key: getattr(parameter, bound) for key, parameter in kind.parameters().items()})
    run(bot, body(), 10, foe(0), foe(200, 50, "Bo", firing=True), hurt=1)
    assert len(run(bot, body(), 10, start=11)) == 10


def test_the_evolved_nizor_has_its_own_value_for_every_gene_within_the_same_bounds():
    plain, evolved = (read_bot_spec(name).bot_class() for name in ("nizor", "nizor-evolved"))
    genes = {name: getattr(evolved(room()), name) for name in plain.parameters()}
    plain.check(genes)
    assert all(value != plain.parameters()[name].default for name, value in genes.items())


def test_an_individuals_file_of_the_first_format_still_plays():
    spec = read_bot_spec(str(FORMAT_1 / "individual.json"))
    assert (spec.bot_class().__name__, len(spec.values)) == ("Nizor", 26)
