"""Run the commands of docs/campaign.md, as they stand there, on a made-up campaign."""

import csv
import json
import re
import shlex
import tomllib
from collections import Counter
from pathlib import Path

import pytest

from central.stand_in import StandIn
from glyscreen.history.codes import new_code
from glyscreen.model import load_model
from report import simulated

PAGE = (Path(__file__).parents[2] / "docs" / "campaign.md").read_text(encoding="utf-8")
CORRECTED, ERASED, ATTENDED, ABSENT = dict.fromkeys(re.findall(r"\d{4}-\d{4}-\d{4}", PAGE))
CLINICS = {"Ferry": "Ferry health centre", "Hilltop": "District hospital"}


def table(path):
    with open(path, newline="", encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


def screenings(people, seed, month):
    """Two thirds are in Collect, and W01 has the app."""
    rows = simulated.programme(simulated.population(people, seed), audit_share=0.1, seed=seed)
    rows = [row for row in rows if row["visit"] == "screening"]
    for number, row in enumerate(rows):
        village = list(CLINICS)[number % 2]
        row |= {"participant_code": new_code(), "worker": f"W0{number % 3 + 1}", "village": village}
        row |= {
            "recorded_at": row["recorded_at"].replace("2026-03", month),
            "extra_insured": ("no", "yes")[number % 5 < 2],
        }
        row["referred_to"] = CLINICS[village] if float(row["fasting_glucose_mmol"] or 0) >= 7 else ""
    return rows


class Coordinator:
    def __init__(self, cli, folder, central):
        self._cli, self.folder, self.central = cli, folder, central
        self.said = {}

    def follow(self, step):
        """Every block under one numbered heading, in order."""
        (section,) = re.findall(rf"(?ms)^## {step}\. .*?(?=^## |\Z)", PAGE)
        blocks = re.findall(r"(?s)```(\w+)\n(.*?)```", section)
        for kind, text in sorted(blocks, key=lambda block: block[0] != "csv"):
            {"sh": self._run, "toml": self._edit, "csv": (self.folder / "findings.csv").write_text}[kind](text)

    def _run(self, lines):
        for program, *words in map(shlex.split, lines.splitlines()):
            if program == "cd":
                self.folder /= words[0]
                continue
            expanded = [each for word in words for each in (sorted(self.folder.glob(word)) if "*" in word else [word])]
            done = self._cli(*expanded, env=self.central.env, cwd=self.folder)
            self.said[" ".join(words[:2])] = done.stdout + done.stderr

    def _edit(self, lines):
        path = self.folder / "programme.toml"
        text = lines.replace("https://central.example.org", self.central.url)
        if "name" not in tomllib.loads(lines):
            text = path.read_text()
            for line in lines.splitlines():
                text = re.sub(rf"(?m)^{line.split()[0]} = .*", line, text)
        path.write_text(text)

    def send(self, rows, file):
        (self.folder / "inbox").mkdir(exist_ok=True)
        simulated.write(self.folder / "inbox" / file, [row for row in rows if row["worker"] == "W01"])
        contact = {"contact_name": "Name-to-hide"}
        return [self.central.submit(row | contact) for row in rows if row["worker"] != "W01"]

    def people(self):
        self._cli("register", "list", "-o", "list.csv", cwd=self.folder)
        return {row["participant_code"]: row for row in table(self.folder / "list.csv")}


@pytest.fixture
def coordinator(cli, tmp_path):
    with StandIn() as central:
        yield Coordinator(cli, tmp_path, central)


def test_a_campaign_from_its_plan_to_its_second_round(coordinator, tmp_path):
    central, folder = coordinator.central, tmp_path / "lake"
    coordinator.follow(1)
    coordinator.follow(2)
    assert "Hilltop" in central.form.xml and "Hilltop" in (folder / "app" / "index.html").read_text()

    first = screenings(1500, 0, "2026-03")
    referred = [row for row in first if row["referred_to"] and row["recorded_at"] < "2026-03-15"]
    in_collect, in_app = ([row for row in referred if (row["worker"] == "W01") == is_app] for is_app in (False, True))
    for row, code in zip((*in_collect[:3], in_app[0]), (CORRECTED, ERASED, ABSENT, ATTENDED), strict=True):
        row["participant_code"] = code
    keys = coordinator.send(first, "W01-march.csv")
    slip = {"participant_code": CORRECTED, "visit": "follow_up", "recorded_at": "2026-03-16T09:00:00+03:00"}
    central.submit(slip | {"worker": "W02", "sbp": 190, "dbp": 100})
    central.review(keys[-1], "rejected")
    coordinator.follow(3)
    people = coordinator.people()
    assert (len(people), people[CORRECTED]["need"]) == (len(first) - 1, "clinic_today")
    assert "Coverage by village" in (folder / "report.html").read_text()

    coordinator.follow(4)
    coordinator.follow(5)
    assert {CORRECTED, ATTENDED, ABSENT} <= {row["participant_code"] for row in table(folder / "overdue.csv")}
    people = coordinator.people()
    assert [people[code]["need"] for code in (CORRECTED, ATTENDED, ABSENT)] == ["", "glucose_recheck", "clinic"]
    assert (ERASED in people, central.entity(ERASED)) == (False, None)
    assert {row["participant_code"] for row in table(folder / "W01.csv") if row["clinic_outcome"]} == {ATTENDED}

    coordinator.follow(6)
    screened = Counter(person["village"] for person in people.values())
    counts = {
        (row["period"], row["group"], row["indicator"]): int(row["value"]) for row in table(folder / "counts.csv")
    }
    assert (counts["2026-03", "all", "screened"], counts["2026-04", "all", "screened"]) == (len(people), 0)
    assert counts["2026-03", "all", "diabetes_confirmed"] == 1
    values = json.loads((folder / "return.json").read_text())["dataValues"]
    in_march = [each for each in values if (each["period"], each["dataElement"]) == ("202603", "Ix2HsbDMLea")]
    assert sorted(int(each["value"]) for each in in_march) == sorted(screened.values())

    coordinator.follow(7)
    adapted = load_model(folder / "round2.tflite")
    assert (adapted.settings["audit_share"], adapted.settings["locally_calibrated"]) == (pytest.approx(0.1), 1)
    assert load_model(folder / "round1.tflite").version in coordinator.said["adapt --strips"]

    form = central.form
    coordinator.send(screenings(90, 1, "2026-09"), "W01-september.csv")
    coordinator.follow(3)
    coordinator.follow(8)
    assert (central.form.id, adapted.version in central.form.xml) == (form.id, True)
    assert len(coordinator.people()) == len(people) + 90
    assert adapted.version in (folder / "round2.html").read_text()
    assert ABSENT in {row["participant_code"] for row in table(folder / "due.csv")}
    assert [path for path in tmp_path.rglob("*") if path.is_file() and b"Name-to-hide" in path.read_bytes()] == []
