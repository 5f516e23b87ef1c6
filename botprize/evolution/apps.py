from django.apps import AppConfig
from django.db.models.signals import post_delete


class EvolutionConfig(AppConfig):
    name = "botprize.evolution"

    def ready(self) -> None:
        from recordings.receivers import delete_files

        post_delete.connect(delete_files, sender="evolution.Individual")
