from django.apps import AppConfig

from judging import page_slots


class AnalysisConfig(AppConfig):
    name = "analysis"

    def ready(self) -> None:
        page_slots.fill("study.results", "analysis/_study_results.html")
        page_slots.fill("study.tabs", "analysis/_tab.html")
        page_slots.fill("projector.standings", "analysis/_standings.html")
        page_slots.fill("coding.agreement", "analysis/_coder_agreement.html")
