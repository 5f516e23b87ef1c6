"""The pages at which someone signs in, or chooses a password."""

from typing import Any, cast
from urllib.parse import urlsplit

from django.contrib.auth import login
from django.contrib.auth.forms import AuthenticationForm, SetPasswordForm
from django.contrib.auth.models import User
from django.contrib.auth.views import LoginView, PasswordResetConfirmView, redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse, reverse_lazy
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from botprize.accounts import first_organiser
from botprize.base.errors import StudyError
from judging.domain import actors
from judging.domain.access import invitations

BACKEND = "django.contrib.auth.backends.ModelBackend"
TEMPLATE = "botprize/welcome.html"
HEADINGS = {"title": "Welcome to botprize"}


class SignInForm(AuthenticationForm):
    error_messages = {
        **AuthenticationForm.error_messages,
        "invalid_login": "That user name and password do not match. Capital letters count in both.",
    }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["username"].label = "User name"


class SignIn(LoginView):
    template_name = "botprize/sign_in.html"
    authentication_form = SignInForm
    extra_context = {"title": "Sign in"}

    def get_success_url(self) -> str:
        wanted = super().get_success_url()
        # The admin would send a coder straight back here.
        is_shut_out = urlsplit(wanted).path.startswith(reverse("admin:index")) and not self.request.user.is_staff
        return reverse("home") if is_shut_out else wanted


class Welcome(PasswordResetConfirmView):
    """The page behind the link that `serve` prints for the first organiser. It works until they have a password."""

    template_name = TEMPLATE
    post_reset_login = True
    post_reset_login_backend = BACKEND
    success_url = reverse_lazy("home")
    extra_context = HEADINGS

    def get_user(self, uidb64: str) -> User | None:
        # Members choose their passwords through invitations, so this link may open only the first account.
        user = super().get_user(uidb64)
        return cast(User, user) if user == first_organiser.first_account() else None


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def invitation_page(request: HttpRequest, token: str) -> HttpResponse:
    if (invitation := invitations.find(token)) is None:
        return render(request, TEMPLATE, HEADINGS, status=404)
    user, has_account = invitation.membership.user, invitations.needs_sign_in(invitation)
    context = {"validlink": True, "has_account": has_account, "study_name": invitation.membership.study.name}
    if has_account and request.user != user:
        sign_in = redirect_to_login(request.path, "review:login").url
        return render(request, TEMPLATE, HEADINGS | context | {"sign_in": sign_in, "name": user.username})
    form = SetPasswordForm(user, request.POST or None)
    if form.is_valid() and user.check_password(form.cleaned_data["new_password1"]):
        form.add_error("new_password1", "Choose another password than the one that you have now.")
    if form.is_valid():
        try:
            joined = invitations.accept(
                invitation, form.cleaned_data["new_password1"], by=actors.for_user(request.user)
            )
        except StudyError:
            return render(request, TEMPLATE, HEADINGS, status=404)
        login(request, joined, BACKEND)
        return redirect("home")
    return render(request, TEMPLATE, HEADINGS | context | {"form": form})
