from django.urls import include, path

from botprize.evolution import views
from botprize.evolution.admin import pages
from botprize.evolution.api import views as api

api_routes = [
    path("evolutions/", api.Runs.as_view()),
    path("evolutions/<slug:slug>/", api.OneRun.as_view()),
    path("evolutions/<slug:slug>/claim/", api.Claim.as_view()),
    path("evolutions/<slug:slug>/end/", api.End.as_view()),
    path("evolutions/<slug:slug>/individuals/", api.Individuals.as_view()),
    path("evolutions/<slug:slug>/matches/", api.Matches.as_view()),
    path("evolutions/<slug:slug>/review/", api.NewReview.as_view()),
    path("evolutions/<slug:slug>/reviews/", api.Reviews.as_view()),
    path("evolutions/<slug:slug>/study/", api.NewStudy.as_view()),
    path("individuals/<int:pk>/result/", api.NewResult.as_view()),
    path("individuals/<int:pk>/clip/", api.NewClip.as_view()),
    path("individuals/<int:pk>/file/", api.IndividualFile.as_view()),
]
run_pages = [
    path("", pages.overview, name="run"),
    path("link/", pages.replace_link, name="replace-link"),
    path("end/", pages.end, name="end"),
    path("tokens/", pages.game_tokens, name="tokens"),
    path("tokens/revoke/", pages.revoke_token, name="revoke-token"),
    path("study/", pages.make_study, name="make-study"),
    path("individuals/<int:pk>.json", pages.individual_file, name="individual"),
]

app_name = "evolution"
urlpatterns = [
    path("api/v1/", include(api_routes)),
    path("admin/runs/<slug:slug>/", include(run_pages)),
    path("expert/<slug:token>/", views.review, name="expert"),
    path("expert/<slug:token>/changes/", views.changes, name="changes"),
    path("expert/<slug:token>/clips/<int:pk>/", views.clip, name="clip"),
]
