import csv
import json
import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import LogisticRegression

from glyscreen import GlyscreenError, Screener
from glyscreen.adapt import threshold
from glyscreen.adapt.calibration import fit_calibration, logit
from glyscreen.adapt.fit import adapt
from glyscreen.adapt.goal import Goal
from glyscreen.adapt.performance import proportion
from glyscreen.model import load_model
from glyscreen.model.program.network import sigmoid
from glyscreen.statistics.sampling import tested_sample as sample_of
from glyscreen.statistics.survey import read_people

MODEL = load_model()
SCREENER = Screener(MODEL)


def population(size, seed=0):
    """Made-up adults whose true logit is 0.6 of the model's, less 0.3."""
    random = np.random.default_rng(seed)
    bmi, age = random.lognormal(3.15, 0.17, size), random.integers(18, 75, size)
    columns = {"age": age, "sex": random.choice(["female", "male"], size), "height_cm": np.full(size, 165)}
    columns |= {
        "weight_kg": (bmi * 1.65**2).round(1),
        "waist_cm": (30 + bmi * 2.2 + random.normal(0, 5, size)).round(1),
    }
    people = [dict(zip(columns, row, strict=True)) for row in zip(*(c.tolist() for c in columns.values()), strict=True)]
    for person, result in zip(people, list(SCREENER.screen_many(people)), strict=True):
        is_case = random.random() < sigmoid(np.float64(-0.3 + 0.6 * logit(result.risk)))
        person |= {"fasting_glucose_mmol": 8.0 if is_case else 5.0, "test_due": result.test_due}
    return people


PEOPLE = population(12_000)


def untested(person):
    return person | {"fasting_glucose_mmol": ""}


@pytest.fixture
def run(cli, tmp_path):
    def adapt_file(people, *options, status=0):
        with open(tmp_path / "survey.csv", "w", newline="") as file:
            writer = csv.DictWriter(file, people[0])
            writer.writeheader()
            writer.writerows(people)
        done = cli("adapt", "survey.csv", "-o", "local.tflite", *options, status=status)
        assert (tmp_path / "local.tflite").exists() == (status == 0)
        return done.stdout + done.stderr, None if status else Screener(tmp_path / "local.tflite")

    return adapt_file


def share_due(screener, people):
    return np.mean([result.test_due for result in screener.screen_many(map(untested, people))])


def sensitivity(screener):
    return share_due(screener, [person for person in PEOPLE if person["fasting_glucose_mmol"] == 8])


def test_budget_from_questionnaires_alone(run):
    _, screener = run(list(map(untested, PEOPLE)), "--budget", 0.3)
    assert share_due(screener, PEOPLE) == pytest.approx(0.3, abs=0.001)
    assert [screener.model.settings[name] for name in ("intercept", "slope", "locally_calibrated")] == [0, 1, 0]


def test_strips_allow_for_retests_waste_and_the_audit_sample(run):
    _, screener = run(list(map(untested, PEOPLE)), "--strips", 5000, "--people", 12000, "--audit-share", 0.1)
    flagged = share_due(screener, PEOPLE)
    assert 12000 * (flagged + 0.1 * (1 - flagged)) * 1.2 / 0.9 == pytest.approx(5000, abs=10)


def test_blood_results_set_calibration_and_sensitivity(run, cli):
    printed, screener = run(PEOPLE, "--sensitivity", 0.7)
    assert sensitivity(screener) == pytest.approx(0.7, abs=0.005)
    assert screener.model.settings["slope"] == pytest.approx(0.6, abs=0.1)
    assert "cross-validated" in printed and "By age alone" in printed
    assert "in the diabetes range by fasting glucose" in printed and "already diagnosed" in printed
    assert "%" in cli("screen", "--age", 60, "--sex", "male", "--model", "local.tflite").stdout
    record = screener.model.card["adapted"]["step 1"]
    assert (record["data"], record["people"], record["from_model"]) == ("survey.csv", 12_000, MODEL.version)
    assert len(json.dumps(record)) < 700


def test_adapting_again_on_the_same_people_changes_nothing():
    answers, model = SCREENER.encode(PEOPLE), MODEL
    settings = []
    for _ in range(2):
        model = adapt(model, answers, sample_of(model, answers), Goal(), "survey").model
        settings.append(model.settings)
    assert settings[1] == pytest.approx(settings[0], abs=1e-5)


