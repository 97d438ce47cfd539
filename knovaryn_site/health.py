"""The address that a load balancer or a container runtime asks."""

from django.db import DatabaseError
from django.http import HttpRequest, JsonResponse

from preference.models import Worker


def health(request: HttpRequest) -> JsonResponse:
    try:
        workers = Worker.objects.alive().count()
    except DatabaseError:
        return JsonResponse({"database": False, "workers": None}, status=503)
    return JsonResponse({"database": True, "workers": workers})
