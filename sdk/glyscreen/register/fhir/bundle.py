"""Visits as a FHIR R4 transaction bundle. Ids come from the records, so a server that gets it twice holds one copy."""

from collections.abc import Collection, Iterator
from itertools import pairwise
from typing import BinaryIO

import numpy as np

from glyscreen.history.codes import read_code
from glyscreen.history.fold import Folded, fold
from glyscreen.history.ids import content_id, is_random
from glyscreen.history.people import NOBODY, People
from glyscreen.history.records import Record
from glyscreen.register.fhir.resources import (
    TIME_ELEMENT,
    assessment_of,
    dumps,
    members_of,
    observed,
    patient_of,
    reference,
    time_of,
    uuid_of,
)
from glyscreen.register.store import Register
from glyscreen.result import Action
from glyscreen.screener import Screener


def _entry(kind: str, resource_id: str, members: str) -> str:
    return (
        f'{{"fullUrl":"urn:uuid:{resource_id}","resource":{{"resourceType":"{kind}","id":"{resource_id}",{members}}},'
        f'"request":{{"method":"PUT","url":"{kind}/{resource_id}"}}}}'
    )


def _deletion(url: str) -> str:
    return dumps({"request": {"method": "DELETE", "url": url}})


def _resource_key(visit: Record) -> str:
    """Format 1 knew the app's and ODK's visits by their content, and servers may hold them under that."""
    is_renamed = visit["record_id"].startswith(("w", "uuid:")) and "replaces" not in visit
    return content_id(visit, ["follows"]) if is_renamed else visit["record_id"]


def _visit_entries(visit: Record, key: str, problems: Collection[str], subject: str) -> Iterator[str]:
    time, basis = time_of(visit), []
    common = {kind: f'{subject},"{name}":"{time}"' if time else subject for kind, name in TIME_ELEMENT.items()}
    for name, kind, members in observed(visit, problems):
        basis.append(uuid_of(key, name))
        yield _entry(kind, basis[-1], f"{common[kind]},{members}")
    if visit.get("seen_action") in list(Action):
        members = members_of(assessment_of(visit) | ({"basis": list(map(reference, basis))} if basis else {}))
        yield _entry("RiskAssessment", uuid_of(key, "risk"), f"{common['RiskAssessment']},{members}")


def _key(record: Record) -> str:
    """A survey's own id, such as 17, is someone else's under the next code."""
    return (
        _resource_key(record)
        if is_random(record["record_id"])
        else f"{record['participant_code']} {record['record_id']}"
    )


def _page_entries(folded: Folded) -> Iterator[str]:
    people = folded.people
    records, problems = people.records.dicts(), folded.decisions.text()["problems"].tolist()
    first_version = {}
    for row in np.flatnonzero(people.shows != NOBODY).tolist():
        if "replaces" not in records[row]:
            first_version[int(people.shows[row])] = records[row]
    for code, (start, end) in zip(people.codes().tolist(), pairwise(people.starts.tolist()), strict=True):
        visits = [records[row] for row in people.rows[start:end]]
        # A survey's own number, such as 17, is someone else's in the next survey sent to the same server.
        patient = uuid_of(code if read_code(code) else _key(first_version.get(start, visits[0])))
        yield _entry("Patient", patient, members_of(patient_of(code, visits)))
        subject = members_of({"subject": reference(patient)})
        for visit, unusable in zip(visits, problems[start:end], strict=True):
            yield from _visit_entries(visit, _key(visit), unusable.decode().split(), subject)
    for row in np.setdiff1d(np.arange(len(records)), people.rows).tolist():  # corrected or withdrawn since
        key = _key(records[row])
        yield from (_deletion(f"{kind}/{uuid_of(key, name)}") for name, kind, _ in observed(records[row], ()))
        if "seen_action" in records[row]:
            yield _deletion(f"RiskAssessment/{uuid_of(key, 'risk')}")


def _entries(register: Register, screener: Screener) -> Iterator[str]:
    for page in register.pages():
        yield from _page_entries(fold(People.of(page), screener))
    for code in sorted(register.erasures().codes):
        yield from (_deletion(f"{kind}?subject=Patient/{uuid_of(code)}") for kind in reversed(TIME_ELEMENT))
        yield _deletion(f"Patient/{uuid_of(code)}")


def write_bundle(file: BinaryIO, register: Register, screener: Screener) -> None:
    """One entry to a line, and a page of people in memory at a time."""
    file.write(b'{"resourceType":"Bundle","type":"transaction"')
    opening, closing = ',"entry":[\n', "}\n"  # FHIR forbids an empty array
    for entry in _entries(register, screener):
        file.write((opening + entry).encode())
        opening, closing = ",\n", "\n]}\n"
    file.write(closing.encode())
