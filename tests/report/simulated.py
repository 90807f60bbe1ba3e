"""A made-up programme's records, with the truth beside them."""

import csv

import numpy as np

from glyscreen import Screener

COLUMNS = (
    *("participant_code", "consent", "worker", "village", "household", "visit", "recorded_at", "clinic_outcome"),
    *("selection_chance", "audit_selected", "age", "sex", "height_cm", "weight_kg", "waist_cm", "sbp", "dbp"),
    *("diagnosed_diabetes", "fasting_glucose_mmol"),
)
VILLAGES = ("Hilltop", "Lakeside", "Market", "Riverbank", "Ferry")


def population(people, seed=0):
    """Everyone has a fasting result. Worker W2 rounds, W3 skips the waist, and W4's strips read low."""
    random = np.random.default_rng(seed)
    age = random.integers(18, 75, people)
    height, bmi = random.normal(163, 8, people), random.normal(24, 4, people).clip(16, 45)
    sbp = random.normal(105 + 0.4 * age, 13).round()
    has_diabetes = random.random(people) < 1 / (1 + np.exp(7.2 - 0.04 * age - 0.12 * bmi))
    glucose = np.where(has_diabetes, 7 + random.exponential(2.5, people), random.normal(5.1, 0.45, people).clip(4, 6.9))
    diagnosed = has_diabetes & (random.random(people) < 0.3)
    waist, dbp = 28 + 2.3 * bmi + random.normal(0, 4, people), (0.6 * sbp + random.normal(3, 5, people)).round()
    rows = []
    for n, (worker, village, female, chance) in enumerate(random.random((people, 4)).tolist()):
        worker = f"W{int(worker * 6) + 1}"
        step = 10 if worker == "W2" else 1
        is_spoilt = worker == "W4" and chance < 0.25 and not has_diabetes[n]
        rows.append(
            {
                "participant_code": f"P{n:06}",
                "consent": "yes",
                "worker": worker,
                "village": VILLAGES[int(village * len(VILLAGES))],
                "household": f"H{n // 3}",
                "visit": "screening",
                "recorded_at": f"2026-03-{n % 28 + 1:02}T{8 + n % 9:02}:{n % 60:02}:00+03:00",
                "age": age[n],
                "sex": "female" if female < 0.55 else "male",
                "height_cm": f"{height[n]:.1f}",
                "weight_kg": f"{bmi[n] * height[n] ** 2 / 1e4:.1f}",
                "waist_cm": "" if worker == "W3" and chance < 0.9 else f"{waist[n]:.1f}",
                "sbp": round(sbp[n] / step) * step,
                "dbp": round(dbp[n] / step) * step,
                "diagnosed_diabetes": "yes" if diagnosed[n] else "no",
                "fasting_glucose_mmol": f"{3.4 if is_spoilt else glucose[n]:.1f}",
            }
        )
    return rows


def programme(rows, audit_share, seed=0):
    """Only the flagged and a random share of the rest are tested. Most in the diabetes range reach a clinic."""
    random, screener = np.random.default_rng(seed), Screener()
    untested = [row | {"fasting_glucose_mmol": ""} for row in rows]
    flagged = screener.run(screener.encode(untested))["test_due"] > 0
    visits = []
    for row, blank, is_flagged, (draw, returns) in zip(
        rows, untested, flagged, random.random((len(rows), 2)), strict=True
    ):
        is_drawn = not is_flagged and draw < audit_share
        if row["diagnosed_diabetes"] == "yes":
            visits.append(blank)
            continue
        is_tested = (is_flagged or is_drawn) and returns < 0.9
        sampling = {"selection_chance": 1 if is_flagged else audit_share, "audit_selected": "yes" if is_drawn else "no"}
        visits.append((row if is_tested else blank) | sampling)
        if is_tested and float(row["fasting_glucose_mmol"]) >= 7 and returns < 0.6:
            follow_up = {"visit": "follow_up", "recorded_at": "2026-04-20T10:00:00+03:00", "consent": "yes"}
            finding = "diabetes" if returns < 0.45 else "intermediate"
            visits.append(follow_up | {"participant_code": row["participant_code"], "clinic_outcome": finding})
    return visits


def write(path, rows):
    with open(path, "w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, list(dict.fromkeys([*COLUMNS, *rows[0]])))
        writer.writeheader()
        writer.writerows(rows)
    return path
