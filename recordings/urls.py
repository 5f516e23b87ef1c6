from django.urls import include, path

from recordings.clips import preview
from recordings.clips.api import game
from recordings.coding.api import RemarksCsv
from recordings.jobs import views as file_requests
from recordings.think_aloud import views as recorder

_admin_pages = [path("", include(f"recordings.{part}.admin.urls")) for part in ("think_aloud", "coding")]

urlpatterns = [
    path("j/<slug:token>/recordings/<slug:key>/", recorder.take_chunk, name="take-chunk"),
    path("v/<slug:token>/recordings/<slug:key>/", recorder.take_chunk),
    path("", include("recordings.clips.views.urls")),
    path("admin/studies/<slug:slug>/", include("recordings.clips.admin.urls")),
    path("admin/studies/<slug:slug>/preview/viewer/", preview.walk, name="preview-viewer"),
    path("admin/studies/<slug:slug>/preview/viewer/<str:place>/", preview.walk, name="preview-viewer"),
    path("admin/studies/<slug:slug>/preview/clips/<slug:key>/", preview.video, name="preview-video"),
    path("api/v1/matches/<slug:key>/log/", game.Log.as_view()),
    path("api/v1/matches/<slug:key>/recording/", game.Video.as_view()),
    path("admin/orders/<slug:key>/", file_requests.status_page, name="file-request"),
    path("admin/orders/<slug:key>/file/", file_requests.download, name="file-request-download"),
    path("review/", include("recordings.coding.views.urls")),
    path("admin/studies/<slug:slug>/", include((_admin_pages, "recordings"))),
    path("api/v1/studies/<slug:slug>/", include("recordings.think_aloud.api.urls")),
    path("api/v1/studies/<slug:slug>/", include("recordings.clips.api.urls")),
    path("api/v1/studies/<slug:slug>/remarks.csv", RemarksCsv.as_view()),
]
