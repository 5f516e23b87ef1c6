from django.urls import path

from recordings.clips.views import crowd, viewer

app_name = "viewer"
urlpatterns = [
    path("crowd/<slug:token>/", crowd.start, name="start"),
    path("v/<slug:token>/", viewer.home, name="home"),
    path("v/<slug:token>/clips/<slug:key>/", viewer.video, name="video"),
    path("v/<slug:token>/clips/<slug:key>/<int:position>/", viewer.video, name="video"),
]
