"""The loop in each worker that hands due jobs to Celery. A lost message is simply sent again."""

import logging
import os
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from datetime import timedelta

from django.conf import settings
from django.db import DEFAULT_DB_ALIAS, Error, connection, connections
from django.db.models import Q, Sum
from django.utils import timezone
from redis import Redis

from preference.db.locks import writing
from preference.models import Job, Worker
from preference.runs import attempts, jobs

logger = logging.getLogger(__name__)

RESEND_AFTER = jobs.LEASE * 2 / 3
HEARTBEAT_SECONDS = 3


class Dispatcher(threading.Thread):
    def __init__(self, send: Callable[[int], object], slots: int) -> None:
        super().__init__(name=attempts.worker_name(), daemon=True)
        os.environ["KNOVARYN_WORKER"] = self.name
        self.send, self.slots = send, slots
        self.redis = settings.REDIS_URL and Redis.from_url(settings.REDIS_URL, socket_timeout=2)
        self.turn = threading.RLock()
        self.next_heartbeat = 0.0
        connection.close()

    def run(self) -> None:
        own = connections[DEFAULT_DB_ALIAS]
        own.inc_thread_sharing()

        def close_before_fork() -> None:
            # The pool forks to replace a dead process, and no database connection survives a fork.
            self.turn.acquire()
            own.close()

        os.register_at_fork(
            before=close_before_fork, after_in_parent=self.turn.release, after_in_child=self.turn.release
        )
        while True:
            try:
                with self.turn:
                    due = self._take_turn()
                for job_id in due:
                    self.send(job_id)
            except Exception as error:
                logger.warning("Can't hand out jobs, will try again: %s", error)
                own.close()
                time.sleep(2)
            else:
                time.sleep(0.03 if due else 0.1)

    def _take_turn(self) -> list[int]:
        now = timezone.now()
        if time.monotonic() > self.next_heartbeat:
            if self.redis:
                self.redis.ping()  # cut off from it, this worker is none, and commands must not wait for it
            with writing():
                Worker.objects.update_or_create(
                    name=self.name, defaults={"slots": self.slots, "seen_at": now}
                )
            self.next_heartbeat = time.monotonic() + HEARTBEAT_SECONDS
        waiting = Job.objects.for_workers()
        due = list(waiting.due().filter(sent_until__lte=now).values_list("pk", flat=True)[: self.slots])
        if not due:
            return []
        slots = Worker.objects.alive().aggregate(all=Sum("slots"))["all"] or self.slots
        under_way = waiting.open().filter(Q(sent_until__gt=now) | Q(state=Job.State.RUNNING, due_at__gt=now))
        # One spare message for each slot, so that no process waits for this loop.
        due = due[: max(0, 2 * slots + 1 - under_way.count())]
        if due:
            with writing():
                # Waiting for a row that a project's transaction holds could end in a deadlock.
                free = Job.objects.select_for_update(skip_locked=True).filter(pk__in=due, sent_until__lte=now)
                due = list(free.order_by("priority", "id").values_list("pk", flat=True))
                Job.objects.filter(pk__in=due).update(sent_until=now + RESEND_AFTER)
        return due

    def leave(self) -> None:
        """For the last moment of the process, with `turn` held."""
        with suppress(Error), writing():
            Worker.objects.filter(
                Q(name=self.name) | Q(seen_at__lt=timezone.now() - timedelta(days=1))
            ).delete()
            attempts.release(Job.objects.filter(worker=self.name))
