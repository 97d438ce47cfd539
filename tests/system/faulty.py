"""`python faulty.py FAULT COMMAND...` is `knovaryn COMMAND...` with one function made to fail."""

import os
import re
import signal
import sys
from itertools import count
from pkgutil import resolve_name

import django

from knovaryn_site.cli import main

calls = count(1)


def die():
    os.kill(os.getpid(), signal.SIGKILL)


def has_first_pair(job):
    return 1 in job.step.pairs


def send_a_copy(*_):
    """Before the worker starts. Each delivery is noted in its log."""
    from celery import signals

    from knovaryn_site.celery import perform

    send = perform.delay
    perform.delay = lambda job: (send(job), send(job))
    signals.task_prerun.connect(lambda args, **_: os.write(2, b"delivered %d\n" % args[0]), weak=False)


# The function, and what happens before each call to it.
FAULTS = {
    "check_raises": ("preference.checking.checks:check_pairs", lambda job, *_: has_first_pair(job) and 1 / 0),
    "check_dies": ("preference.checking.checks:check_pairs", lambda job, *_: has_first_pair(job) and die()),
    "deletion_raises_thrice": (
        "preference.projects.deletion:delete_project",
        lambda job: next(calls) <= 3 and 1 / 0,
    ),
    "every_message_twice": ("preference.runs.processes:end_with_parent", send_a_copy),
    "upload_dies": ("preference.runs.lifecycle:received", lambda run: die()),
    "reading_results_dies": ("preference.endpoints.batch_results:_Reader.store_failures", lambda _: die()),
    "freezing_dies": ("preference.runs.files:append", lambda *_: die()),
    "delivery_dies": ("preference.runs.files:read", lambda file: die()),
}

# Not under the guard below: the web server's processes import this file anew.
os.environ["DJANGO_SETTINGS_MODULE"] = "knovaryn_site.settings"
django.setup()
target, fault = FAULTS[os.environ.setdefault("FAULT", sys.argv[1])]
owner, name = re.split(r"[:.](?=\w+$)", target)
sound = resolve_name(target)
setattr(resolve_name(owner), name, lambda *arguments: fault(*arguments) or sound(*arguments))

if __name__ == "__main__":
    del sys.argv[1]
    main()
