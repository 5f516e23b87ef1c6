from django.apps import AppConfig


class BotprizeConfig(AppConfig):
    name = "botprize"

    def ready(self) -> None:
        from botprize.archives import snapshots
        from judging.domain.rounds import round_closed

        round_closed.connect(snapshots.after_round)
