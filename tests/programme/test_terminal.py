"""A worker with a Raspberry Pi, under a programme."""

import csv
import io
import json
import os
import pty
import subprocess

import pytest

PROGRAMME = """
keep_contacts = true
glucose_unit = "mmol"
workers = ["W1", "W2"]
clinics = ["Lake clinic", "Hospital"]
[villages]
Ferry = { clinic = "Lake clinic" }
"Ségou" = {}
[questions]
insured = {}
work = { choices = ["Farming", "Fishing, by net"] }
"""
WOMAN = ("--age", 52, "--sex", "f", "--consent", "yes")


@pytest.fixture(autouse=True)
def programme(tmp_path):
    (tmp_path / "programme.toml").write_text(PROGRAMME, encoding="utf-8")


@pytest.fixture
def at_terminal(glyscreen_command, tmp_path):
    def run(*arguments, keys=""):
        keyboard, terminal = pty.openpty()
        os.write(keyboard, keys.encode())
        environment = os.environ | {"XDG_DATA_HOME": str(tmp_path / "data")}
        command = [glyscreen_command, *arguments]
        subprocess.run(command, stdin=terminal, stdout=terminal, cwd=tmp_path, env=environment, timeout=60, check=True)
        shown = os.read(keyboard, 1 << 16).decode()
        os.close(keyboard)
        os.close(terminal)
        return shown

    return run


def rows(done):
    return list(csv.DictReader(io.StringIO(done.stdout.removeprefix("\ufeff"))))


def saved(cli, *options):
    return json.loads(cli("register", "add", "--json", *options).stdout)["participant_code"]


def test_lists_are_held_to_and_the_worker_and_village_remembered(cli):
    refused = cli("register", "add", *WOMAN, "--village", "Fery", "--danger-signs", "yes", status=2)
    assert ("Ferry, Ségou" in refused.stderr, "URGENT" in refused.stdout) == (True, True)
    saved(cli, *WOMAN, "--worker", "w2", "--village", "segou")
    assert "As last time: worker W2, village Ségou" in cli("register", "add", *WOMAN).stderr
    assert [(row["worker"], row["village"]) for row in rows(cli("register", "list"))] == [("W2", "Ségou")] * 2


def test_own_answers_travel_in_exports_without_the_programme(cli, tmp_path):
    code = saved(cli, *WOMAN, "--extra", "insured=N", "--extra", "work=fishing, by net")
    assert "Farming" in cli("register", "add", *WOMAN, "--extra", "work=none of these", status=2).stderr
    cli("register", "correct", code, "--extra", "insured=yes")
    cli("register", "export", "-o", "out.csv")
    (tmp_path / "programme.toml").unlink()
    cli("register", "import", "out.csv", "--register", "office.sqlite")
    exported = rows(cli("register", "export", "--register", "office.sqlite"))
    assert [(row["extra_insured"], row["extra_work"]) for row in exported] == [
        ("no", "Fishing, by net"),
        ("yes", "Fishing, by net"),
    ]


def test_referrals_are_chased_by_clinic(cli):
    high = (*WOMAN, "--fasting-glucose-mmol", 8.2, "--village", "Ferry")
    late = saved(cli, *high, "--date", "2026-01-05")
    elsewhere = saved(cli, *high, "--clinic", "hospital")
    corrected = saved(cli, *WOMAN)

    def due(*options):
        return [(row["participant_code"], row["referred_to"]) for row in rows(cli("register", "due", *options))]

    assert due("--referrals") == [(late, "Lake clinic"), (elsewhere, "Hospital")]
    assert due("--referrals", "--overdue") == due("--clinic", "lake clinic") == [(late, "Lake clinic")]
    cli("register", "correct", corrected, "--sbp", 170, "--dbp", 100)
    assert due("--clinic", "lake clinic") == [(late, "Lake clinic"), (corrected, "Lake clinic")]
    cli("register", "correct", corrected, "--village", "segou")
    assert "1 referral(s) have no clinic" in cli("register", "due", "--clinic", "Hospital").stderr


def test_the_due_list_shows_the_reading_that_referred_beside_a_later_one(cli):
    code = saved(cli, *WOMAN, "--fasting-glucose-mmol", 7.4)
    saved(cli, "--code", code, "--sbp", 165, "--dbp", 90)
    assert rows(cli("register", "due"))[0]["readings"] == "fasting_glucose_mmol 7.4; then sbp 165, dbp 90"


def test_an_export_for_a_worker_has_their_people_whole_and_every_erasure(cli):
    own, other, erased = (saved(cli, *WOMAN, "--worker", worker) for worker in ("W1", "W2", "W2"))
    cli("register", "outcome", own, "no_diabetes")
    cli("register", "forget", erased)
    exported = rows(cli("register", "export", "--worker", "w1"))
    assert sorted((row["visit"], row["participant_code"]) for row in exported) == [
        ("erased", erased),
        ("follow_up", own),
        ("screening", own),
    ]
    assert other in cli("register", "export", "--worker", "W2").stdout
    assert ".csv" in cli("register", "export", "--worker", "W1", "-o", "all.sqlite", status=2).stderr


def test_contacts_stay_on_the_device_and_go_with_an_erasure(cli, tmp_path, at_terminal):
    code = saved(cli, *WOMAN, "--name", "Name-to-hide", "--phone", "0700")
    cli("register", "correct", code, "--phone", "0799")
    assert "Name-to-hide  0799" in at_terminal("register", "due")
    assert "Name: Name-to-hide" in cli("register", "show", code).stdout
    cli("register", "export", "-o", "copy.sqlite")
    cli("register", "due", "-o", "due.csv")

    def holders():
        return [path for path in tmp_path.rglob("*") if path.is_file() and b"Name-to-hide" in path.read_bytes()]

    assert [(path.name, path.stat().st_mode & 0o777) for path in holders()] == [("register.sqlite-notebook", 0o600)]
    cli("register", "forget", code, "--register", "copy.sqlite")
    cli("register", "merge", "copy.sqlite")
    assert holders() == []


def test_the_interview_asks_what_the_programme_adds(cli, at_terminal):
    who, man, pressure = "y\nb\nfer\n", "n\n66\nm\n" + "\n" * 9, "\n" * 3
    shown = at_terminal("screen", "--save", keys=f"{who}{man}{pressure}\nd\n8.2\n\n\ny\nb\nName-to-hide\n0700\n")
    assert "Clinic to go to: Lake clinic" in shown
    (record,) = rows(cli("register", "export"))
    wanted = {"worker": "W2", "village": "Ferry", "fasting_glucose_mmol": "8.2", "extra_insured": "yes"}
    assert {name: record[name] for name in wanted} == wanted
    assert "Name-to-hide" in cli("register", "show", record["participant_code"]).stdout
