"""The standard codes for what a visit measures."""

from typing import NamedTuple

LOINC, SNOMED, UCUM = "http://loinc.org", "http://snomed.info/sct", "http://unitsofmeasure.org"
HL7_CODES, HL7_EXTENSIONS = "http://terminology.hl7.org/CodeSystem/", "http://hl7.org/fhir/StructureDefinition/"
OWN = "urn:glyscreen:"
VITAL, LABORATORY, SURVEY = "vital-signs", "laboratory", "survey"


class Measure(NamedTuple):
    loinc: str
    ucum: str
    category: str
    snomed: str = ""


# A record does not say how a value was taken, so each code names the way that a worker takes it.
MEASURES = {
    "age": Measure("30525-0", "a", SURVEY),
    "height_cm": Measure("8302-2", "cm", VITAL),
    "weight_kg": Measure("29463-7", "kg", VITAL),
    # LOINC's is at the top of the hip bone, as in NHANES. SNOMED's names no site.
    "waist_cm": Measure("56114-2", "cm", VITAL, snomed="276361009"),
    "bmi": Measure("39156-5", "kg/m2", VITAL),
    "sbp": Measure("8480-6", "mm[Hg]", VITAL),
    "dbp": Measure("8462-4", "mm[Hg]", VITAL),
    "pulse": Measure("8867-4", "/min", VITAL),
    # Capillary blood by glucometer, so that no clinic takes a strip for the laboratory test that confirms diabetes.
    "fasting_glucose_mmol": Measure("14770-2", "mmol/L", LABORATORY),
    "fasting_glucose_mgdl": Measure("41604-0", "mg/dL", LABORATORY),
    "random_glucose_mmol": Measure("14743-9", "mmol/L", LABORATORY),
    "random_glucose_mgdl": Measure("41653-7", "mg/dL", LABORATORY),
    "hours_since_meal": Measure("55420-4", "h", SURVEY),
    # Serum or plasma, 2 hours after 75 g.
    "ogtt_2h_mmol": Measure("14995-5", "mmol/L", LABORATORY),
    "ogtt_2h_mgdl": Measure("1518-0", "mg/dL", LABORATORY),
    "hba1c_pct": Measure("4548-4", "%", LABORATORY),
    "hba1c_mmolmol": Measure("59261-8", "mmol/mol", LABORATORY),
}
PRESSURE_PANEL, PRESSURE = "85354-9", ("sbp", "dbp")
