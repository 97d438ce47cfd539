"""Settings come from the environment; docs/deployment.md lists the variables."""

from datetime import timedelta
from pathlib import Path
from urllib.parse import urlsplit

from django.utils.functional import lazy

from knovaryn_site import environment

KNOVARYN_HOME = environment.home()
KNOVARYN_URL = environment.site_url()
KNOVARYN_PROXIES = environment.number("KNOVARYN_PROXIES", 0)
KNOVARYN_LEASE_SECONDS = environment.number("KNOVARYN_LEASE_SECONDS", 15, least=2)
KNOVARYN_NLI_MODEL = environment.text("KNOVARYN_NLI_MODEL")
REDIS_URL = environment.redis_url()
DATABASES = {"default": environment.database(KNOVARYN_HOME)}
SECRET_KEY = environment.text("KNOVARYN_SECRET_KEY") or lazy(environment.stored_secret_key, str)()
DEBUG = False

# A wheel carries templates/ and static/ inside this package; a checkout has them beside it.
PACKAGE = Path(__file__).parent
ASSETS = PACKAGE if (PACKAGE / "templates").exists() else PACKAGE.parent

INSTALLED_APPS = [
    "knovaryn_site",
    "review",
    "preference",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "django_htmx",
    "axes",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "knovaryn_site.middleware.private_pages",
    "preference.api.errors.coded_errors",
    "knovaryn_site.repeats.done_once",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "axes.middleware.AxesMiddleware",
]
ROOT_URLCONF = "knovaryn_site.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
            "builtins": ["django.templatetags.static", "preference.templatetags.display"],
        },
    }
]
STATIC_URL = "/static/"
STATICFILES_DIRS = [ASSETS / "static"]
WHITENOISE_USE_FINDERS = True
USE_I18N = False
TIME_ZONE = "UTC"
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

LOGIN_REDIRECT_URL = "projects"
LOGOUT_REDIRECT_URL = LOGIN_URL = "login"
SESSION_ENGINE = "knovaryn_site.sessions"
AUTHENTICATION_BACKENDS = ["axes.backends.AxesStandaloneBackend", "knovaryn_site.sessions.PasswordBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
# By name and address: colleagues share an address, and by name alone anyone could lock anyone out.
AXES_CLIENT_IP_CALLABLE = "knovaryn_site.clients.address"
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_FAILURE_LIMIT = 5
AXES_COOLOFF_TIME = timedelta(minutes=5)
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_RESET_ON_SUCCESS = True
AXES_DISABLE_ACCESS_LOG = True
AXES_LOCKOUT_TEMPLATE = "accounts/locked.html"
MESSAGE_STORAGE = "django.contrib.messages.storage.session.SessionStorage"
DATA_UPLOAD_MAX_NUMBER_FILES = 5000
DATA_UPLOAD_MAX_NUMBER_FIELDS = 10_000
DATA_UPLOAD_MAX_MEMORY_SIZE = 20 * 2**20

ALLOWED_HOSTS = ["127.0.0.1", "localhost", "[::1]"]
if KNOVARYN_URL:
    ALLOWED_HOSTS.append(urlsplit(KNOVARYN_URL).hostname or "")
    CSRF_TRUSTED_ORIGINS = [KNOVARYN_URL]
if KNOVARYN_URL.startswith("https:"):
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True
    SECURE_HSTS_SECONDS = 180 * 24 * 3600
    SECURE_REDIRECT_EXEMPT = ["^health/$"]

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "%(asctime)s %(levelname)s %(name)s: %(message)s"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {"django": {"handlers": [], "level": "ERROR"}},
}
