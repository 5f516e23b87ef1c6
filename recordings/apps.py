from django.apps import AppConfig
from django.utils.module_loading import autodiscover_modules

from judging import page_hooks


class RecordingsConfig(AppConfig):
    name = "recordings"

    def ready(self) -> None:
        from judging import study_menu
        from judging.domain.access.rights import Right
        from judging.study_menu import Entry, Phase, has_clips
        from recordings import receivers  # noqa: F401

        autodiscover_modules("job_kinds")
        study_menu.add(
            Entry(Phase.DESIGN, 30, "Clips", "clips:list", Right.INSPECT, has_clips, ("footage/", "cut/")),
            Entry(Phase.PEOPLE, 20, "Viewers", "clips:viewers", is_needed=has_clips),
            Entry(Phase.RUN, 60, "Recordings", "recordings:list", also_below=("footage/",)),
            Entry(Phase.RESULTS, 20, "Coding", "recordings:coding"),
            Entry(Phase.RESULTS, 30, "Coders' agreement", "recordings:disputes"),
        )
        page_hooks.fill("study.standing", "recordings/admin/_standing.html")
        page_hooks.fill("control.judge", "recordings/admin/_recording_status.html")
        page_hooks.fill("consent.declined", "recordings/viewer/_declined.html")
        page_hooks.fill("judge.screened_out", "recordings/viewer/_screened_out.html")
        page_hooks.fill("judge.ballot", "recordings/judge/_recording.html")
        page_hooks.fill("judge.waiting", "recordings/judge/_recording.html")
        page_hooks.preload("think_aloud_capture", "study__think_aloud__capture")
