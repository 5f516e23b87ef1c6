"""`botprize arena bots`: lists the built-in bots and their parameters."""

from argparse import ArgumentParser, Namespace

from botprize.arena.bot_loader import BUILT_IN, read_bot_spec
from botprize.arena.commands.output import say


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("bot", nargs="?", metavar="BOT", help="show this one's parameters")


def run(options: Namespace) -> None:
    """List the bots, or one bot's parameters."""
    if options.bot is None:
        for name in BUILT_IN:
            say(f"{name:15}{read_bot_spec(name).bot_class().__doc__}")
        return
    spec = read_bot_spec(options.bot)
    parameters = spec.bot_class().parameters()
    for name, parameter in parameters.items():
        value = spec.values.get(name, parameter.default)
        shown = str(bool(value)).lower() if parameter.is_switch else f"{value:g}"
        say(f"{name}={shown}\n    {parameter.meaning} ({parameter.allowed}).")
    if not parameters:
        say(f"{spec.name} has no parameters.")
