from django.urls import include, path

from judging.api import game, questions, readiness, views

app_name = "api"

study_routes = [
    path("", views.OneStudy.as_view()),
    path("participants/", views.Participants.as_view()),
    path("contexts/", views.Contexts.as_view()),
    path("questions/", questions.Questions.as_view()),
    path("readiness/", readiness.Readiness.as_view()),
    path("schedule/", views.Schedule.as_view()),
    path("matches/", views.Matches.as_view()),
    path("rounds/", views.Rounds.as_view()),
    path("rounds/<int:number>/open/", views.OpenRound.as_view()),
    path("rounds/<int:number>/close/", views.CloseRound.as_view()),
    path("close/", views.CloseStudy.as_view()),
    path("links/", views.Links.as_view()),
]
match_routes = [
    path("", game.OneMatch.as_view()),
    path("start/", game.Start.as_view()),
    path("end/", game.End.as_view()),
    path("votes/", game.Votes.as_view()),
]
urlpatterns = [
    path("matches/<slug:key>/", include(match_routes)),
    path("studies/", views.Studies.as_view()),
    path("studies/<slug:slug>/", include(study_routes)),
]
