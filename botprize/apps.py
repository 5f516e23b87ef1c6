from django.apps import AppConfig

from judging import page_hooks


class BotprizeConfig(AppConfig):
    name = "botprize"

    def ready(self) -> None:
        from analysis.signals import ask_for_preregistration
        from botprize.archives import snapshots
        from botprize.designs.preregistration import records
        from judging.domain.contest_day.rounds import round_closed

        page_hooks.fill("study.design", "botprize/_archive_button.html")
        page_hooks.fill("study.design", "botprize/designs/_actions.html")
        page_hooks.fill("study.standing", "botprize/designs/_pilot_links.html")
        page_hooks.fill("study.heading", "botprize/designs/_pilot_notice.html")
        ask_for_preregistration.connect(records.for_report)
        round_closed.connect(snapshots.after_round)
