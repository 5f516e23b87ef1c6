"""The `botprize` command, which is Django's own with this project's settings."""

import gc
import os
import sys

import django
from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line, load_command_class

from botprize import __version__
from botprize.base.errors import BotprizeError
from botprize.installation import data_folder

USAGE = """\
usage: botprize COMMAND [options]

  serve              Set up and run the server; add --demo for simulated studies
  analyse            Report on files of judgements, or on a study
  plan               Work out the judges and clips that a study needs
  import_judgements  Load files of judgements into a study
  transcribe         Turn the speech in an audio or video file into text
  tag                Suggest tags for a table of remarks
  fetch_models       Download the speech and tagging models ahead of time
  arena              Play the papers' bots, or yours, in a practice deathmatch
  worker             Run a further worker for transcription
  import_design      Make a study from a design in TOML; export_design prints one
  export_study       Write one study as an archive; import_study loads it
  backup             Copy the whole installation into one file; restore puts it back
  doctor             Check the installation
  token              Print a new API token
  changepassword     Set a new password for an account

`botprize COMMAND --help` explains one command. `botprize help` lists Django's too.
"""
#: These commands create the data folder. To the others, a missing folder most likely means a mistyped BOTPRIZE_HOME.
CREATING_THE_DATA_FOLDER = {"serve", "token", "worker"}
#: These create it too, but only once they have found the files that they are to load.
LOADING_FILES = {"import_design", "import_judgements", "import_study", "restore"}
#: Django's own commands do not check the data folder, so that is done here before they run.
DJANGO_SETTING_UP = {"collectstatic", "createsuperuser", "loaddata", "migrate", "runserver", "shell"}
DJANGO_ON_AN_INSTALLATION = {"changepassword", "clearsessions", "dbshell", "dumpdata", "inspectdb", "showmigrations"}


def main() -> None:
    arguments = sys.argv[1:]
    if arguments in ([], ["-h"], ["--help"]):
        sys.stdout.write(USAGE)
    elif arguments in (["--version"], ["version"]):
        sys.stdout.write(f"botprize {__version__}\n")
    else:
        _run(arguments)


def _run(arguments: list[str]) -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "botprize.settings"
    try:
        if arguments[0] == "analyse":
            _analyse(arguments)
            return
        if arguments[0] == "arena":
            from botprize.arena import cli

            cli.main(arguments[1:])
            return
        if not {"-h", "--help"} & set(arguments):
            _prepare_data_folder(arguments[0])
        execute_from_command_line(["botprize", *arguments])
    except (BotprizeError, ImproperlyConfigured) as error:
        sys.exit(f"Error: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
    except BrokenPipeError:
        # The reader, such as `head`, has seen enough. Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(141)


def _analyse(arguments: list[str]) -> None:
    """Run the command without Django's settings and apps, since start-up is much of its time."""
    del os.environ["DJANGO_SETTINGS_MODULE"]
    # The matrices are too small to gain from threads, which would spin while they wait.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Imports make many objects and no garbage. Once frozen, those are not searched for any, even at exit.
    gc.disable()
    command = load_command_class("botprize", "analyse")
    gc.freeze()
    gc.enable()
    command.run_from_argv(["botprize", *arguments])


def _prepare_data_folder(command: str) -> None:
    # The secret has to exist before the settings are read.
    if command in CREATING_THE_DATA_FOLDER | DJANGO_SETTING_UP:
        data_folder.create()
    elif command in LOADING_FILES:
        data_folder.reserve_secret()
    needs_installation = command in DJANGO_ON_AN_INSTALLATION or command.startswith("axes_")
    if needs_installation or command in DJANGO_SETTING_UP:
        django.setup()
        from botprize.installation import database

        (database.require_installation if needs_installation else database.refuse_lost)()
