"""Settings. Importing them writes nothing; docs/operator/serving.md lists the environment variables."""

import os
from datetime import timedelta
from importlib.metadata import distribution
from typing import Any
from urllib.parse import urlsplit

import django_stubs_ext
from csp.constants import NONE, SELF
from django.core.exceptions import ImproperlyConfigured
from django.http.request import split_domain_port

from botprize import __version__
from botprize.installation import data_folder, environment

# Lets annotations such as ModelAdmin[Study] work at run time.
django_stubs_ext.monkeypatch()

HOME = data_folder.folder()
SECRET_KEY = data_folder.secret()
DEBUG = False

#: The address in links and QR codes, where it is not the one that the organiser browses to.
PUBLIC_URL = os.environ.get("BOTPRIZE_URL", "").rstrip("/")
#: This machine's address on its network. `serve` finds it, and hands it to its children.
NETWORK_URL = os.environ.get("BOTPRIZE_NETWORK_URL", "")
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *os.environ.get("BOTPRIZE_HOSTS", "").replace(",", " ").split()]
if PUBLIC_URL:
    if urlsplit(PUBLIC_URL).scheme not in ("http", "https"):
        raise ImproperlyConfigured(f"BOTPRIZE_URL is “{PUBLIC_URL}”. Start it with http:// or https://.")
    ALLOWED_HOSTS.append(split_domain_port(urlsplit(PUBLIC_URL).netloc)[0])
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = PUBLIC_URL.startswith("https://") or bool(os.environ.get("BOTPRIZE_TLS"))
#: The reverse proxies whose X-Forwarded-For and X-Forwarded-Proto are trusted.
PROXIES = environment.proxies(os.environ.get("BOTPRIZE_PROXIES", ""))
if PROXIES:
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
if PROXIES and PUBLIC_URL.startswith("https://"):
    SECURE_SSL_REDIRECT = True
    SECURE_SSL_HOST = urlsplit(PUBLIC_URL).netloc
    SECURE_REDIRECT_EXEMPT = ["^healthz$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    # Binding subdomains to HTTPS, and browsers' preload lists, are for the domain's owner to decide.
    SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]
WEB_PROCESSES = environment.web_processes(os.environ.get("BOTPRIZE_WEB_PROCESSES", ""))
#: Seconds for which a sender may be silent before its connection is closed.
SENDER_TIMEOUT = environment.sender_timeout(os.environ.get("BOTPRIZE_SENDER_TIMEOUT", ""))

INSTALLED_APPS = [
    "botprize",
    "botprize.evolution",
    "analysis",
    "recordings",
    "judging",
    "botprize.admin_site.apps.AdminConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "axes",
    "csp",
    "django_htmx",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "rest_framework",
]
MIDDLEWARE = [
    "botprize.server.proxy_headers.trust_proxy_headers",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "csp.middleware.CSPMiddleware",
    "judging.languages.activation.reset_language",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "recordings.storage.upload_limits.limit_uploads",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "axes.middleware.AxesMiddleware",
]
ROOT_URLCONF = "botprize.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]

_bucket = environment.bucket(bucket_url) if (bucket_url := os.environ.get("BOTPRIZE_S3_URL")) else None
# boto3 is given its keys, and must never ask a cloud's metadata service for any.
os.environ.setdefault("AWS_EC2_METADATA_DISABLED", "true")

DATABASES: dict[str, dict[str, Any]] = {
    "default": {"ENGINE": "django.db.backends.sqlite3", "NAME": str(HOME / data_folder.DATABASE_FILE)}
}
if database_url := os.environ.get("DATABASE_URL"):
    DATABASES = {"default": environment.database(database_url)}
DATABASES["default"]["CONN_MAX_AGE"] = None
if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    # IMMEDIATE makes concurrent writers wait instead of failing, and FULL makes a stored ballot survive a power cut.
    # On macOS that also takes fullfsync, without which a write stops in the drive's cache.
    # With the default cache of 2 MB, a large study's joins read each page many times over.
    DATABASES["default"]["OPTIONS"] = {
        "transaction_mode": "IMMEDIATE",
        "timeout": 30,
        "init_command": "PRAGMA synchronous=FULL; PRAGMA fullfsync=ON; "
        "PRAGMA secure_delete=ON; PRAGMA cache_size=-32000",
    }
