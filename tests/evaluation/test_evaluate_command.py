import json
from pathlib import Path

import pytest

from glyscreen_training.evaluation.card import card_page, fingerprint


def test_a_fasting_survey_gives_a_page_json_and_a_card_without_tensorflow(cli, people, screener, tmp_path):
    people.assign(w=1 + people.index % 3).to_csv(tmp_path / "a<b>|c.csv", sep=";", decimal=",", index=False)
    arguments = ("-o", "out/page.html", "--card", "card.md", "--weights", "w")
    done = cli("evaluate", "a<b>|c.csv", *arguments, env={"PYTHONPROFILEIMPORTTIME": "1"})
    assert "sklearn" in done.stderr
    assert "tensorflow" not in done.stderr
    figures = json.loads((tmp_path / "out/page.json").read_text())
    assert (figures["people"], figures["cases"]) == (len(people), (people.fasting_glucose_mmol >= 7).sum())
    assert "weights" in figures["population"]["basis"]
    page, card = ((tmp_path / name).read_text() for name in ("out/page.html", "card.md"))
    assert all(f"{figures['scores']['model']['auc']['value']:.3f}" in text for text in (done.stdout, page, card))
    assert page.count("<img") == 2
    assert "a<b>" not in page + card

    bare = screener.model.with_card(risk={}, trained_on={}, adapted={"step 1": {"date": "today", "from_model": "m"}})
    assert "Set by adaptation" in card_page(bare, [figures])


def test_nhanes_gives_the_known_figures_of_the_paper_scores(cli, shared_data):
    figures = json.loads(cli("evaluate", shared_data / "nhanes-2017-2020.csv", "--json").stdout)
    assert (figures["people"], figures["cases"]) == (3195, 202)
    aucs = [figures["scores"][name]["auc"]["value"] for name in ("ada", "findrisc")]
    assert aucs == pytest.approx([0.750, 0.752], abs=6e-4)
    assert figures["missed_testing_as_many"]["ada"]["missed"]["ada"]["value"] == 42


def test_those_who_refused_are_not_evaluated(cli, people, tmp_path):
    consents = people.index % 4 > 0
    people.assign(consent=consents.astype(int)).to_csv(tmp_path / "asked.csv", index=False)
    assert json.loads(cli("evaluate", "asked.csv", "--json").stdout)["people"] == consents.sum()


def test_a_file_without_blood_results_is_refused(cli, people, tmp_path):
    people.drop(columns="fasting_glucose_mmol").to_csv(tmp_path / "dry.csv", index=False)
    assert "usable blood result" in cli("evaluate", "dry.csv", status=2).stderr
    assert not list(tmp_path.glob("*.html"))


def test_the_json_never_replaces_a_json_survey(cli, people, tmp_path):
    people.to_json(tmp_path / "survey.json", orient="records")
    assert "is an input" in cli("evaluate", "survey.json", "-o", "survey.html", status=2).stderr


def test_the_documented_card_is_of_the_default_model(screener):
    page = Path(__file__).parents[2] / "docs" / "model-card.md"
    assert f"`{fingerprint(screener.model)}`" in page.read_text(encoding="utf-8")
