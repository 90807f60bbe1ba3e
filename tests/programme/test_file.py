import re

import pytest
import typer

from glyscreen.cli import build_app
from glyscreen.errors import GlyscreenError
from glyscreen.languages import load_language
from glyscreen.model import load_model
from glyscreen.programme import Programme, Village, load_programme


@pytest.fixture
def loaded(tmp_path):
    def load(text, encoding="utf-8"):
        (tmp_path / "programme.toml").write_text(text, encoding=encoding)
        return load_programme(tmp_path)

    return load


def test_the_file_from_init_sets_nothing_and_each_of_its_lines_works(cli, tmp_path):
    cli("init", "lake")
    path = tmp_path / "lake" / "programme.toml"
    assert load_programme(path) == Programme(path)
    path.write_text(re.sub(r'(?m)^# (?=[\w"]+ = )', "", path.read_text()))
    filled = path.read_text()
    programme = load_programme(path)
    assert programme.model == str(tmp_path / "lake" / "adapted.tflite")
    assert programme.villages[0] == Village("Ferry", 800, "Ferry health centre", "DiszpKrYNg8")
    assert [question.kind for question in programme.questions] == ["yes_no", "choice", "number"]
    assert "there already" in cli("init", "lake", status=2).stderr
    assert path.read_text() == filled


def test_a_file_as_notepad_saves_it(loaded):
    programme = loaded('glucose_unit = "mg/dL"\r\nvillages = ["Ségou ", "Hill  top"]\r\n', "utf-8-sig")
    assert (programme.glucose_unit, programme.picked("village", "SEGOU")) == ("mgdl", "Ségou")
    assert programme.picked("worker", "anyone") == "anyone"
    with pytest.raises(GlyscreenError, match="Ségou, Hill top"):
        programme.picked("village", "Ferry")
    with pytest.raises(GlyscreenError, match="UTF-8"):
        loaded('name = "Ségou"', "cp1252")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("name = Lake", "straight quotes"),
        ("strip = 5000", "strip is no entry.* strips"),
        ('strips = "5000"', "whole number"),
        ("youngest_age = -1", "from 0 to 120"),
        ('glucose_unit = "g/L"', "mmol"),
        ('workers = ["W1", "w1"]', "w1 twice"),
        ("workers = [1, 2]", "in quotes"),
        ('[server]\npassword = "x"', "server.password must not be"),
        ("[villages]\nFerry = {}\nstrips = 50", "above every"),
        ('[villages]\nFerry = { clinic = "Lake" }', "not in the list of clinics"),
        ("[villages]\nFerry = { peple = 5 }", "villages.Ferry.peple"),
        ("[questions]\nage = {}", "our own columns"),
        ('[questions]\n"Main work" = {}', "small letters"),
        ('[questions]\nwork = { kind = "text" }', "work.kind"),
    ],
)
def test_a_slip_is_named(loaded, text, cause):
    with pytest.raises(GlyscreenError, match=f"programme.toml.*{cause}"):
        loaded(text)


def test_an_answer_is_kept_one_way_however_it_is_typed(loaded):
    insured, work, walk = loaded(
        '[questions]\ninsured = {}\nwork = { choices = { farm = { en = "Farming", sw = "Kilimo" } } }\n'
        'walk = { kind = "number" }'
    ).questions
    assert [insured.stored(text) for text in ("Ndiyo", "0", "", "maybe")] == ["yes", "no", "", None]
    assert [work.stored(text) for text in ("FARM", "kilimo", "n/a", "yes")] == ["farm", "farm", "", None]
    assert [walk.stored(text) for text in ("7,50", "७", "far")] == ["7.5", "7", None]
    assert [work.options(load_language(code))["farm"] for code in ("sw", "fr")] == ["Kilimo", "Farming"]


def test_every_command_takes_a_programme():
    def leaves(command):
        return [leaf for each in getattr(command, "commands", {}).values() for leaf in leaves(each)] or [command]

    commands = leaves(typer.main.get_command(build_app()))
    assert len(commands) > 25
    assert [each.name for each in commands if "programme" not in {option.name for option in each.params}] == ["init"]


def test_the_folder_s_programme_is_used_and_named_unless_an_option_overrules_it(cli, tmp_path):
    load_model("shallow").with_settings(threshold=0.5).save(tmp_path / "own.tflite")
    (tmp_path / "programme.toml").write_text('name = "Lake"\nmodel = "own.tflite"\nlanguages = ["fr"]')
    (tmp_path / "other.toml").write_text("")
    person = ("screen", "--age", 66, "--sex", "m")
    done = cli(*person)
    assert (done.stderr, load_language("fr")("action.routine").upper() in done.stdout) == (
        "Using programme.toml (Lake).\n",
        True,
    )
    assert cli(*person, "--lang", "en", "--model", "dlpd").stdout.startswith("TEST")
    assert cli(*person, "--programme", "other.toml").stdout.startswith("TEST")
    assert "glyscreen init" in cli(*person, "--programme", "none.toml", status=2).stderr
