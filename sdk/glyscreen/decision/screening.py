"""Join the checks, features, networks, calibration and rules into the one screening program."""

import math
from collections.abc import Mapping, Sequence
from typing import TypeVar

from glyscreen.decision import guide, rules
from glyscreen.decision.blood import Blood
from glyscreen.decision.coding import UNKNOWN
from glyscreen.decision.features import features
from glyscreen.decision.fields import FIELD, HABITS, HISTORY
from glyscreen.decision.person import Person
from glyscreen.model.program.evaluate import evaluate
from glyscreen.model.program.graph import Program
from glyscreen.model.program.network import Floats, Network
from glyscreen.model.program.trace import Operand, Tracer, Value, any_of, named, select, sigmoid
from glyscreen.result import RISKS, Action, Band

NETWORKS = RISKS  # one for each
THRESHOLD_OF = {name: name.replace("risk", "threshold") for name in NETWORKS}
# With these, `risk` is the network's own probability. The thresholds have no default.
NEUTRAL_SETTINGS = {"intercept": 0.0, "slope": 1.0, "locally_calibrated": 0.0, "audit_share": 0.0}
TYPICAL_RISK = 0.05  # about the share of undiagnosed diabetes among US adults
HIGH_BAND_RISK = 2 * TYPICAL_RISK

Number = TypeVar("Number", float, Value)


def local_shift(intercept: Number, slope: Number) -> Number:
    """How far a calibration of `risk` moves the log odds of the risks that also read a blood result.

    Where diabetes is commoner than the answers suggest, it is commoner at every reading too. The slope was fitted to
    the answers alone and must not flatten a reading, so everyone moves by as much as a person of typical risk does.
    """
    return intercept + (slope - 1) * math.log(TYPICAL_RISK / (1 - TYPICAL_RISK))


def feature_names() -> set[str]:
    return set(features(Person(Tracer(FIELD).inputs)))


def feature_matrix(answers: Floats, names: Sequence[str]) -> Floats:
    """The named features of coded answers, exactly as the screening program computes them."""
    tracer = Tracer(FIELD)
    return evaluate(tracer.program(features(Person(tracer.inputs))).only(names), answers, {})


def screening_program(networks: Mapping[str, Network]) -> Program:
    tracer = Tracer(FIELD)
    person = Person(tracer.inputs)
    blood, derived = Blood(person), features(person)
    logit = {name: tracer.network(name, networks[name], derived)[0] for name in NETWORKS}
    intercept, slope = tracer.setting("intercept"), tracer.setting("slope")
    logit["risk"] = logit["risk"] * slope + intercept
    logit |= {name: logit[name] + local_shift(intercept, slope) for name in ("missed_risk", "random_risk")}

    under_cut_off = person.risk_applies & blood.has("fasting_glucose") & ~blood.diabetes_range
    applies = {
        "risk": person.risk_applies,
        "missed_risk": under_cut_off & ~blood.has("ogtt_2h", "hba1c"),
        "future_risk": under_cut_off,
        "random_risk": person.risk_applies
        & blood.has("random_glucose")
        & ~blood.has("fasting_glucose", "ogtt_2h", "hba1c"),
    }
    risks = {name: select(applies[name], sigmoid(logit[name]), UNKNOWN) for name in NETWORKS}
    flags = rules.Flags(**{name: risks[name] >= tracer.setting(THRESHOLD_OF[name]) for name in NETWORKS})

    by_action = rules.reasons_by_action(person, blood, flags)
    reasons = {code: fires for group in by_action.values() for code, fires in group.items()}
    called_for = {name: any_of(group.values()) for name, group in by_action.items()}
    actions = list(Action)
    action = tracer.value(actions.index(Action.ROUTINE))
    for name in reversed(called_for):
        action = select(called_for[name], actions.index(Action(name)), action)
    chosen = {name.value: action.equals(code) for code, name in enumerate(actions)}
    test_due = called_for["test"] & person.eligible

    low, raised, high = range(len(Band))
    band = select(flags.risk, select(risks["risk"] >= HIGH_BAND_RISK, high, raised), low)
    # Unlike test_due, this ignores blood results, so it stays as it was when the strip was used.
    flagged = person.eligible & (person.unwell | flags.risk)
    outputs: dict[str, Operand] = {
        "action": action,
        "risk": risks["risk"],
        "test_due": test_due,
        "band": select(person.risk_applies, band, UNKNOWN),
        "missed_risk": risks["missed_risk"],
        "future_risk": risks["future_risk"],
        "random_risk": risks["random_risk"],
        **named("reason", reasons),
        **named("problem", person.problems),
        **named("first", rules.first_steps(person, reasons, chosen)),
        **named("advice", rules.advice(reasons, chosen, test_due)),
    }
    # A history or habit question that no network reads earns nothing, so it is not asked.
    idle = {*HISTORY, *HABITS} - tracer.program(logit).inputs_read()
    asked = {name: when for name, when in guide.questions(person, blood).items() if name not in idle}
    outputs |= {
        "guide.flagged": flagged,
        "guide.selection_chance": select(
            flagged, 1, select(person.risk_applies, tracer.setting("audit_share"), UNKNOWN)
        ),
        **named("guide.ask", asked),
        **named("guide.healthy", guide.healthy_answers(person)),
        **named("guide.low", guide.likely_answers(person, 0)),
        **named("guide.high", guide.likely_answers(person, 1)),
    }
    return tracer.program(outputs)
