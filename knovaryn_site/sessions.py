"""Django's sessions and users, read by plain SQL, because every request begins with both."""

from typing import Any

from django.contrib.auth.backends import ModelBackend
from django.contrib.auth.models import User
from django.contrib.sessions.backends import db
from django.utils import timezone

from preference.db import sql

DATA = "SELECT session_data FROM django_session WHERE session_key = %s AND expire_date > %s"


class SessionStore(db.SessionStore):
    def load(self) -> dict[str, Any]:
        for (data,) in sql.select(DATA, self.session_key, sql.time_value(timezone.now())):
            return self.decode(data)
        self._session_key = None  # so that a key which the visitor made up is never stored
        return {}


class PasswordBackend(ModelBackend):
    def get_user(self, user_id: int) -> User | None:
        return next(filter(self.user_can_authenticate, sql.instances(User, "id = %s", user_id)), None)
