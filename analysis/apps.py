from django.apps import AppConfig

from judging import page_slots


class AnalysisConfig(AppConfig):
    name = "analysis"

    def ready(self) -> None:
        page_slots.fill("study.results", "analysis/_study_results.html")
