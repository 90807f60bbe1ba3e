import json
import random
import re
import sqlite3
import subprocess
import uuid
from contextlib import closing
from pathlib import Path

import pytest

from glyscreen import History
from glyscreen.decision.fields import FIELDS
from glyscreen.errors import GlyscreenError
from glyscreen.history.codes import code_from
from glyscreen.history.records import VISITS
from glyscreen.register.fhir.bundle import bundles, write_bundles
from glyscreen.register.fhir.codes import MEASURES
from glyscreen.result import Action

HERE = Path(__file__).parent
CODE, OTHER_CODE = code_from(1), code_from(2)
MEASURED = {"participant_code": "A", "age": "52", "sex": "f", "height_cm": "158", "weight_kg": "81,5", "smoker": "no"}
ROWS = [
    MEASURED | {"sbp": "131", "dbp": "84", "village": 'x"\n<b>', "recorded_at": "2026-03-01T10:00:00+03:00"},
    {"participant_code": "A", "fasting_glucose_mgdl": "HI", "hba1c_pct": "99", "recorded_at": "2026-03-02 10:00"},
    {"participant_code": "A", "clinic_outcome": "diabetes", "recorded_at": "last week"},
    {"participant_code": "B", "age": "9", "sex": "?", "random_glucose_mmol": "LO", "waist_cm": "60", "bmi": "thin"},
]