else:
    DATABASES["default"]["OPTIONS"]["application_name"] = environment.config_fingerprint(SECRET_KEY, _bucket, HOME)
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

LANGUAGE_CODE = "en-gb"
TIME_ZONE = "UTC"

STATIC_URL = "/static/"
# Served from the installed packages, so that there is no step to collect them.
WHITENOISE_USE_FINDERS = True
STATICFILES_DIRS = [("plotly", str(distribution("plotly").locate_file("plotly/package_data")))]
MEDIA_ROOT = HOME / "media"
# A ballot can have 30 questions on each of 99 opponents.
DATA_UPLOAD_MAX_NUMBER_FIELDS = 4_000
FILE_UPLOAD_HANDLERS = [
    "django.core.files.uploadhandler.MemoryFileUploadHandler",
    "recordings.storage.upload_handler.NamelessFileUploadHandler",
]
STORAGES: dict[str, dict[str, Any]] = {
    "default": {"BACKEND": "recordings.storage.media_files.DurableStorage"},
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}
if _bucket:
    STORAGES["default"] = {"BACKEND": "recordings.storage.bucket.BucketStorage", "OPTIONS": _bucket}
#: The Whisper model for studies that choose none: a model's name, or a folder that holds one.
WHISPER_MODEL = os.environ.get("BOTPRIZE_WHISPER_MODEL") or "small"

LOGIN_URL = "admin:login"
LOGIN_REDIRECT_URL = "home"
LOGOUT_REDIRECT_URL = LOGIN_URL
AUTHENTICATION_BACKENDS = ["axes.backends.AxesStandaloneBackend", "django.contrib.auth.backends.ModelBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator", "OPTIONS": {"min_length": 10}},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
# A whole venue shares one address, so the address alone must lock nobody out.
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_FAILURE_LIMIT = 5
AXES_COOLOFF_TIME = timedelta(minutes=5)
AXES_RESET_ON_SUCCESS = True
AXES_LOCKOUT_TEMPLATE = "botprize/locked_out.html"
AXES_ENABLE_ADMIN = False
AXES_DISABLE_ACCESS_LOG = True

CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [SELF],
        "img-src": [SELF, "data:"],
        "base-uri": [NONE],
        "form-action": [SELF],
        "frame-ancestors": [NONE],
    }
}

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": ["judging.api.authentication.BearerToken"],
    "DEFAULT_PERMISSION_CLASSES": ["judging.api.authentication.HasToken"],
    "DEFAULT_PARSER_CLASSES": ["judging.api.parsing.StorableJson"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_PAGINATION_CLASS": "judging.api.policy.Pages",
    "DEFAULT_METADATA_CLASS": "judging.api.policy.BriefOptions",
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "EXCEPTION_HANDLER": "judging.api.policy.handle_exception",
}
SPECTACULAR_SETTINGS = {
    "TITLE": "botprize",
    "DESCRIPTION": "Send `Authorization: Bearer TOKEN`. Bad input gets 400, and a step out of turn gets 409.",
    "VERSION": __version__,
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "COMPONENT_SPLIT_REQUEST": True,  # Without it, an uploaded file is described as an address.
    "POSTPROCESSING_HOOKS": ["drf_spectacular.hooks.postprocess_schema_enums", "judging.api.description.add_refusals"],
    "ENUM_NAME_OVERRIDES": {
        "AskingEnum": ["no", "optional", "required"],
        "JobStateEnum": "recordings.models.Job.State",
        "KindEnum": ["human", "bot"],
        "LanguageEnum": "judging.models.Study.Language",
        "RunStateEnum": "botprize.evolution.models.Run.State",
        "RoundStateEnum": "judging.models.Round.State",
    },
    "SERVE_INCLUDE_SCHEMA": False,
    "SERVE_AUTHENTICATION": [],
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
    "SWAGGER_UI_SETTINGS": {"deepLinking": True, "validatorUrl": None},
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "redacted": {
            "class": "botprize.server.log_redaction.RedactingFormatter",
            "format": "%(asctime)s %(levelname)s %(message)s",
        }
    },
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "redacted"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {"django": {"handlers": [], "level": "WARNING"}, "django.request": {"level": "ERROR"}},
}
