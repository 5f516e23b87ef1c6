from django.urls import path, re_path

from recordings.clips.admin import clip_detail, clip_list, cutting, viewers

app_name = "clips"
urlpatterns = [
    path("clips/", clip_list.clips_page, name="list"),
    path("clips/upload/", clip_list.upload, name="upload"),
    path("clips/<slug:key>/", clip_detail.clip_page, name="clip"),
    path("clips/<slug:key>/video/", clip_detail.video, name="video"),
    path("clips/<slug:key>/thumbnail/", clip_detail.thumbnail, name="thumbnail"),
    path("clips/<slug:key>/disguise/", clip_detail.disguise, name="disguise"),
    path("clips/<slug:key>/reassign/", clip_detail.reassign, name="reassign"),
    path("clips/<slug:key>/retry/", clip_detail.retry, name="retry"),
    path("clips/<slug:key>/retire/", clip_detail.retire, name="retire"),
    path("clips/<slug:key>/delete/", clip_detail.delete, name="delete"),
    path("clips/<slug:key>/log/", clip_detail.change_log, name="log"),
    path("clips/<slug:key>/log/remove/", clip_detail.remove_log, name="remove-log"),
    path("footage/", cutting.footage_page, name="footage"),
    path("footage/upload/", cutting.upload, name="upload-footage"),
    path("footage/<int:pk>/delete/", cutting.delete, name="delete-footage"),
    path("cut/<slug:kind>/<int:pk>/", cutting.cut_page, name="cut"),
    path("cut/<slug:kind>/<int:pk>/video/", cutting.video, name="source"),
    path("viewers/", viewers.viewers_page, name="viewers"),
    path("viewers/rules/", viewers.change_rules, name="rules"),
    path("viewers/admission/", viewers.change_admission, name="admission"),
    path("viewers/invite/", viewers.invite, name="invite"),
    path("viewers/link/", viewers.replace_link, name="replace-link"),
    re_path(r"^(?P<table>payments|viewings|marks)\.csv$", viewers.export, name="export"),
]
