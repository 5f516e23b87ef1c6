from django.contrib import admin
from django.contrib.auth.views import LogoutView
from django.urls import path

from recordings.coding.views import changes, review

app_name = "review"
urlpatterns = [
    path("", review.worklist, name="worklist"),
    path("login/", admin.site.login, name="login"),
    path("logout/", LogoutView.as_view(next_page="review:login"), name="logout"),
    path("<slug:key>/", review.review, name="review"),
    path("<slug:key>/sheet/", review.refresh, name="sheet"),
    path("<slug:key>/audio/", review.audio, name="audio"),
    path("<slug:key>/pictures/<int:pk>/", review.picture, name="picture"),
    path("<slug:key>/changes/<slug:action>/", changes.change, name="change"),
]