def test_too_few_cases_says_how_many_more(run):
    printed, _ = run(PEOPLE[:150], status=2)
    assert "Too few cases" in printed and "more people" in printed
    assert "Too few cases" in run(PEOPLE[:150] * 10, status=2)[0]


@pytest.mark.parametrize("keep_untested", [True, False])
def test_refuses_when_only_the_flagged_were_tested(run, keep_untested):
    people = [
        person if person["test_due"] else untested(person) for person in PEOPLE if person["test_due"] or keep_untested
    ]
    printed, _ = run(people, status=2)
    assert "sensitivity cannot be estimated. Only flagged people" in printed


def test_an_audit_sample_is_weighted_back(run):
    drawn = np.random.default_rng(1).random(len(PEOPLE)) < 0.3
    people = [
        person if person["test_due"] or draw else untested(person) for person, draw in zip(PEOPLE, drawn, strict=True)
    ]
    assert "not a fair sample" in run(people, status=2)[0]
    assert "not a fair sample" in run([person | {"w": 2} for person in people], "--weights", "w", status=2)[0]
    recorded = [
        person
        | {
            "selection_chance": 1 if person["test_due"] else 0.3,
            "audit_selected": bool(draw) and not person["test_due"],
        }
        for person, draw in zip(people, drawn, strict=True)
    ]
    assert sensitivity(run(recorded)[1]) == pytest.approx(0.8, abs=0.04)
    weighted = [person | {"w": 1 if person["test_due"] else 1 / 0.3} for person in people]
    assert sensitivity(run(weighted, "--weights", "w")[1]) == pytest.approx(0.8, abs=0.04)


def test_audit_share_needs_no_data(cli, tmp_path):
    cli("adapt", "--audit-share", 0.25, "-o", "audit.tflite")
    assert load_model(tmp_path / "audit.tflite").settings == {**MODEL.settings, "audit_share": 0.25}


def test_strips_and_budgets_follow_the_surveys_weights(run):
    people = [untested(person) | {"w": 4 if person["age"] < 35 else 1} for person in PEOPLE]
    people += [person | {"diagnosed_diabetes": "yes", "w": 9} for person in people[:500]]
    people = [{"diagnosed_diabetes": "no"} | person for person in people]
    _, screener = run(people, "--strips", 4000, "--people", 12000, "--weights", "w")
    weights = [person.pop("w") for person in people]
    due = np.average([result.test_due for result in screener.screen_many(people)], weights=weights)
    assert 12000 * due * 1.2 / 0.9 == pytest.approx(4000, abs=10)


def test_the_calibration_moves_the_risks_that_read_blood(run):
    printed, screener = run(PEOPLE)
    factor = float(re.search(r"missed_risk are multiplied by (\d+\.\d+)", printed)[1])
    assert factor == pytest.approx(np.exp(-0.3 - 0.4 * logit(0.05)), rel=0.15)
    for risk, test in (("random_risk", "random_glucose_mmol"), ("missed_risk", "fasting_glucose_mmol")):
        people = SCREENER.encode(untested(person) | {test: 6.2} for person in PEOPLE[:50])
        moved = logit(screener.run(people)[risk]) - logit(SCREENER.run(people)[risk])
        assert np.exp(moved) == pytest.approx(factor, abs=0.01)
    assert "Test everyone over 40" in printed and "Return trips" in printed


def test_missed_risk_is_switched_off_and_on_without_data(cli, tmp_path):
    person = {"age": 62, "sex": "male", "bmi": 38, "fasting_glucose_mmol": 6.9}
    cli("adapt", "--no-missed-risk", "-o", "off.tflite")
    assert "is off" in cli("adapt", "--model", "off.tflite", "--audit-share", 0.1, "-o", "still.tflite").stdout
    cli("adapt", "--model", "still.tflite", "--missed-risk", "-o", "on.tflite")
    actions = [Screener(tmp_path / f"{name}.tflite").screen(**person).action for name in ("off", "still", "on")]
    assert actions == ["advise", "advise", "refer"]


