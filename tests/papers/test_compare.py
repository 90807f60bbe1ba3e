import json

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from glyscreen.columns.options import ReadOptions
from glyscreen.decision.fields import BLOOD
from glyscreen.errors import GlyscreenError
from glyscreen_training.comparison.samples import read_sample


@pytest.fixture
def people():
    random = np.random.default_rng(0)
    age = random.integers(20, 80, 400)
    high = random.random(400) < expit(0.1 * (age - 65))
    return pd.DataFrame(
        {
            "age": age,
            "sex": random.choice(["female", "male"], 400),
            "height_cm": random.normal(165, 8, 400).round(1),
            "weight_kg": random.uniform(50, 100, 400).round(1),
            "fasting_glucose_mmol": np.where(high, 7.0, 6.9),
        }
    )


@pytest.fixture
def read(tmp_path):
    def read(table, target=None, **options):
        table.to_csv(tmp_path / "file.csv", index=False)
        return read_sample(tmp_path / "file.csv", target, ReadOptions(**options))

    return read


def test_a_surveys_label_is_undiagnosed_diabetes_and_blood_is_never_an_input(people, read):
    sample = read(people.assign(diagnosed_diabetes=["yes"] * 50 + ["no"] * 350))
    assert sample.y.tolist() == (people.fasting_glucose_mmol[50:] == 7).tolist()
    assert sample.columns == ("age", "sex", "height_cm", "weight_kg", "bmi")
    assert set(BLOOD).isdisjoint(sample.columns)


def test_glucose_without_a_unit_is_asked_about_not_used_as_an_input(people, read):
    unitless = people.rename(columns={"fasting_glucose_mmol": "fasting glucose"})
    with pytest.raises(GlyscreenError, match="--glucose-unit"):
        read(unitless)
    assert read(unitless, glucose_unit="mmol").y.sum() == (people.fasting_glucose_mmol == 7).sum()


def test_the_default_label_is_one_with_a_usual_name_or_else_the_last(people, read):
    table = people.drop(columns="fasting_glucose_mmol").assign(region=np.resize(["north", "east", "south"], 400))
    assert read(table).classes == ("east", "north", "south")
    sample = read(table.rename(columns={"sex": "Outcome"}))
    assert set(sample.classes) == {"female", "male"}
    assert sample.columns[-3:] == ("region = east", "region = north", "region = south")
    assert "'Outcome'" in sample.notes[0]


def test_the_command_ranks_and_copies_do_not_flatter_a_forest(cli, tmp_path):
    random = np.random.default_rng(0)
    table = pd.DataFrame(random.normal(size=(150, 3)).round(3), columns=["<b>a</b>", "b", "c"])
    table["ill"] = np.where(random.random(150) < expit(table.b), "yes", "no")
    pd.concat([table] * 4).to_csv(tmp_path / "copies.csv", index=False)
    done = cli("compare", "copies.csv", "--method=forest", "--method=logistic", "--repeats=1", "--json", "-o", "r.html")
    first, second = json.loads(done.stdout)["methods"]
    assert (first["method"], second["method"]) == ("logistic", "forest")
    assert 0.5 < second["auc"]["mean"] < first["auc"]["mean"] < first["auc"]["high"] < 0.9
    assert second["size_bytes"] > 50 * first["size_bytes"]
    assert "450 of 600 rows repeat" in done.stderr
    assert "2 of 2" in done.stderr
    assert "&lt;b&gt;a" in (tmp_path / "r.html").read_text(encoding="utf-8")


def test_an_unknown_method_is_refused_with_the_choices(cli):
    assert "levelboost" in cli("compare", "absent.csv", "--method", "adap", status=2).stderr


@pytest.mark.parametrize("command", ["compare", "study dlpd --data", "study kenya --data", "study levelboost --data"])
def test_a_report_never_replaces_its_data(cli, tmp_path, people, command):
    people.to_csv(tmp_path / "file.csv", index=False)
    assert "file.csv is" in cli(*command.split(), "file.csv", "-o", "file.csv", status=2).stderr
    assert pd.read_csv(tmp_path / "file.csv").equals(people)
