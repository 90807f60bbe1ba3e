"""Made-up histories, each with the most pressing need that it must end in."""

import csv
from collections import defaultdict
from pathlib import Path

CASES_FILE = Path(__file__).with_name("history-cases.csv")
RECORDS, EXPECTED = defaultdict(list), {}
with open(CASES_FILE, newline="", encoding="utf-8") as file:
    for row in csv.DictReader(file):
        case = row.pop("case")
        EXPECTED[case] = row.pop("expected_need"), row.pop("expected_due_by")
        RECORDS[case].append({name: text for name, text in row.items() if text})