def test_round_two_starts_from_the_programmes_model(run, cli, tmp_path):
    first = MODEL.with_settings(audit_share=0.15, threshold=0.03)
    first.save(tmp_path / "round-1.tflite")
    people = [person | {"seen_model": first.version} for person in PEOPLE[:3000]]
    assert f"screened with {first.version}" in run(people)[0]
    (tmp_path / "programme.toml").write_text('model = "round-1.tflite"')
    printed, screener = run(people)
    assert screener.model.settings["audit_share"] == pytest.approx(0.15)
    assert "Threshold: 0.0300 ->" in printed and "screened with" not in printed


def test_adapts_on_the_register(run, cli, tmp_path):
    _, from_file = run([{"id": n, "consent": "yes"} | person for n, person in enumerate(PEOPLE[:2000])])
    cli("register", "import", "survey.csv")
    cli("adapt", "-o", "register.tflite")
    assert "is a register" in cli("adapt", "-o", tmp_path / "data/glyscreen/register.sqlite", status=2).stderr
    assert load_model(tmp_path / "register.tflite").settings == pytest.approx(from_file.model.settings)


@pytest.mark.parametrize(
    "goal",
    [
        {"budget": 30},
        {"budget": 0},
        {"sensitivity": float("nan")},
        {"strips": 5},
        {"waste": 1},
        {"budget": 0.3, "sensitivity": 0.8},
    ],
)
def test_impossible_goals_are_refused(goal):
    with pytest.raises(GlyscreenError):
        Goal(**goal)


def test_the_survey_is_never_overwritten(run, cli):
    run(PEOPLE[:500], "--budget", 0.5)
    assert "would be replaced" in cli("adapt", "survey.csv", "--budget", 0.5, "-o", "survey.csv", status=2).stderr


def test_calibration_matches_scikit_learn_and_climbs_with_the_cases():
    random = np.random.default_rng(0)
    risk, weights = sigmoid(random.normal(-3, 1.5, 5000)), random.uniform(0.5, 3, 5000)
    is_case = random.random(5000) < sigmoid(0.5 * logit(risk) - 1)
    ours = fit_calibration(risk, is_case, weights)
    theirs = LogisticRegression(C=np.inf, tol=1e-10).fit(logit(risk)[:, None], is_case, weights)
    assert (ours.intercept, ours.slope) == pytest.approx((theirs.intercept_[0], theirs.coef_[0, 0]), abs=1e-4)
    few = fit_calibration(risk[:600], is_case[:600], np.ones(600))
    assert (few.slope, few(risk[:600]).sum()) == (1, pytest.approx(is_case[:600].sum()))


def test_wilson_interval():
    assert proportion(np.arange(100) < 81, np.ones(100)) == pytest.approx((0.81, 0.7222, 0.8749), abs=1e-4)


@given(st.lists(st.tuples(st.integers(1, 30), st.booleans()), min_size=1), st.floats(0.01, 1))
def test_thresholds_meet_their_goal(people, goal):
    risk, unwell = np.array([level / 100 for level, _ in people]), np.array([ill for _, ill in people])
    assert (unwell | (risk >= threshold.for_share(risk, unwell, goal))).mean() <= max(goal, unwell.mean()) + 1e-8
    assert (unwell | (risk >= threshold.for_sensitivity(risk, unwell, np.ones(len(risk)), goal))).mean() >= goal - 1e-8


def test_one_half_of_malaysia_fits_the_other(shared_data):
    answers = read_people(shared_data / "malaysia.csv").answers
    figures = []
    for seed in range(20):
        first, second = np.array_split(np.random.default_rng(seed).permutation(answers), 2)
        model = adapt(MODEL, first, sample_of(MODEL, first), Goal(sensitivity=0.8), "half").model
        held_out = sample_of(model, second)
        risk, is_case = held_out.risk[held_out.weights > 0], held_out.is_case[held_out.weights > 0]
        figures.append((is_case.sum() / risk.sum(), (risk[is_case] >= model.settings["threshold"]).mean()))
    ratio, found = np.mean(figures, axis=0)
    print(f"observed/expected {ratio:.3f}, sensitivity {found:.3f}")
    assert 0.85 <= ratio <= 1.15
    assert found == pytest.approx(0.8, abs=0.05)
