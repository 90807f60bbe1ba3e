"""How often the intervals that a report would show hold the truth, in made-up campaigns with an audit sample.

For the whole grid: python tests/report/audits.py
"""

from collections import defaultdict
from functools import cache
from itertools import product

import numpy as np

from glyscreen import Screener
from glyscreen.decision.fields import FIELD
from glyscreen.report.hiding import LEAST_COUNT
from glyscreen.statistics.estimate import Design
from glyscreen.statistics.sampling import tested_sample as sample_of
from glyscreen.statistics.subgroups import of_blood_sample

POOL = 50_000
FASTING, DIAGNOSED = map(list(FIELD).index, ("fasting_glucose_mmol", "diagnosed_diabetes"))


@cache
def pool():
    random, screener = np.random.default_rng(0), Screener()
    answers = np.full((POOL, len(FIELD)), -1.0)
    columns = {"age": random.integers(18, 70, POOL), "sex": random.integers(0, 2, POOL)}
    for name, values in (columns | {"bmi": random.lognormal(3.12, 0.17, POOL)}).items():
        answers[:, list(FIELD).index(name)] = values
    decided = screener.run(answers)
    return screener.model, answers, decided["risk"], decided["test_due"] > 0


def coverage(prevalence, village, audit_share, slope, campaigns, villages=10, seed=0):
    """By measure and level, for each estimate: whether its interval holds the truth, or None if it is not shown.

    The chance of diabetes goes as the model's risk to the power `slope`. A quarter of the cases know it, and 15 % of
    those picked for a test stay away.
    """
    model, everyone, risk, flagged = pool()
    chances = np.minimum(prevalence * risk**slope / (risk**slope).mean(), 0.9)
    random, people, held = np.random.default_rng(seed), village * villages, defaultdict(list)
    for _ in range(campaigns):
        rows, draws = random.integers(POOL, size=people), random.random((4, people))
        has_it, chance = draws[0] < chances[rows], np.where(flagged[rows], 1, audit_share)
        diagnosed = has_it & (draws[1] < 0.25)
        answers = everyone[rows]
        answers[:, DIAGNOSED] = diagnosed
        answers[:, FASTING] = np.where((draws[2] < chance) & (draws[3] < 0.85) & ~diagnosed, 5 + 3 * has_it, -1)
        sample = sample_of(model, answers, selection_chance=list(map(str, chance.tolist())))
        groups, member = of_blood_sample(sample, diagnosed, Design(people)), np.arange(people) // village
        measures = {"undiagnosed": (sample.is_case, 0.75), "all": (sample.is_case | diagnosed, 1)}
        for name, (is_case, part) in measures.items():
            by_level = {"campaign": [groups.overall(is_case)], "village": groups.by_group(is_case, member, villages)}
            for level, estimates in by_level.items():
                for found in estimates:
                    is_shown = found and not sample.bias and (level == "campaign" or found.cases >= LEAST_COUNT)
                    held[name, level].append(found.low <= part * chances.mean() <= found.high if is_shown else None)
    return held


def share_held(results):
    return np.mean([result for result in results if result is not None])


if __name__ == "__main__":
    print("prevalence village audit slope | measure level: shown, held")
    grid = product((0.02, 0.05, 0.09, 0.18), (150, 300, 700), (0.05, 0.12, 0.25, 0.5), (0.5, 1.1))
    for seed, case in enumerate(grid, 1000):
        for key, results in coverage(*case, campaigns=200, seed=seed).items():
            shown = sum(result is not None for result in results)
            print(*case, "|", *key, shown, len(results), f"{share_held(results):.3f}" if shown else "-", flush=True)
