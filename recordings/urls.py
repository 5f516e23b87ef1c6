from django.urls import include, path

from recordings.admin import orders
from recordings.api import game
from recordings.views import recorder

urlpatterns = [
    path("j/<slug:token>/recordings/<slug:key>/", recorder.take_chunk, name="take-chunk"),
    path("v/<slug:token>/recordings/<slug:key>/", recorder.take_chunk),
    path("", include("recordings.views.viewer_urls")),
    path("admin/studies/<slug:slug>/", include("recordings.admin.clip_urls")),
    path("api/v1/matches/<slug:key>/log/", game.Log.as_view()),
    path("api/v1/matches/<slug:key>/recording/", game.Video.as_view()),
    path("admin/orders/<slug:key>/", orders.order_page, name="order"),
    path("admin/orders/<slug:key>/file/", orders.order_file, name="order-file"),
    path("review/", include("recordings.views.urls")),
    path("admin/studies/<slug:slug>/", include("recordings.admin.urls")),
    path("api/v1/studies/<slug:slug>/", include("recordings.api.urls")),
]
