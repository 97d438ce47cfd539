import gc
import os

from django.core.wsgi import get_wsgi_application
from django.urls import reverse

from preference.runs import processes

processes.end_with_server()
os.environ.setdefault("DJANGO_SETTINGS_MODULE", "knovaryn_site.settings")
application = get_wsgi_application()
reverse("projects")  # imports the views now, not during somebody's first request
gc.freeze()  # or a full collection would go through all that they hold, while a vote waits
