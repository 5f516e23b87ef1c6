"""A game that needs no engine: the higher an individual's weapon genes, the more it kills."""

from django.core.files.uploadedfile import SimpleUploadedFile

from tests.recordings.video.making import make_video


def result_of(genes):
    frags = round(1000 * sum(genes[3:12]))
    return {"frags": frags, "deaths": 2, "shields": 1, "super_shields": 0, "damage_dealt": 900, "damage_taken": 200}


def play_generation(get, post, slug="nizor", order=list):
    """Report on all who await a result, and return them. `get` and `post` take a route of the API."""
    waiting = get(f"evolutions/{slug}/")["individuals"]
    for individual in order(waiting):
        answer = post(f"individuals/{individual['id']}/result/", result_of(individual["genes"]))
        assert answer.status_code == 200, answer.content
    return waiting


class Game:
    def __init__(self, api):
        self.api = api

    def get(self, route):
        return self.api.get(f"/api/v1/{route}").json()

    def post(self, route, body):
        return self.api.post(f"/api/v1/{route}", body, format="json")

    def start(self, slug="nizor", **changes):
        asked = {"slug": slug, "preset": "nizorbot", "population": 10, "review_every": 2, "seed": 7}
        return self.post("evolutions/", asked | changes)

    def play(self, generations=1, slug="nizor", order=list):
        return [play_generation(self.get, self.post, slug, order) for _ in range(generations)][-1]

    def review(self, *humanlike, slug="nizor", **more):
        return self.post(f"evolutions/{slug}/review/", {"humanlike": humanlike, **more})

    def film(self, individual, content=None, **fields):
        file = SimpleUploadedFile("play.mp4", content or make_video(seconds=1, title=str(individual["id"])))
        return self.api.post(f"/api/v1/individuals/{individual['id']}/clip/", {"file": file, **fields})

    @property
    def run(self):
        return self.get("evolutions/nizor/")
