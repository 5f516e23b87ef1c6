from django.contrib.auth.views import PasswordResetConfirmView
from django.db import DatabaseError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse_lazy
from django.views.decorators.cache import never_cache

from judging.models import Study


@never_cache
def health(request: HttpRequest) -> HttpResponse:
    try:
        Study.objects.exists()
    except DatabaseError:
        return HttpResponse("The database does not answer.\n", content_type="text/plain", status=503)
    return HttpResponse("ok\n", content_type="text/plain")


def home(request: HttpRequest) -> HttpResponse:
    if request.user.is_staff:
        return redirect("admin:judging_study_changelist")
    return redirect("review:worklist" if request.user.is_authenticated else "review:login")


class Welcome(PasswordResetConfirmView):
    """Where a new account's owner chooses a password. The link stops working once they have."""

    template_name = "botprize/welcome.html"
    title = "Welcome to botprize"
    post_reset_login = True
    post_reset_login_backend = "django.contrib.auth.backends.ModelBackend"
    success_url = reverse_lazy("home")
    extra_context = {"site_header": "botprize", "site_title": "botprize"}
