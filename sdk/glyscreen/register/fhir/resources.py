"""What a record holds, as the members of FHIR R4 resources."""

import hashlib
import json
from collections.abc import Collection, Iterator, Sequence
from datetime import datetime
from functools import lru_cache
from typing import Any

from glyscreen.columns.cells import encoder
from glyscreen.decision.answers import METER_LIMITS, encode, parse_number
from glyscreen.decision.coding import UNKNOWN
from glyscreen.decision.fields import FIELD
from glyscreen.history.clock import moment
from glyscreen.history.records import CLINIC_OUTCOMES, Record
from glyscreen.languages import load_language

Json = dict[str, Any]

LOINC, UCUM, OWN = "http://loinc.org", "http://unitsofmeasure.org", "urn:glyscreen:"
HL7 = "http://terminology.hl7.org/CodeSystem/"
# LOINC and UCUM. Glucose has the codes for plasma: a visit does not say whether a meter or a laboratory gave it.
MEASURES = {
    "age": ("30525-0", "a"),
    "height_cm": ("8302-2", "cm"),
    "weight_kg": ("29463-7", "kg"),
    "waist_cm": ("8280-0", "cm"),
    "bmi": ("39156-5", "kg/m2"),
    "sbp": ("8480-6", "mm[Hg]"),
    "dbp": ("8462-4", "mm[Hg]"),
    "pulse": ("8867-4", "/min"),
    "fasting_glucose_mmol": ("14771-0", "mmol/L"),
    "fasting_glucose_mgdl": ("1558-6", "mg/dL"),
    "random_glucose_mmol": ("14749-6", "mmol/L"),
    "random_glucose_mgdl": ("2345-7", "mg/dL"),
    "ogtt_2h_mmol": ("14995-5", "mmol/L"),
    "ogtt_2h_mgdl": ("1518-0", "mg/dL"),
    "hba1c_pct": ("4548-4", "%"),
    "hba1c_mmolmol": ("59261-8", "mmol/mol"),
}
PRESSURE_PANEL, PRESSURE = "85354-9", ("sbp", "dbp")
CATEGORY = {"age": "survey", **dict.fromkeys(("height_cm", "weight_kg", "waist_cm", "bmi", "pulse"), "vital-signs")}
YES_OR_NO = {name for name, field in FIELD.items() if field.kind == "yes_no"}
TIME_ELEMENT = {
    "Observation": "effectiveDateTime",
    "QuestionnaireResponse": "authored",
    "RiskAssessment": "occurrenceDateTime",
}
CACHED_PARTS = 8192
_say = load_language()
dumps = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), check_circular=False).encode


def _concept(system: str, code: str, text: str | None = None) -> Json:
    return {"coding": [{"system": system, "code": code}]} | ({"text": text} if text else {})


def uuid_of(*parts: str) -> str:
    """Version 8, which RFC 9562 keeps for ids from a hash of one's own choice."""
    digits = hashlib.sha256(" ".join(parts).encode()).hexdigest()
    return f"{digits[:8]}-{digits[8:12]}-8{digits[12:15]}-8{digits[15:18]}-{digits[18:30]}"


def reference(resource_id: str) -> Json:
    return {"reference": f"urn:uuid:{resource_id}"}


def time_of(visit: Record) -> str:
    """FHIR allows a time of day only with its zone."""
    if (when := moment(visit.get("recorded_at", ""))) is None:
        return ""
    time = datetime.fromisoformat(visit["recorded_at"])
    return time.date().isoformat() if when.instant is None else time.isoformat(timespec="seconds")


def _measure(name: str, value: float | None) -> Json:
    """The code and value of an observation or a component. None is a value that could not be used."""
    field, (loinc, unit) = FIELD[name], MEASURES[name]
    measure = {"code": _concept(LOINC, loinc, _say.texts[f"question.{name}"])}
    if value is None:
        return measure | {"dataAbsentReason": _concept(f"{HL7}data-absent-reason", "error")}
    quantity: Json = {"value": value, "unit": field.unit, "system": UCUM, "code": unit}
    if field.kind == "glucose" and value in (field.low, field.high):
        # LO and HI are not numbers. These bounds hold for every meter.
        is_high = value == field.high
        quantity |= {"value": METER_LIMITS[field.unit][is_high], "comparator": "<>"[is_high]}
    return measure | {"valueQuantity": quantity}


