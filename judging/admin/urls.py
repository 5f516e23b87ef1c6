from django.urls import include, path

from judging.admin.pages import ballots, imports, overview, printouts, roster, schedule, timetable

app_name = "organise"

study_pages = [
    path("", overview.overview, name="overview"),
    path("close/", overview.close_study, name="close-study"),
    path("reopen/", overview.reopen_study, name="reopen-study"),
    path("rounds/<int:number>/open/", overview.open_round, name="open-round"),
    path("rounds/<int:number>/close/", overview.close_round, name="close-round"),
    path("roster/", roster.roster_page, name="roster"),
    path("roster/<int:pk>/remove/", roster.remove_participant, name="remove-participant"),
    path("roster/<int:pk>/replace/", roster.replace_judge, name="replace-judge"),
    path("roster/<int:pk>/exclude/", roster.exclude_judge, name="exclude-judge"),
    path("roster/<int:pk>/restore/", roster.restore_judge, name="restore-judge"),
    path("contexts/", roster.add_context, name="add-context"),
    path("contexts/<int:pk>/remove/", roster.remove_context, name="remove-context"),
    path("schedule/", schedule.schedule_page, name="schedule"),
    path("schedule/swap/", schedule.swap, name="swap"),
    path("schedule/release/", schedule.release, name="release"),
    path("schedule/discard/", schedule.discard, name="discard"),
    path("timetable/", timetable.timetable_page, name="timetable"),
    path("timetable/space/", timetable.space, name="space-rounds"),
    path("links/", printouts.links_page, name="links"),
    path("links/<int:pk>/revoke/", printouts.revoke_link, name="revoke-link"),
    path("import/", imports.import_page, name="import"),
    path("import/<int:pk>/", imports.preview_page, name="preview-import"),
    path("import/<int:pk>/discard/", imports.discard_file, name="discard-import"),
    path("crew/", printouts.crew_sheet, name="crew"),
    path("ballots/", ballots.ballots_page, name="ballots"),
    path("ballots/<int:pk>/exclude/", ballots.exclude_ballot, name="exclude-ballot"),
    path("ballots/<int:pk>/restore/", ballots.restore_ballot, name="restore-ballot"),
]
urlpatterns = [path("<slug:slug>/", include(study_pages))]
