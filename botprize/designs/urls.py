from django.urls import include, path

from botprize.designs import api, views

app_name = "designs"

study_pages = [
    path("design.toml", views.design_file, name="file"),
    path("design/zip/", views.design_zip, name="zip"),
    path("copy/", views.copy, name="copy"),
    path("pilots/", views.start_pilot, name="start-pilot"),
    path("pilots/<int:pk>/end/", views.end_pilot, name="end-pilot"),
    path("preregistration/", views.preregistration, name="preregistration"),
    path("preregistration/<int:number>.md", views.preregistration_file, name="preregistration-file"),
]
study_routes = [
    path("design.toml", api.DesignFile.as_view()),
    path("design.zip", api.DesignZip.as_view()),
    path("copy/", api.Copy.as_view()),
    path("pilots/", api.Pilots.as_view()),
    path("preregistration/", api.Preregistrations.as_view()),
]
urlpatterns = [
    path("admin/designs/", views.import_design, name="import"),
    path("admin/designs/<slug:protocol>.toml", views.example, name="example"),
    path("admin/studies/<slug:slug>/", include(study_pages)),
    path("api/v1/designs/", api.Designs.as_view()),
    path("api/v1/studies/<slug:slug>/", include(study_routes)),
]
