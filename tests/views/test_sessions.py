"""A sign-in ends with its session, its user or its password."""

import pytest
from django.contrib.auth.models import User
from django.contrib.sessions.models import Session
from django.utils import timezone

ENDINGS = {
    "expired": lambda: Session.objects.update(expire_date=timezone.now()),
    "signed out": lambda: Session.objects.all().delete(),
    "deactivated": lambda: User.objects.update(is_active=False),
    "new password": lambda: User.objects.update(password="another"),
}


@pytest.mark.parametrize("ending", ENDINGS)
def test_the_next_request_goes_to_the_sign_in_page(db, client, ending):
    client.force_login(User.objects.create(username="ada"))
    assert client.get("/").status_code == 200
    ENDINGS[ending]()
    assert client.get("/").url == "/accounts/login/?next=/"


def test_a_session_key_that_the_visitor_made_up_is_not_taken_over(db, client):
    User.objects.create_user("ada", password="a long enough password")
    client.cookies["sessionid"] = "madeup" * 5
    client.post("/accounts/login/", {"username": "ada", "password": "a long enough password"})
    assert client.get("/").status_code == 200
    assert client.cookies["sessionid"].value != "madeup" * 5
