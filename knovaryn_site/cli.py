"""The `knovaryn` command."""

import gc
import os
import signal
import sys
import threading
from difflib import get_close_matches
from importlib.metadata import version
from io import TextIOWrapper

from preference.core.errors import UserError

COMMANDS = {
    "serve": "start the web app and a worker",
    "add": "add documents, or new versions of them",
    "spans": "print a project's spans as JSON lines",
    "document": "list, withdraw or restore a project's documents",
    "policy": "show or change a project's policy",
    "generate": "make pairs from documents",
    "import": "check pairs that you already have",
    "correct": "turn your model's real answers into pairs",
    "answers": "print a project's real answers as JSON lines",
    "judge": "run another judge over a project's pairs",
    "resume": "go on with a project's stopped or paused runs",
    "pairs": "print a project's pairs as JSON lines",
    "audit": "report what a project teaches and how much of it is wrong",
    "export": "write the approved pairs for a trainer",
    "evaluate": "mark a model's answers to held-out questions",
    "evaluations": "list, show or compare a project's evaluations",
    "endpoint": "add, list, test or remove model endpoints",
    "user": "add a person, or set a password",
    "token": "make a token for the HTTP API",
    "worker": "start a worker alone",
    "web": "start the web app alone",
    "backup": "write all data to one file",
    "restore": "load a backup into an empty database",
}
_VOTING = "People vote in the browser: run `knovaryn serve`, and open the project's Review tab."
_DECIDING = "Leads decide in the browser: run `knovaryn serve`, and open the project's Overview."
# Steps that people look for among the commands.
ELSEWHERE = {
    **dict.fromkeys(("review", "vote", "annotate", "dispute"), _VOTING),
    **dict.fromkeys(("adjudicate", "approve", "reject"), _DECIDING),
    "withdraw": "Use `knovaryn document withdraw`.",
    "invite": "Use `knovaryn user add`, or make a link in the project's Team tab.",
    "train": "Use `knovaryn export`. The README.md that it writes shows how to train on it.",
}


def _check_command(name: str) -> None:
    """Django's own answer would suggest commands such as startproject."""
    import django
    from django.core.management import get_commands

    if name in COMMANDS or name in ("help", "version") or name.startswith("-"):
        return
    django.setup()
    if name not in get_commands():
        guesses = [f"Did you mean {near}?" for near in get_close_matches(name, COMMANDS, n=1)]
        advice = ELSEWHERE.get(name) or " ".join([*guesses, "`knovaryn --help` lists them."])
        raise UserError(f"There is no command {name!r}. {advice}")


def _keep_interrupts(lost: "sys.UnraisableHookArgs") -> None:
    """Python drops a Ctrl-C that lands in a finalizer."""
    if lost.exc_type is KeyboardInterrupt:
        threading.Timer(0.01, os.kill, [os.getpid(), signal.SIGINT]).start()
    else:
        sys.__unraisablehook__(lost)


def _speak_utf8() -> None:
    """JSON is UTF-8 under any locale. Under an ASCII one, so are arguments, file names and input."""
    if sys.getfilesystemencoding() == "ascii" and os.environ.get("PYTHONUTF8") != "1":
        os.execve(sys.executable, [sys.executable, *sys.orig_argv[1:]], os.environ | {"PYTHONUTF8": "1"})
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")


def main() -> None:
    _speak_utf8()
    arguments = sys.argv[1:]
    if arguments in ([], ["help"], ["-h"], ["--help"]):
        print("usage: knovaryn COMMAND [--help]\n")
        print("\n".join(f"  {name:<10}{summary}" for name, summary in COMMANDS.items()))
        return
    if arguments == ["--version"]:
        print(version("knovaryn-preference"))
        return

    # Pairs pass through by the thousand and hold no cycles, so frequent collections would find nothing.
    gc.set_threshold(50_000)
    # A thread that holds the database's lock waits this long for a busy one, after each statement.
    sys.setswitchinterval(0.0005)
    from django.core.management import execute_from_command_line

    os.environ["DJANGO_SETTINGS_MODULE"] = "knovaryn_site.settings"
    sys.unraisablehook = _keep_interrupts
    try:
        _check_command(arguments[0])
        execute_from_command_line(["knovaryn", *arguments])
    except UserError as error:
        from preference.core.display import printable

        sys.exit(f"Error: {printable(str(error))}")
    except KeyboardInterrupt:
        sys.exit(130)
    except BrokenPipeError:
        # The reader has all it wants, as with `knovaryn pairs docs | head`.
        os._exit(141)
