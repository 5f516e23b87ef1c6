from typing import Any

from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse

from botprize.accounts.views import SignIn


class AdminSite(admin.AdminSite):
    site_header = site_title = "botprize"
    site_url = None
    enable_nav_sidebar = False

    def index(self, request: HttpRequest, extra_context: dict[str, Any] | None = None) -> TemplateResponse:
        # The home page imports the model admins, which need this class to register with.
        from botprize.admin_site import home

        return TemplateResponse(request, "botprize/home/home.html", self.each_context(request) | home.context(request))

    def login(self, request: HttpRequest, extra_context: dict[str, Any] | None = None) -> HttpResponse:
        """Django's own page admits only staff, and coders sign in here too."""
        return SignIn.as_view()(request)  # type: ignore[return-value]
