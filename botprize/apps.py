from django.apps import AppConfig

from judging import page_slots


class BotprizeConfig(AppConfig):
    name = "botprize"

    def ready(self) -> None:
        from botprize.archives import snapshots
        from judging.domain.rounds import round_closed

        page_slots.fill("study.design", "botprize/_archive_button.html")
        round_closed.connect(snapshots.after_round)
