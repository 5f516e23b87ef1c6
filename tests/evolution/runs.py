"""A game that needs no engine: the higher an individual's weapon genes, the more it kills."""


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
