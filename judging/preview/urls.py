from django.urls import path

from judging.preview import judge

urlpatterns = [
    path("", judge.walk, name="preview-judge"),
    path("<str:place>/", judge.walk, name="preview-judge"),
]
