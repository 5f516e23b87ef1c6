from django.apps import AppConfig

from judging import page_hooks


class BotprizeConfig(AppConfig):
    name = "botprize"

    def ready(self) -> None:
        from analysis.signals import ask_for_preregistration
        from botprize.accounts import admin  # noqa: F401
        from botprize.archives import snapshots
        from botprize.designs.preregistration import records
        from judging import study_menu
        from judging.domain.access.rights import may_add_studies
        from judging.domain.contest_day.rounds import round_closed
        from judging.study_menu import Entry, Phase

        study_menu.add(
            Entry(
                Phase.DESIGN, 50, "Pre-registration", "designs:preregistration",
                is_needed=lambda study, _: not study.is_pilot,
            ),
            Entry(Phase.DESIGN, 60, "Make a copy", "designs:copy", is_needed=lambda _, actor: may_add_studies(actor)),
        )  # fmt: skip
        page_hooks.fill("site.menu", "botprize/_site_menu.html")
        page_hooks.fill("study.design", "botprize/designs/_actions.html")
        page_hooks.fill("study.design", "botprize/_archive_button.html")
        page_hooks.fill("study.standing", "botprize/designs/_pilot_links.html")
        page_hooks.fill("study.heading", "botprize/designs/_pilot_notice.html")
        ask_for_preregistration.connect(records.for_report)
        round_closed.connect(snapshots.after_round)
