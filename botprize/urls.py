from csp.decorators import csp_update
from django.contrib import admin
from django.urls import include, path
from django.views.generic import RedirectView
from drf_spectacular.views import SpectacularAPIView, SpectacularSwaggerSplitView

from botprize import views
from botprize.accounts import views as welcome_views
from botprize.archives import views as archive_views
from botprize.privacy import views as own_data_views
from judging.views import confederate, projector

# Swagger UI sets styles inline.
api_page = csp_update({"style-src": ["'self'", "'unsafe-inline'"]})(SpectacularSwaggerSplitView.as_view())

handler404 = "judging.api.policy.not_found"
handler500 = "botprize.server.outages.server_error"
urlpatterns = [
    path("j/", include("judging.views.urls")),
    path("c/<slug:token>/", confederate.confederate, name="confederate"),
    path("show/<slug:token>/", projector.projector, name="projector"),
    path("me/<slug:token>/", own_data_views.own_data, name="own-data"),
    path("me/<slug:token>/consent/", own_data_views.own_consent, name="own-consent"),
    path("me/<slug:token>/data.zip", own_data_views.download, name="own-download"),
    path(
        "admin/studies/<slug:slug>/people/<int:pk>/", own_data_views.withdraw_participant, name="withdraw-participant"
    ),
    path("admin/studies/<slug:slug>/archive/", archive_views.export_archive, name="export-archive"),
    path("admin/archives/", archive_views.import_archive, name="import-archive"),
    path("healthz", views.health, name="health"),
    path("", views.home, name="home"),
    path("", include("recordings.urls")),
    path("", include("analysis.urls")),
    path("", include("botprize.designs.urls")),
    path("", include("botprize.evolution.urls")),
    path("welcome/<uidb64>/<token>/", welcome_views.Welcome.as_view(), name="welcome"),
    path("welcome/<slug:token>/", welcome_views.invitation_page, name="invitation"),
    path("admin/studies/<slug:slug>/preview/judge/", include("judging.preview.urls")),
    path("admin/studies/", include("judging.admin.urls")),
    path("admin/", admin.site.urls),
    path("api/v1/", RedirectView.as_view(pattern_name="api-docs")),
    path("api/v1/", include("judging.api.urls")),
    path("api/v1/schema/", SpectacularAPIView.as_view(), name="schema"),
    path("api/v1/docs/", api_page, name="api-docs"),
]
