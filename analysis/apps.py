from django.apps import AppConfig

from judging import page_hooks


class AnalysisConfig(AppConfig):
    name = "analysis"

    def ready(self) -> None:
        from judging import study_menu
        from judging.domain.access.rights import Right
        from judging.study_menu import Entry, Phase

        study_menu.add(Entry(Phase.RESULTS, 10, "Report and exports", "analysis:report-options", Right.ANALYSE))
        page_hooks.fill("study.results", "analysis/_study_results.html")
        page_hooks.fill("projector.standings", "analysis/_standings.html")
        page_hooks.fill("coding.agreement", "analysis/_coder_agreement.html")
