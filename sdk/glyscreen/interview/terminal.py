"""The guided interview: ask only what applies, ask again after an implausible answer, and take a reading when due."""

from collections.abc import Callable, Mapping, Sequence

from glyscreen.decision.answers import encode, fold
from glyscreen.decision.coding import UNKNOWN, UNREADABLE, YES_NO, Field
from glyscreen.decision.fields import PASSING, SAFETY
from glyscreen.interview.questions import AFTER_GLUCOSE, ASK, CROSS_CHECKS, draw_for_audit, guide_value, questions
from glyscreen.languages import Language
from glyscreen.result import Action, Result
from glyscreen.screener import Screener
from glyscreen.wording import describe, headline

GLUCOSE_UNITS = {"mmol": "mmol/L", "mgdl": "mg/dL"}
PRESSURE = ("sbp", "dbp", "pulse")


class Interview:
    """`answers` holds what was typed, by field. `sampling` holds the audit draw's columns.

    With the answers of `earlier` visits, this is a follow-up, which asks only about today and the safety answers.
    """

    def __init__(
        self,
        screener: Screener,
        language: Language,
        read: Callable[[str], str],
        show: Callable[[str], None],
        glucose_unit: str | None = None,
        earlier: Mapping[str, str] | None = None,
    ) -> None:
        self._screener, self._say, self._read, self._show = screener, language, read, show
        self._fields = {field.name: field for field in screener.fields}
        self._glucose_unit = glucose_unit
        self._lasting = {name: text for name, text in (earlier or {}).items() if name not in PASSING}
        self.answers: dict[str, str] = {}
        self.sampling: dict[str, str] = {}

    def run(self) -> Result:
        try:
            self._ask_all()
        except (EOFError, KeyboardInterrupt):
            # A need for a clinic stands whatever was left unasked. A reassuring result would not.
            if (result := self._result()).action in (Action.URGENT, Action.REFER):
                self._show("\n".join(["\n", *describe(result, self._screener.model, self._say)]))
            raise
        return self._result()

    def _ask_all(self) -> None:
        self._show(self._say("interview.intro"))
        for name in questions(self._screener.model):
            if name in AFTER_GLUCOSE and self._result().action != Action.URGENT:
                self._glucose_step()
            if self._result().action == Action.URGENT and name not in PRESSURE:
                self._show(self._say("interview.stop"))
                break
            is_open = name in (*PASSING, *SAFETY) or not self._lasting
            if is_open and guide_value(self._screener, self._lasting | self.answers, f"{ASK}.{name}"):
                self._ask(name)
            if name == PRESSURE[-1]:
                self._offer_repeat("repeat_pressure", PRESSURE[:2])

    def _result(self) -> Result:
        return self._screener.screen(**self._lasting | self.answers)

    def _glucose_step(self) -> None:
        result = self._result()
        self.sampling = {} if self._lasting else draw_for_audit(self._screener, self.answers)
        if result.test_due:
            self._show(headline(Action.TEST, self._say))
        elif self.sampling.get("audit_selected") == "yes":
            self._show(self._say("audit.selected"))
        elif self.sampling or self._choose("glucose.has_result", self._options(YES_NO)) != "yes":
            return
        # A reading of unknown fasting state is taken as random, and the rules then ask for a fasting one.
        test = "fasting" if self._choose("glucose.eaten", self._options(YES_NO)) == "no" else "random"
        unit = self._glucose_unit or self._choose("glucose.unit", GLUCOSE_UNITS)
        if unit:
            self._ask(f"{test}_glucose_{unit}")
            self._offer_repeat("repeat_low_reading", (f"{test}_glucose_{unit}",))

    def _offer_repeat(self, step: str, names: Sequence[str]) -> None:
        """Take a repeat in place of the first reading. A skipped or interrupted one leaves the first one standing."""
        if step in self._result().first_steps:
            self._show(self._say(f"first.{step}"))
            first = {name: self.answers.pop(name) for name in names if name in self.answers}
            try:
                for name in names:
                    self._ask(name)
            finally:
                if not self.answers.keys() >= first.keys():
                    self.answers = {name: text for name, text in self.answers.items() if name not in names} | first

    def _ask(self, name: str) -> None:
        field, say = self._fields[name], self._say
        if f"hint.{name}" in say.texts:
            self._show(say(f"hint.{name}"))
        while True:
            if field.kind in ("yes_no", "choice"):
                typed = self._choose(f"question.{name}", self._options(field), field)
            else:
                typed = self._read(f"{say(f'question.{name}')}: ").strip()
            complaint = self._complaint(field, typed)
            if complaint is None:
                break
            self._show(say(complaint, low=f"{field.low:g}", high=f"{field.high:g}"))
            if complaint in ("check.body", "check.pressure"):  # either of the pair may be the wrong one
                self._ask(CROSS_CHECKS[name][0])
        self.answers.pop(name, None)
        if encode(field, typed) != UNKNOWN:
            self.answers[name] = typed

    def _complaint(self, field: Field, typed: str) -> str | None:
        """The key of the wording for what is wrong with an answer, by the program's own checks."""
        if field.name not in self._screener.screen(**self.answers | {field.name: typed}).problems:
            return None
        value = encode(field, typed)
        if value == UNKNOWN:
            return "check.required"
        if field.name in CROSS_CHECKS and field.low <= value <= field.high:
            return CROSS_CHECKS[field.name][1]
        return "check.glucose" if field.kind == "glucose" else "check.range"

    def _options(self, field: Field) -> dict[str, str]:
        return {value: self._say(f"choice.{value}") for value in field.choices or ("yes", "no")}

    def _choose(self, key: str, options: Mapping[str, str], field: Field = YES_NO) -> str:
        """One of `options`, by a word that the SDK reads or the start of its label; empty if skipped."""
        labels = " / ".join(options.values())
        while True:
            typed = fold(self._read(f"{self._say(key)} [{labels}]: "))
            code = encode(field, typed)
            if code == UNKNOWN or typed == fold(self._say("choice.unknown")):
                return ""
            meant = {value for value, label in options.items() if fold(label).startswith(typed) or value == typed}
            if code != UNREADABLE:
                meant |= options.keys() & {(field.choices or ("no", "yes"))[int(code)]}
            if len(meant) == 1:  # "n" is no to an English speaker, and starts the Swahili for yes
                return meant.pop()
            self._show(self._say("check.choice", choices=labels))