@pytest.fixture(scope="module")
def medplum(node_modules):
    command = ["node", HERE / "medplum.mjs"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8") as node:

        def ask(*words):
            print(json.dumps(words), file=node.stdin, flush=True)
            return json.loads(node.stdout.readline())

        yield ask


class Server:
    def __init__(self, medplum):
        self.ask = medplum
        self.ask("clear")

    def send(self, parts):
        """Medplum answers 404 to the deletion of what it does not hold, where R4 asks for success."""
        for part in parts:
            assert self.ask("validate", part) == []
            for entry, status in zip(part["entry"], self.ask("send", part, False), strict=True):
                assert status.startswith("2") or (entry["request"]["method"], status) == ("DELETE", "404")
            held = self.ask("held")
            sent = [held[entry["request"]["url"]] for entry in part["entry"] if "resource" in entry]
            assert references(sent) <= held.keys()
        return held

    def follow(self, device, most_entries=500):
        """Send an export twice, in two orders. The server must then hold what the export puts, and nothing else."""
        parts = export(device, most_entries)
        held = self.send(parts[::-1])
        assert self.send(random.Random(0).sample(parts, len(parts))) == held
        assert held.keys() == urls(parts, "PUT")
        assert urls(parts, "DELETE").isdisjoint(held)
        assert references(held) <= held.keys()
        return held


@pytest.fixture
def server(medplum):
    return Server(medplum)


@pytest.fixture
def own(device, table):
    own = device()
    own.take(table(*ROWS))
    return own


def export(device, most_entries=500):
    with device.open() as register:
        return list(map(json.loads, bundles(register, device.screener, most_entries)))


def urls(parts, method):
    return {
        entry["request"]["url"] for part in parts for entry in part["entry"] if entry["request"]["method"] == method
    }


def references(content):
    return set(re.findall(r'"reference": "(.*?)"', json.dumps(content)))


def values(held):
    return sorted(each["valueQuantity"]["value"] for each in held.values() if "valueQuantity" in each)


def patients(held):
    return {each["identifier"][0]["value"]: url for url, each in held.items() if url.startswith("Patient")}


def observations(device):
    resources = [entry["resource"] for entry in export(device)[0]["entry"]]
    return {each["code"]["coding"][0]["code"]: each for each in resources if each["resourceType"] == "Observation"}


def change(device, code, how, record_id, **cells):
    with device.open() as register:
        register.add([getattr(History(register.records(code), device.screener), how)(record_id, **cells)])


def random_record(draw, number):
    """Any answer may be missing, at either end of its range, beyond it or unreadable."""
    row = {"participant_code": f"P\x02{number // 2}", "village": draw.choice(["", "Ferry", "a\x01b", "गाँव 🏠"])}
    times = ["", "soon", "1970-01-01", "2026-03-01", "2026-03-01T10:00Z", "2026-03-01T10:00:00.5-15:00"]
    row |= {"recorded_at": draw.choice(times), "clinic_outcome": draw.choice(["", "", "diabetes hypertension"])}
    for field in FIELDS:
        usable = {"yes_no": ["yes", "no"], "choice": field.choices}.get(field.kind) or [field.low, field.high]
        row[field.name] = str(draw.choice([*usable, *usable, "", "", "", "9999", "what"]))
    row |= {"record_id": f"r{number:016}", "visit": VISITS[number % 2], "seen_action": draw.choice([*Action, ""])}
    row |= {"seen_risk": draw.choice(["", "0", "1", "7"]), "seen_model": "m\x03", "seen_reasons": "unheard\x04of"}
    return {name: cell for name, cell in row.items() if cell}


def test_any_register_meets_the_profiles(own, device, server):
    draw = random.Random(1)
    with own.open() as register:
        register.add(random_record(draw, number) for number in range(40))
    held = server.follow(own)
    assert values(held)[0] >= 0
    used = {each["code"]["coding"][0]["code"] for each in held.values() if "code" in each}
    assert used >= {measure.loinc for measure in MEASURES.values()} - {"8480-6", "8462-4"}
    (empty,) = export(device())
    assert "entry" not in empty
    assert server.ask("validate", empty) == []


@pytest.mark.parametrize(
    ("code", "spoil", "complaint"),
    [
        ("29463-7", lambda weight: weight.pop("effectiveDateTime"), "effective[x]"),
        ("29463-7", lambda weight: weight.update(effectiveDateTime="2026"), "vs-1"),
        ("85354-9", lambda pressure: pressure["component"].pop(), "DiastolicBP"),
        ("85354-9", lambda pressure: pressure["component"][0].update(pressure["component"][1]), "SystolicBP"),
        ("30525-0", lambda age: age.pop("status"), "status"),
    ],
)
def test_the_validator_sees_faults(own, medplum, code, spoil, complaint):
    spoil(resource := observations(own)[code])
    bundle = {"resourceType": "Bundle", "type": "collection", "entry": [{"resource": resource}]}
    assert complaint in " ".join(medplum("validate", bundle))


def test_values_units_and_times(own):
    seen = observations(own)
    assert seen["29463-7"]["valueQuantity"].items() >= {"value": 81.5, "code": "kg"}.items()
    assert seen["29463-7"]["effectiveDateTime"] == "2026-03-01T10:00:00+03:00"
    assert [part["valueQuantity"]["value"] for part in seen["85354-9"]["component"]] == [131, 84]
    assert seen["41604-0"]["valueQuantity"].items() >= {"comparator": ">", "value": 500, "code": "mg/dL"}.items()
    assert seen["41604-0"]["effectiveDateTime"] == "2026-03-02"
    assert seen["14743-9"]["valueQuantity"].items() >= {"comparator": "<", "value": 2.2}.items()
    assert seen["56114-2"]["_effectiveDateTime"]["extension"][0]["valueCode"] == "unknown"
    assert "valueQuantity" not in seen["4548-4"] | seen["bmi"]
    assert seen["clinic_outcome"]["valueCodeableConcept"]["coding"][0]["code"] == "diabetes"


def test_half_a_pressure_says_that_the_other_half_is_unknown(device):
    (own := device()).save(age=50, sex="f", sbp=150)
    upper, lower = observations(own)["85354-9"]["component"]
    assert upper["valueQuantity"]["value"] == 150
    assert lower["dataAbsentReason"]["coding"][0]["code"] == "unknown"


def test_the_assessment_has_the_risk_and_the_action(own, screener):
    resources = [entry["resource"] for entry in export(own)[0]["entry"]]
    adult, child = (each for each in resources if each["resourceType"] == "RiskAssessment")
    result = screener.screen(age=52, sex="f", height_cm=158, weight_kg=81.5, smoker=False, sbp=131, dbp=84)
    assert adult["prediction"][0]["probabilityDecimal"] == pytest.approx(100 * result.risk, abs=1e-3)
    assert adult["_mitigation"]["extension"][0]["valueCoding"]["code"] == result.action
    assert adult["code"] == child["code"]
    assert "prediction" not in child


def test_every_measure_has_a_code():
    assert MEASURES.keys() == {field.name for field in FIELDS if field.kind in ("number", "glucose")}


def test_each_part_stands_alone(own, table, medplum):
    long_history = [{"participant_code": "A", "sbp": 100 + day, "dbp": 80, "pulse": 70} for day in range(30)]
    own.take(table(*long_history, *(MEASURED | {"participant_code": f"C{number}"} for number in range(10))))
    parts, (whole,) = export(own, 25), export(own)
    assert urls(parts, "PUT") == urls([whole], "PUT")
    assert export(own, len(whole["entry"])) == [whole]
    for part in parts:
        names = [entry["fullUrl"] for entry in part["entry"]]
        assert len(set(names)) == len(names) <= 25
        assert all(uuid.UUID(name).urn == name for name in names)
        assert references(part) <= set(names)
        assert set(Server(medplum).ask("send", part, True)) == {"200"}
    Server(medplum).follow(own, 25)


def test_a_server_follows_corrections_withdrawals_and_erasures(device, server):
    own = device()
    slip, gone = own.save(age=62, sex="m", fasting_glucose_mmol=15.4), own.save(age=30, sex="f", pulse=70, sbp=120)
    mistaken = own.save(age=41, sex="f")
    later = own.save(slip["participant_code"], hba1c_pct=6.1)
    assert values(server.follow(own, 8)) == [6.1, 15.4, 30, 41, 62, 70]
    change(own, slip["participant_code"], "correct", slip["record_id"], fasting_glucose_mmol=5.4)
    assert values(server.follow(own, 8)) == [5.4, 6.1, 30, 41, 62, 70]
    change(own, slip["participant_code"], "withdraw", later["record_id"])
    change(own, mistaken["participant_code"], "withdraw", mistaken["record_id"])
    assert values(server.follow(own, 8)) == [5.4, 30, 62, 70]
    own.forget(gone["participant_code"])
    held = server.follow(own, 8)
    assert values(held) == [5.4, 62]
    assert patients(held).keys() == {slip["participant_code"]}


def test_an_erasure_from_another_device_reaches_visits_that_it_never_saw(device, server):
    office, phone = device(), device()
    code = phone.save(age=30, sex="f", pulse=70)["participant_code"]
    office.merge(phone)
    office.save(code, fasting_glucose_mmol=5.4)
    assert values(server.follow(office)) == [5.4, 30, 70]
    phone.forget(code)
    office.merge(phone)
    assert server.follow(office) == {}


def test_under_a_surveys_own_code_the_patient_lasts_until_erased(own, server):
    before = patients(server.follow(own))
    for record in own.records():
        if record["participant_code"] == "A" and "clinic_outcome" not in record:
            change(own, "A", "withdraw", record["record_id"])
            assert patients(server.follow(own)) == before
    own.forget("A")
    assert patients(server.follow(own)).keys() == {"B"}


def test_a_visit_that_moves_to_another_code_is_kept(device, table, server):
    own, row = device(), {"record_id": "r0123456789abcdef", "age": "50", "sex": "f"}
    own.take(table(row | {"participant_code": CODE, "pulse": "70"}))
    server.follow(own)
    own.take(table(row | {"participant_code": OTHER_CODE}))
    held = server.follow(own)
    assert (values(held), patients(held).keys()) == ([50], {OTHER_CODE})
    own.forget(CODE)
    assert server.follow(own) == held


@pytest.mark.parametrize("codes", [(CODE, OTHER_CODE), ("17", "18")])
def test_two_people_whose_rows_share_an_id_stay_apart(device, table, server, codes):
    own, row = device(), {"record_id": "r0123456789abcdef", "sex": "f"}
    own.take(
        table(row | {"participant_code": codes[0], "age": "50"}, row | {"participant_code": codes[1], "age": "60"})
    )
    held = server.follow(own)
    assert (values(held), patients(held).keys()) == ([50, 60], set(codes))


def test_an_erased_person_whom_this_register_never_exported_is_deleted_by_a_search(device, server):
    first, second = device(), device()
    code = first.save(age=30, sex="f", smoker="no")["participant_code"]
    assert len(server.follow(first)) == 4
    second.merge(first)
    second.forget(code)
    assert server.follow(second) == {}


def test_ids_and_the_ledger_stay_as_they_were_released(device, table):
    own = device()
    own.take(table({"participant_code": CODE, "record_id": "r0123456789abcdef", "age": "50", "sex": "f"}))
    own.take(table({"participant_code": "17", "village": "Ferry", "age": "60", "sex": "m"}))
    (erased := device()).merge(own)
    erased.forget(CODE, "17")
    with closing(sqlite3.connect(f"{erased.path}-fhir")) as ledger:
        ledger.executescript((HERE / "fhir_ledger.sql").read_text())
    assert urls(export(erased), "DELETE") == urls(export(own), "PUT")


def test_a_damaged_ledger_is_named(own):
    Path(f"{own.path}-fhir").write_text("not a database" * 20)
    with pytest.raises(GlyscreenError, match="delete it and export again"):
        export(own)


def test_files_are_private_and_take_the_place_of_the_last_export(own, table, tmp_path):
    def written():
        with own.open() as register:
            paths = write_bundles(folder / "b[1].json", register, own.screener)
        assert set(folder.iterdir()) == {*paths, folder / "b[1].2026.json"}
        assert {path.stat().st_mode & 0o777 for path in [*paths, Path(f"{own.path}-fhir")]} == {0o600}
        assert [json.loads(path.read_bytes()) for path in paths] == export(own)
        return [path.name for path in paths]

    (folder := tmp_path / "out").mkdir()
    (folder / "b[1].2026.json").touch()
    assert written() == ["b[1].json"]
    own.take(table(*(MEASURED | {"participant_code": f"C{number}"} for number in range(100))))
    assert written() == ["b[1].part0001.json", "b[1].part0002.json"]
    assert len(export(own)[0]["entry"]) in range(495, 501)
    own.path = tmp_path / "another.sqlite"
    assert written() == ["b[1].json"]


def test_the_command_names_its_parts_and_prints_a_bundle_to_a_line(own, table, cli, tmp_path):
    command = ("register", "export", "--format", "fhir", "--register", own.path)
    cli(*command, "-o", "b.json")
    assert json.loads((tmp_path / "b.json").read_bytes()) == json.loads(cli(*command).stdout) == export(own)[0]
    own.take(table(*(MEASURED | {"participant_code": f"C{number}"} for number in range(100))))
    assert "b.part0001.json to b.part0002.json" in cli(*command, "-o", "b.json").stderr
    assert list(map(json.loads, cli(*command).stdout.splitlines())) == export(own)
