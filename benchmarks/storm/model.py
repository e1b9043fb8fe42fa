"""A model that knows what each patient meant, and one time in seven says something else."""

from collections import Counter
from random import Random

from benchmarks.storm.week import DAYS, TREATMENTS
from tests.servers.mistral import Json, Raw, form

_LIES = 1 / 7


class Liar:
    def __init__(self, seed: int) -> None:
        self._seed = seed
        self._meanings: dict[str, Json] = {}
        self._asked: Counter[str] = Counter()
        self.told: Counter[str] = Counter()

    def overhear(self, text: str, **meaning: object) -> str:
        self._meanings[text] = meaning
        return text

    def __call__(self, text: str) -> Json | Raw:
        self._asked[text] += 1
        chance, truth = Random(f"{self._seed} {text} {self._asked[text]}"), self._meanings.get(text, {})
        if chance.random() >= _LIES:
            self.told["truth"] += 1
            return form(**truth)
        self.told["lie"] += 1
        lies = (
            {"acts": ["confirm"]},
            {"acts": ["confirm"], "choice": 1},
            {"acts": ["cancel"]},
            {"acts": ["book"], "treatments": [chance.choice(TREATMENTS).code]},
            {"treatments": ["greffe-de-licorne"]},
            {"times": [{"day": chance.choice(DAYS).day, "month": 1}]},
            {"times": [{"day": chance.choice(DAYS).day, "month": 1, "at": "13:00"}]},  # closed for lunch
            {"times": [{"day": 31, "month": 2}]},
            {"name": "Docteur Personne"},
            {"for_whom": "mother", "person": "Madame Personne"},
            {"for_whom": "self", "person": ""},
            {"practitioners": ["Dr Abadie"]},
            {"series": True, "sessions": 4},
            {"waiting": "leave"},
        )
        answers = [
            *(form(**truth | lie) for lie in lies),
            Raw("C'est réservé !"),
            Raw('{"acts": [', "length"),
        ]
        return chance.choice(answers)
