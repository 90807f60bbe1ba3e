"""Whatever happens on the devices, and however it reaches the office, all end with the same people and needs."""

import csv
import random

import pytest

from glyscreen import History, Screener
from glyscreen.batch import screen_file
from glyscreen.columns.options import ReadOptions
from glyscreen.files.writing import write_table
from glyscreen.history.needs import NEEDS, REFERRALS
from glyscreen.history.records import COLUMNS, findings
from history.campaign import Campaign
from register.devices import Device
from web.app_history import needs_in_app

SEEDS = range(12)


@pytest.fixture(scope="module")
def campaigns(screener):
    adapted = Screener(screener.model.with_settings(threshold=0.08, audit_share=0.3))
    return [Campaign(seed, [screener, screener, adapted]) for seed in SEEDS]


def by_code(records):
    people = {}
    for record in records:
        people.setdefault(record["participant_code"], {})[record["record_id"]] = record
    return {code: list(own.values()) for code, own in people.items()}


def everything(campaign):
    return by_code(record for export in campaign.exports for record in export)


def written(path, records):
    write_table(path, COLUMNS, ([record.get(name, "") for name in COLUMNS] for record in records))
    return path


def needs_of(history):
    return [(need.name, str(need.due_by or "")) for need in history.needs]


def may_close(record):
    return findings(record.get("clinic_outcome", "")) or "replaces" in record or record["visit"] == "erased"


@pytest.mark.parametrize("seed", SEEDS)
def test_every_office_ends_the_same_and_only_a_finding_a_correction_or_an_erasure_removes_a_referral(
    campaigns, seed, screener, tmp_path
):
    campaign, order = campaigns[seed], random.Random(seed)
    files = {written(tmp_path / f"{n}.csv", export): export for n, export in enumerate(campaign.exports) if export}
    office, other, merger = (Device(tmp_path / f"{name}.sqlite", screener) for name in ("office", "other", "merger"))
    arrived, before = [], {}
    for file in order.sample([*files, *files], 2 * len(files)):
        office.take(file)
        arrived += files[file]
        now = office.needs()
        for code, need in before.items():
            if need in REFERRALS and now.get(code) not in (need, REFERRALS[0]):
                assert any(map(may_close, by_code(arrived)[code]))
        before = now
    for number, file in enumerate(order.sample(list(files), len(files))):
        (other if number % 2 else merger).take(file)
    merger.merge(other)
    assert merger.records() == office.records()

    histories = {code: History(records, screener) for code, records in everything(campaign).items()}
    expected = {code: [*needs_of(history), ("", "")][0] for code, history in histories.items() if history.visits}
    assert {row["participant_code"]: (row["need"], row["due_by"]) for row in office.people()} == expected

    screen_file(office.export(tmp_path / "all.csv"), tmp_path / "out.csv", screener, ReadOptions(), len)
    with open(tmp_path / "out.csv", encoding="utf-8-sig", newline="") as file:
        actions = {row["record_id"]: row["action"] for row in csv.DictReader(file)}
    for history in histories.values():
        if len(history.visits) > 1:
            action, need = actions[history.visits[-1]["record_id"]], expected[history.code][0]
            assert action == history.result.action
            assert (
                action == NEEDS[need]
                if need not in ("", "rescreen")
                else action in ("routine", "not_screened", "advise")
            )


def test_a_phone_that_holds_any_export_or_all_of_them_agrees_with_the_office(campaigns, screener):
    people = [records for campaign in campaigns for records in everything(campaign).values()]
    people += [records for campaign in campaigns for records in by_code(campaign.exports[0]).values()]
    in_app = [list(map(tuple, needs)) for needs in needs_in_app(people)]
    assert in_app == [needs_of(History(records, screener)) for records in people]
    assert {need for needs in in_app for need, _ in needs} == set(NEEDS)
