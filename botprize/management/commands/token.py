from typing import Any

from django.core.management.base import CommandParser

from botprize.base.repeated_options import StoreOnce
from botprize.evolution.domain import runs
from botprize.installation import database
from botprize.management.base import BotprizeCommand
from judging.domain import studies
from judging.domain.access import tokens
from judging.domain.actors import OPERATOR


class Command(BotprizeCommand):
    help = "Print a new API token that organises every study. It is shown this once."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name", help="a label, by which to find and revoke it in the admin")
        limit = parser.add_mutually_exclusive_group()
        limit.add_argument(
            "--study", action=StoreOnce, metavar="SLUG", help="limit it to what a game server needs of this study"
        )
        limit.add_argument(
            "--run", action=StoreOnce, metavar="SLUG", help="limit it to playing the matches of this run of evolution"
        )

    def handle(self, *args: Any, name: str, study: str | None, run: str | None, **options: Any) -> None:
        database.prepare()
        if run is not None:
            secret = runs.issue_token(runs.find_run(run), name, by=OPERATOR)
        else:
            secret = tokens.issue_token(name, study=studies.find_study(study) if study else None, by=OPERATOR)
        self.stdout.write(secret)
