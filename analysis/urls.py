from django.urls import path, re_path

from analysis import api, views

app_name = "analysis"
urlpatterns = [
    path("admin/studies/<slug:slug>/report/", views.report, name="report"),
    path("admin/studies/<slug:slug>/report/options/", views.report_options, name="report-options"),
    path("admin/studies/<slug:slug>/package.zip", views.package, name="package"),
    path("admin/studies/<slug:slug>/replies.csv", views.replies, name="replies"),
    path("admin/report/", views.report_across, name="joint-report"),
    path("admin/planner/", views.planner, name="planner"),
    re_path(r"^api/v1/studies/(?P<slug>[-\w]+)/report/?$", api.StudyReport.as_view(), name="api-report"),
    path("admin/studies/<slug:slug>/judgements.csv", views.export, name="export"),
    path("api/v1/studies/<slug:slug>/judgements.csv", api.JudgementsCsv.as_view(), name="api-export"),
    path("admin/studies/<slug:slug>/choices.csv", views.export_choices, name="export-choices"),
    path("api/v1/studies/<slug:slug>/choices.csv", api.ChoicesCsv.as_view(), name="api-export-choices"),
    path("admin/studies/<slug:slug>/answers.csv", views.export_answers, name="export-answers"),
    path("api/v1/studies/<slug:slug>/answers.csv", api.AnswersCsv.as_view(), name="api-export-answers"),
]
