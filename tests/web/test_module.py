"""The JavaScript module's own surface. The conformance suite holds its decisions to the SDK's."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest

from glyscreen import Screener
from glyscreen.decision.coding import UNKNOWN
from glyscreen.languages import bundled_codes, load_language, load_languages
from glyscreen.model import load_model
from glyscreen.wording import describe
from glyscreen_export.javascript import export_js
from glyscreen_export.probes import random_answers

pytestmark = pytest.mark.skipif(not shutil.which("node"), reason="node is not on PATH")
PERSON = 'age: 52, sex: "female"'


def node(module, expression, data=None):
    script = f"""import * as exported from {json.dumps(module.as_uri())};
        Object.assign(globalThis, exported, {{ data: {json.dumps(data)} }});
        console.log(JSON.stringify({expression}));"""
    done = subprocess.run(["node", "--input-type=module"], input=script, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


@pytest.fixture(scope="module")
def module(tmp_path_factory):
    path = tmp_path_factory.mktemp("js") / "screen.mjs"
    export_js(load_model(), load_languages(), path)
    return path


def natural(field, value):
    if value < 0:
        return None if value == UNKNOWN else "garbled"
    return field.choices[int(value)] if field.choices else bool(value) if field.kind == "yes_no" else value


@pytest.mark.parametrize("calibrated", [0, 1])
def test_explanations_and_wording_are_the_sdk_s(tmp_path, calibrated):
    model = load_model().with_settings(locally_calibrated=calibrated)
    export_js(model, load_languages(), tmp_path / "screen.mjs")
    codes = bundled_codes()
    people = [
        [{field.name: natural(field, value) for field, value in zip(model.fields, row, strict=True)}, code]
        for row, code in zip(random_answers(model, 400, calibrated).tolist(), codes * 400, strict=False)
    ]
    found = node(tmp_path / "screen.mjs", "data.map(([p, code]) => [screen(p), describe(screen(p), code)])", people)
    screener = Screener(model, engine="numpy")
    for (person, code), (result, lines) in zip(people, found, strict=True):
        expected = screener.screen(**person)
        wanted = json.loads(json.dumps(expected.to_dict()))
        wanted |= {name: pytest.approx(value, abs=1e-9) for name, value in wanted.items() if name.endswith("risk")}
        assert result == wanted, person
        assert lines == describe(expected, model, load_language(code))
    assert any(result["next_measurement"] for result, _ in found)


def test_bad_values_are_never_unknown(module):
    bad = ["-1", "-2", "-0.5", "Infinity", '"5.5"', '""', "true", "[]", "{}", "5n", '"high"', '">20"']
    results = node(module, f"[{','.join(bad)}].map((value) => screen({{ {PERSON}, fasting_glucose_mmol: value }}))")
    assert {(result["action"], *result["problems"]) for result in results} == {("invalid", "fasting_glucose_mmol")}
    results = node(module, f'[0, 1, -1, "no"].map((value) => screen({{ {PERSON}, danger_signs: value }}).action)')
    assert set(results) == {"invalid"}


def test_a_meter_s_message_is_read_as_the_sdk_reads_it(module):
    texts = ["HI", "LO", "hi", ">600", "> 500 mg/dL", "<20", "<=40", "<४०", ">200", "<70"]
    found = node(module, f"data.map((text) => screen({{ {PERSON}, random_glucose_mgdl: text }}))", texts)
    expected = [Screener().screen(age=52, sex="female", random_glucose_mgdl=text) for text in texts]
    assert [result["reasons"] for result in found] == [list(result.reasons) for result in expected]
    assert [result["action"] for result in found] == ["urgent"] * 8 + ["invalid"] * 2


def test_nan_in_any_field_is_invalid(module):
    results = node(module, f"model.fields.map(({{ name }}) => screen({{ {PERSON}, [name]: NaN }}))")
    assert all(result["action"] == "invalid" and "not_a_number" in result["reasons"] for result in results)


def test_a_caller_s_mistakes_throw(module):
    calls = f"[{{ {PERSON}, fastingGlucoseMmol: 25 }}, new Map([['age', 52]]), null, [52]]"
    errors = node(
        module, f"{calls}.map((each) => {{ try {{ screen(each) }} catch (error) {{ return `${{error}}` }} }})"
    )
    assert errors[0].startswith("TypeError: No such field: fastingGlucoseMmol.")
    assert all(error.startswith("TypeError: Give the answers as one object") for error in errors[1:])


def test_a_result_is_described_in_the_closest_language(module):
    tags = '["sw", "sw-KE", "SW_ke", "en", "de", "swb", null]'
    texts = node(module, f"{tags}.map((tag) => describe(screen({{ {PERSON} }}), tag))")
    assert texts == [texts[0]] * 3 + [texts[3]] * 4
    assert texts[0] != texts[3]


def test_it_carries_the_model_and_its_questions(module):
    model = load_model()
    carried, woman, man = node(module, f'[model, questions({{ {PERSON} }}), questions({{ age: 52, sex: "male" }})]')
    assert (carried["version"], carried["settings"]) == (model.version, model.settings)
    assert woman[0] == "danger_signs"
    assert "pregnant" in set(woman) - set(man)


def test_the_example_runs_and_a_wrong_file_name_is_refused(cli, tmp_path):
    cli("export", "js", "-o", "screen.mjs")
    assert '"fasting_glucose_mmol"?: number | "HI" | "LO"' in (tmp_path / "screen.d.mts").read_text()
    example = shutil.copy(Path(__file__).parents[2] / "examples" / "js" / "example.mjs", tmp_path)
    assert "After the test: refer" in subprocess.check_output(["node", example], text=True)
    assert ".mjs or .js" in cli("export", "js", "-o", "screen.ts", status=2).stderr
