"""No command, page or route keeps one of two values and drops the other in silence."""

import io
import re
from argparse import Action, ArgumentError, Namespace
from contextlib import redirect_stderr, suppress
from pathlib import Path
from unittest.mock import patch

import pytest
from django.core.management import CommandError, load_command_class

from botprize.base.errors import InputError
from botprize.management import commands
from botprize.management.read_options import reading_options
from tests import factories

COMMANDS = sorted(path.stem for path in Path(commands.__file__).parent.glob("[a-z]*.py"))


def parser_of(command):
    return load_command_class("botprize", command).create_parser("botprize", command)


def options_that_drop_a_repeat(create_parser):
    """Give each option that takes a value two of them, whatever its type."""
    # argparse does not list a parser's options, so they are noted as they are made.
    with patch.object(Action, "__init__", autospec=True, side_effect=Action.__init__) as made:
        parser = create_parser()
    assert made.called
    for action in (call.args[0] for call in made.call_args_list):
        if action.option_strings and action.nargs != 0:
            given = Namespace()
            action(parser, given, "first")
            with suppress(ArgumentError), redirect_stderr(io.StringIO()) as said:
                action(parser, given, "second")
                if "first" not in getattr(given, action.dest) and "first" not in said.getvalue():
                    yield action.option_strings


@pytest.mark.parametrize("command", COMMANDS)
def test_no_option_of_a_command_drops_a_repeat(command):
    assert list(options_that_drop_a_repeat(lambda: parser_of(command))) == []


def test_no_option_of_the_arena_drops_a_repeat():
    pytest.importorskip("vizdoom", reason='Install the extra "arena".')
    from botprize.arena import bot_loader, cli
    from botprize.arena.commands.options import pairs

    assert list(options_that_drop_a_repeat(cli.create_parser)) == []
    with pytest.raises(InputError, match="both “ice” and “mirror”"):
        pairs(["A=ice", "A=mirror"], "NAME=BOT")
    with pytest.raises(InputError, match="aim_noise two values"):
        bot_loader.read_bot_spec("ice,aim_noise=0.1,aim_noise=0.2")


def test_the_last_value_still_counts_with_a_warning_even_if_the_first_is_the_default(capsys):
    given = parser_of("analyse").parse_args(["f", "--scoring", "standard", "--scoring=botprize-2014"])
    assert given.scoring == "botprize-2014"
    assert "--scoring takes one value, but was given “standard” and “botprize-2014”" in capsys.readouterr().err


@pytest.mark.parametrize("command", [["import_judgements", "f"], ["plan"], ["token", "name"]])
def test_a_second_study_is_refused(command):
    with pytest.raises(CommandError, match="--study: takes one value"):
        parser_of(command[0]).parse_args([*command[1:], "--study", "a", "--study", "b"])


def test_the_same_value_may_be_repeated_and_a_parser_used_again(capsys):
    parser = parser_of("analyse")
    assert parser.parse_args(["f", "--margin", "0.9", "--margin", ".90"]).margin == 0.9
    assert parser.parse_args(["f", "--margin", "0.7"]).margin == 0.7
    assert capsys.readouterr().err == ""


def test_two_scales_for_the_ratings_are_refused():
    given = vars(parser_of("analyse").parse_args(["f", "--scale", "1-5", "--scale", "fun=1-7", "--scale", "0-10"]))
    with pytest.raises(InputError, match=re.escape('the scales "1-5", "0-10"')):
        reading_options(given)


@pytest.mark.parametrize(
    "query", ["margin=0.7&margin=0.9", "format=json&format=text", "pseudonyms=true&pseudonyms=false"]
)
def test_a_report_refuses_two_values_in_its_address(query, api, organiser):
    factories.empty_study()
    refused = api.get(f"/api/v1/studies/cup/report?{query}")
    assert refused.status_code == 400
    assert "takes one value" in refused.json()[query.partition("=")[0]][0]
    assert "takes one value" in organiser.get(f"/admin/studies/cup/report/?{query}", follow=True).text


def test_an_address_may_repeat_a_filter_or_a_value(api, organiser):
    study = factories.running_study()
    factories.open_round(study, 2)
    for number in (1, 2):
        factories.cast(factories.assignment_of(study, number=number), 1, 3)
    query = "round=1&round=2&format=json&format=json"
    for response in (
        api.get(f"/api/v1/studies/cup/report?{query}"),
        organiser.get(f"/admin/studies/cup/report/?{query}"),
    ):
        assert response.json()["about"]["options"]["rounds"] == ["1", "2"]
