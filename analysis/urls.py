from django.urls import path

from analysis import api, views

app_name = "analysis"
urlpatterns = [
    path("admin/studies/<slug:slug>/report/", views.report, name="report"),
    path("admin/studies/<slug:slug>/judgements.csv", views.export, name="export"),
    path("api/v1/studies/<slug:slug>/judgements.csv", api.JudgementsCsv.as_view(), name="api-export"),
]
