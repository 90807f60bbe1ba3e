import io
import json
import uuid

import pytest

from glyscreen import History
from glyscreen.decision.fields import FIELDS
from glyscreen.register.fhir.bundle import write_bundle
from glyscreen.register.fhir.resources import MEASURES

Bundle = pytest.importorskip("fhir.resources.R4B.bundle").Bundle  # these resources are the same in R4 and R4B

MEASURED = {"participant_code": "A", "age": "52", "sex": "f", "height_cm": "158", "weight_kg": "81,5", "smoker": "no"}
ROWS = [
    MEASURED | {"sbp": "131", "dbp": "84", "village": 'x"\n<b>', "recorded_at": "2026-03-01T10:00:00+03:00"},
    {"participant_code": "A", "fasting_glucose_mgdl": "HI", "hba1c_pct": "99", "recorded_at": "2026-03-02 10:00"},
    {"participant_code": "A", "clinic_outcome": "diabetes", "recorded_at": "last week"},
    {"participant_code": "B", "age": "9", "sex": "?", "random_glucose_mmol": "LO"},
]


def bundle_of(device):
    file = io.BytesIO()
    with device.open() as register:
        write_bundle(file, register, device.screener)
    Bundle.model_validate_json(file.getvalue())
    return json.loads(file.getvalue())


@pytest.fixture
def own(device, table):
    own = device()
    own.take(table(*ROWS))
    return own


def test_the_bundle_is_valid_repeatable_and_its_references_resolve(own, device):
    entries = bundle_of(own)["entry"]
    urls = [entry["fullUrl"] for entry in entries]
    assert len(set(urls)) == len(urls)
    assert all(uuid.UUID(url).urn == url for url in urls)
    for resource in (entry["resource"] for entry in entries):
        for reference in [*resource.get("basis", []), *filter(None, [resource.get("subject")])]:
            assert reference["reference"] in urls
    assert bundle_of(own)["entry"] == entries
    assert "entry" not in bundle_of(device())


def test_values_units_and_times(own, screener):
    resources = [entry["resource"] for entry in bundle_of(own)["entry"]]
    seen = {each["code"]["coding"][0]["code"]: each for each in resources if each["resourceType"] == "Observation"}
    assert seen["29463-7"]["valueQuantity"].items() >= {"value": 81.5, "code": "kg"}.items()
    assert seen["29463-7"]["effectiveDateTime"] == "2026-03-01T10:00:00+03:00"
    assert [part["valueQuantity"]["value"] for part in seen["85354-9"]["component"]] == [131, 84]
    assert seen["1558-6"]["valueQuantity"].items() >= {"comparator": ">", "value": 500, "code": "mg/dL"}.items()
    assert seen["1558-6"]["effectiveDateTime"] == "2026-03-02"
    assert seen["14749-6"]["valueQuantity"].items() >= {"comparator": "<", "value": 2.2}.items()
    assert "valueQuantity" not in seen["4548-4"]
    assert seen["clinic_outcome"]["valueCodeableConcept"]["coding"][0]["code"] == "diabetes"

    adult, child = (each for each in resources if each["resourceType"] == "RiskAssessment")
    risk = screener.screen(age=52, sex="f", height_cm=158, weight_kg=81.5, smoker=False, sbp=131, dbp=84).risk
    assert adult["prediction"][0]["probabilityDecimal"] == pytest.approx(100 * risk, abs=1e-3)
    assert "prediction" not in child


def test_what_is_corrected_or_erased_is_deleted_from_the_server(device):
    own = device()
    slip, gone = own.save(age=62, sex="m", fasting_glucose_mmol=15.4), own.save(age=30, sex="f")
    sent = {entry["request"]["url"]: entry["resource"] for entry in bundle_of(own)["entry"]}
    with own.open() as register:
        register.add([History([slip], own.screener).correct(slip["record_id"], fasting_glucose_mmol=5.4)])
    own.forget(gone["participant_code"])
    for entry in bundle_of(own)["entry"]:
        url, (kind, _, patient) = entry["request"]["url"], entry["request"]["url"].partition("?subject=Patient/")
        if entry["request"]["method"] == "PUT":
            sent[url] = entry["resource"]
        elif patient:
            sent = {key: old for key, old in sent.items() if not (key.startswith(kind) and patient in json.dumps(old))}
        else:
            del sent[url]
    assert sorted(each["valueQuantity"]["value"] for each in sent.values() if "valueQuantity" in each) == [5.4, 62]
    assert gone["participant_code"] not in json.dumps(sent)


def test_every_measure_has_a_code():
    assert MEASURES.keys() == {field.name for field in FIELDS if field.kind in ("number", "glucose")}
