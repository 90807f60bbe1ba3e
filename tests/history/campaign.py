"""A random campaign: several devices with clocks of their own, which pass exports to each other at any moment."""

import random
from collections import defaultdict
from datetime import UTC, datetime, timedelta, timezone
from unittest import mock

from glyscreen import History
from glyscreen.history.erasure import erasure
from glyscreen.history.needs import REFERRALS
from glyscreen.history.records import CLINIC_OUTCOMES

START = datetime(2026, 1, 5, 8, tzinfo=UTC)
CLOCKS = (
    *[lambda time: time.astimezone(timezone(timedelta(hours=3))).isoformat()] * 3,
    lambda time: time.date().isoformat(),
    lambda time: (time - timedelta(days=20454)).isoformat(),  # 1970
    lambda time: (time - timedelta(days=400)).isoformat(),
    lambda time: (time + timedelta(days=30000)).isoformat(),
    lambda time: "",
)
PEOPLE = (
    {"age": 62, "sex": "male", "height_cm": 165, "weight_kg": 95},
    {"age": 24, "sex": "female", "height_cm": 165, "weight_kg": 55},
    {"age": 17, "sex": "female"},
    {"age": 55, "sex": "female", "diagnosed_diabetes": "yes"},
)
READINGS = (
    *({"fasting_glucose_mmol": reading} for reading in (4.8, 4.8, 6.4, 7.4, 24, 2.8, "E5")),
    *({"random_glucose_mgdl": reading} for reading in (65, 105, 150, 230, ">600")),
    *({"sbp": sbp, "dbp": 85} for sbp in (120, 148, 148, 165)),
    *({name: "yes"} for name in ("symptoms", "pregnant", "diagnosed_diabetes", "sent_to_clinic")),
    {"hba1c_pct": 6},
    {},
)


def referral(history):
    """2 for a clinic today, 1 for a clinic, and 0 for neither."""
    return (2 - REFERRALS.index(need.name)) if (need := history.need) and need.name in REFERRALS else 0


class Campaign:
    """`exports` has what each device held whenever it exported, and at the end."""

    def __init__(self, seed, screeners, events=45):
        self._random, self._time = random.Random(seed), START
        self._screeners, self._clocks = screeners, [self._random.choice(CLOCKS) for _ in screeners]
        self._held = [defaultdict(dict) for _ in screeners]
        self.codes, self.exports = [], []
        kinds = [self._screen] * 2 + [self._follow_up] * 8 + [self._find, self._correct, self._exchange] * 3
        kinds += [self._withdraw]
        draws = {"randbits": self._random.getrandbits, "SystemRandom": lambda: self._random}
        with mock.patch.multiple("secrets", token_hex=lambda size: self._random.randbytes(size).hex(), **draws):
            self._screen(0)
            for _ in range(events):
                self._time += timedelta(minutes=self._random.choice([15, 600, 2000, 30_000]))
                event = self._erase if self._random.random() < 0.015 else self._random.choice(kinds)
                event(self._random.randrange(len(screeners)))
        for device in range(len(screeners)):
            self._export(device)

    def _history(self, device, code):
        return History(self._held[device][code].values(), self._screeners[device])

    def _someone(self, device):
        code = self._random.choice(self.codes)
        history = self._history(device, code)
        return code, None if any(record["visit"] == "erased" for record in history.records) else history

    def _add(self, device, history, **cells):
        record = history.add(**cells, recorded_at=self._clocks[device](self._time), device=f"device-{device}")
        if not self._clocks[device](self._time):
            del record["recorded_at"]
        self._keep(device, record)

    def _keep(self, device, record):
        self._held[device][record["participant_code"]][record["record_id"]] = record

    def _readings(self):
        return self._random.choice(READINGS) | self._random.choice(READINGS)

    def _screen(self, device):
        history = History([], self._screeners[device])
        self.codes.append(history.code)
        self._add(device, history, **self._random.choice(PEOPLE) | self._readings())

    def _follow_up(self, device):
        code, history = self._someone(device)
        if history:
            before, visit = referral(history), self._random.choice(["follow_up"] * 6 + ["screening"])
            who = {} if history.visits else self._random.choice(PEOPLE)
            self._add(device, history, participant_code=code, visit=visit, **who | self._readings())
            assert referral(history) >= before, "a visit took away a referral"

    def _find(self, device):
        code, history = self._someone(device)
        if history:
            cells = self._random.choice([{}, {}, {"typed_later": "yes"}, self._readings()])
            outcome = self._random.choice(CLINIC_OUTCOMES)
            self._add(device, history, participant_code=code, visit="follow_up", clinic_outcome=outcome, **cells)

    def _correct(self, device):
        _, history = self._someone(device)
        if history and history.visits:
            self._keep(device, history.correct(self._random.choice(history.visits)["record_id"], **self._readings()))

    def _withdraw(self, device):
        _, history = self._someone(device)
        if history and history.visits:
            self._keep(device, history.withdraw(self._random.choice(history.visits)["record_id"]))

    def _erase(self, device):
        self._keep(device, erasure(self._random.choice(self.codes)))

    def _export(self, device):
        self.exports.append([record for code in self.codes for record in self._history(device, code).records])

    def _exchange(self, device):
        """It exports, and takes in any export so far, however old."""
        self._export(device)
        for record in self._random.choice(self.exports):
            self._keep(device, record)