def members_of(content: Json) -> str:
    """An object's JSON without its braces. Most of a bundle repeats, so it is put together from such parts."""
    return dumps(content)[1:-1]


def _observation(category: str, content: Json) -> str:
    return members_of({"status": "final", "category": [_concept(f"{HL7}observation-category", category)], **content})


@lru_cache(maxsize=CACHED_PARTS)
def _single(name: str, value: float | None) -> str:
    return _observation(CATEGORY.get(name, "laboratory"), _measure(name, value))


@lru_cache(maxsize=CACHED_PARTS)
def _pressure(*readings: tuple[str, float | None]) -> str:
    components = [_measure(*reading) for reading in readings]
    return _observation("vital-signs", {"code": _concept(LOINC, PRESSURE_PANEL), "component": components})


@lru_cache(maxsize=CACHED_PARTS)
def _response(*answers: tuple[str, bool]) -> str:
    items = [
        {"linkId": name, "text": _say.texts[f"question.{name}"], "answer": [{"valueBoolean": answer}]}
        for name, answer in answers
    ]
    return members_of({"status": "completed", "item": items})


def observed(visit: Record, problems: Collection[str]) -> Iterator[tuple[str, str, str]]:
    """Each one's name, resource type and own members."""
    coded = {name: encoder(field)(visit[name]) for name, field in FIELD.items() if name in visit}
    values = {name: None if name in problems else value for name, value in coded.items() if value != UNKNOWN}
    for name, value in values.items():
        if name in MEASURES and name not in PRESSURE:
            yield name, "Observation", _single(name, value)
    if readings := [(name, values[name]) for name in PRESSURE if name in values]:
        yield "pressure", "Observation", _pressure(*readings)
    if answers := [(name, value == 1) for name, value in values.items() if name in YES_OR_NO and value is not None]:
        yield "answers", "QuestionnaireResponse", _response(*answers)
    outcomes = visit.get("clinic_outcome", "").split()
    for number, outcome in enumerate(outcomes if set(outcomes).issubset(CLINIC_OUTCOMES) else ()):
        question = _concept(f"{OWN}observation", "clinic_outcome", _say("record.clinic_outcome"))
        found = _concept(f"{OWN}clinic-outcome", outcome, _say(f"choice.{outcome}"))
        members = _observation("survey", {"code": question, "valueCodeableConcept": found})
        yield f"outcome{number or ''}", "Observation", members


def assessment_of(visit: Record) -> Json:
    action = visit["seen_action"]
    reasons = " ".join(_say.texts.get(f"reason.{code}", code) for code in visit.get("seen_reasons", "").split())
    assessment = {
        "status": "final",
        "code": _concept(f"{OWN}action", action, action),
        "method": {"text": f"glyscreen {visit.get('seen_model', '')}".strip()},
        "mitigation": _say(f"action.{action}"),
        "note": [{"text": f"{reasons} {_say('disclaimer')}".strip()}],
    }
    if (risk := parse_number(visit.get("seen_risk", ""))) is None or not 0 <= risk <= 1:
        return assessment
    prediction = {
        "outcome": {"text": "Undiagnosed diabetes"},
        "probabilityDecimal": round(100 * risk, 4),  # R4's invariant ras-2 reads it as a percentage
        "rationale": "In percent, from the questions and measurements alone.",
    }
    if "locally_calibrated=1" not in visit.get("seen_settings", ""):
        prediction["rationale"] = f"{prediction['rationale']} Not known to be calibrated to this population."
    return assessment | {"prediction": [prediction]}


def patient_of(code: str, visits: Sequence[Record]) -> Json:
    sexes = [sex for visit in visits if (sex := encode(FIELD["sex"], visit.get("sex"))) >= 0]
    villages = [{"city": visit["village"]} for visit in visits if "village" in visit]
    return {
        "identifier": [{"system": f"{OWN}participant-code", "value": code}],
        "gender": FIELD["sex"].choices[int(sexes[-1])] if sexes else "unknown",
        **({"address": villages[:1]} if villages else {}),
    }
