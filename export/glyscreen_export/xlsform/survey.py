"""The order of a visit: which page follows which, when each applies, and when there is a result to show."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby, starmap

from glyscreen.decision.coding import UNKNOWN
from glyscreen.decision.fields import SAFETY
from glyscreen.decision.person import BODY
from glyscreen.interview.questions import AFTER_GLUCOSE, ASK, CROSS_CHECKS, REQUIRED, questions
from glyscreen.interview.terminal import PRESSURE
from glyscreen.languages import load_language
from glyscreen.model import Model
from glyscreen.model.outputs import RISK_DECIMALS
from glyscreen.result import Action
from glyscreen_export.printer import number
from glyscreen_export.xlsform import meter, results, visit
from glyscreen_export.xlsform.logic import URGENT, Logic
from glyscreen_export.xlsform.questions import choice_question, coded, number_question
from glyscreen_export.xlsform.rows import PREFIX, Row, calculate, disclaimer, in_small_groups, note, page, say, styled
from glyscreen_export.xlsform.xpath import (
    FALSE,
    all_of,
    answered,
    any_of,
    chose,
    decimals,
    first_match,
    negated,
    only_if,
    ref,
)

SECTIONS = {
    **dict.fromkeys(SAFETY, "safety"),
    **dict.fromkeys((*REQUIRED, "pregnant"), "person"),
    **dict.fromkeys(BODY, "body"),
    **dict.fromkeys(PRESSURE, "pressure"),
    **dict.fromkeys(meter.FIELDS, "glucose"),
}
MEASUREMENTS = (*BODY, *PRESSURE)  # a worker may have no tape, scale or cuff
AT_EVERY_VISIT = "danger_signs"
DRAW, INTERVIEWED, FINISHED, SHOWN = (PREFIX + name for name in ("draw", "interviewed", "finished", "shown"))
DRAW_STEPS = 10**6  # a whole number survives a saved draft; a small fraction does not


class Form:
    def __init__(self, model: Model) -> None:
        self._model = model
        self._fields = {field.name: field for field in model.fields}
        self._asked = questions(model)
        self._before_glucose = [name for name in self._asked if name not in AFTER_GLUCOSE]
        self._order = [*self._before_glucose, *meter.FIELDS, *(name for name in self._asked if name in AFTER_GLUCOSE)]
        self._logic = Logic(model, self._order)

    def rows(self) -> list[Row]:
        calculations = [
            *visit.code_calculations(),
            *(calculate(name, meter.saved(name)) for name in meter.FIELDS),
            *self._coded_answers(),
            *self._logic.calculations(),
            *self._progress(),
            *self._sampling(),
            *results.saved(self._logic, self._model, _holds(SHOWN)),
        ]
        return [
            *visit.opening_page(),
            *self._question_pages(),
            *page(self._result_notes(), say("section.result"), visit.CONSENTED),
            *(row for row in calculations if not row.name.startswith(PREFIX)),
            *in_small_groups([row for row in calculations if row.name.startswith(PREFIX)]),
        ]

    def _question_pages(self) -> Iterator[Row]:
        logic = self._logic
        for section, grouped in groupby(self._order, lambda name: SECTIONS.get(name, "history")):
            names = list(grouped)
            if section == "glucose":
                yield from page(self._glucose_step(), say("section.glucose"), visit.INTERVIEWING)
            else:
                applies = any_of(*(self._applies(name, names[0]) for name in names))
                yield from page(self._questions(names), say(f"section.{section}"), applies)
            was_urgent, is_urgent = logic.before(names[0], URGENT), logic.after(names[-1], URGENT)
            if is_urgent != was_urgent and names[-1] != self._order[-1]:
                newly_urgent = all_of(is_urgent, negated(was_urgent), logic[URGENT])
                yield from page(results.alert(logic, names[-1]), say("section.result"), newly_urgent)
            if AT_EVERY_VISIT in names:
                yield from visit.follow_up_page(required=negated(is_urgent))

    def _applies(self, name: str, given_answers_before: str | None = None) -> str:
        by_program = self._logic.before(given_answers_before or name, f"{ASK}.{name}")
        return all_of(visit.CONSENTED if name == AT_EVERY_VISIT else visit.INTERVIEWING, by_program)

    def _questions(self, names: Sequence[str]) -> Iterator[Row]:
        for name in names:
            field = self._fields[name]
            row = number_question(field) if field.kind == "number" else choice_question(field)
            if name in CROSS_CHECKS and row.constraint_message:
                row = replace(
                    row,
                    constraint=all_of(row.constraint, negated(self._logic.misfit(name))),
                    constraint_message=styled("{} {}", row.constraint_message, say(CROSS_CHECKS[name][1])),
                )
            hints = [say(f"hint.{name}")] if f"hint.{name}" in load_language().texts else []
            hints += [say("form.skip_if_unmeasured")] if name in MEASUREMENTS else []
            yield replace(
                row,
                hint=styled(" ".join(["{}"] * len(hints)), *hints) if hints else None,
                relevant=self._applies(name),
                # After an urgent result the rest is optional. Skipping it instead would drop answers already given.
                required=FALSE if name in MEASUREMENTS else negated(self._logic.before(name, URGENT)),
            )
        if PRESSURE[0] in names:
            yield note(styled("**{}**", say("first.repeat_pressure")), self._logic["first.repeat_pressure"])

    def _glucose_step(self) -> Iterator[Row]:
        can_wait = negated(self._logic.before(meter.FIELDS[0], URGENT))
        due = all_of(visit.SCREENING, _holds(INTERVIEWED), can_wait, self._logic["guide.flagged"])
        yield note(styled("**{}**", say("action.test")), due)
        yield note(styled("**{}**", say("audit.selected")), all_of(can_wait, chose("audit_selected", "yes")))
        yield note(styled("**{}**", say("advice.test_without_delay")), negated(can_wait))
        yield from meter.questions(self._fields, required=can_wait)

    def _result_notes(self) -> Iterator[Row]:
        logic, shown, finished = self._logic, _holds(SHOWN), _holds(FINISHED)
        yield note(say("form.unfinished"), negated(any_of(finished, shown)))
        for name, (_, complaint) in CROSS_CHECKS.items():
            yield note(say(complaint), logic[f"problem.{name}"])
        yield from results.decision(logic, self._model, any_of(shown, all_of(finished, meter.READING)), shown)
        withheld = all_of(visit.FOLLOW_UP, finished, negated(shown))
        yield note(say("form.reading_normal"), all_of(withheld, results.action_is(logic, Action.ROUTINE)))
        perhaps_sent = all_of(visit.FOLLOW_UP, finished, negated(any_of(visit.NEVER_SENT_TO_CLINIC, logic[URGENT])))
        yield note(styled("**{}**", say("form.earlier_stands")), any_of(withheld, perhaps_sent))
        audit_owed = all_of(chose("audit_selected", "yes"), negated(meter.READING))
        test_later = all_of(shown, negated(logic[URGENT]))
        yield note(say("audit.selected"), all_of(test_later, audit_owed))
        yield note(say("glucose.later"), all_of(test_later, any_of(logic["test_due"], audit_owed)))
        yield visit.code_note()
        yield note(disclaimer)

    def _coded_answers(self) -> Iterator[Row]:
        for name, field in self._fields.items():
            if name in self._asked:
                expression = coded(field, self._applies(name))
            else:
                expression = meter.coded(field) if name in meter.FIELDS else number(UNKNOWN)
            yield calculate(self._logic.input(name), expression)

    def _none_left(self, names: Sequence[str]) -> str:
        return all_of(*(any_of(negated(self._applies(name)), answered(name)) for name in names))

    def _progress(self) -> Iterator[Row]:
        logic = self._logic
        interviewed = self._none_left([name for name in self._before_glucose if name not in MEASUREMENTS])
        usable = negated(any_of(*(logic[f"problem.{name}"] for name in self._order)))
        # NaN passes no threshold, so an engine that lost a number would otherwise say routine.
        risks = {PREFIX + name: logic[name] for name in self._model.program.networks}
        yield from starmap(calculate, risks.items())
        computed = all_of(*(f"{ref(name)} >= {number(UNKNOWN)}" for name in risks))
        complete = all_of(meter.FINISHED, self._none_left(AFTER_GLUCOSE), usable, computed)
        finished = all_of(
            visit.CONSENTED,
            visit.FOLLOW_UP_ANSWERED,
            _holds(INTERVIEWED),
            any_of(negated(visit.INTERVIEWING), complete),
        )
        conclusive = any_of(visit.SCREENING, all_of(visit.RETESTING, self._follow_up_stands()))
        yield calculate(INTERVIEWED, f"number({interviewed})")
        yield calculate(FINISHED, f"number({finished})")
        yield calculate(SHOWN, f"number({any_of(logic[URGENT], all_of(_holds(FINISHED), conclusive))})")

    def _follow_up_stands(self) -> str:
        """A follow-up cannot see the earlier visit, so its action counts only if that visit could not outrank it."""
        refer, test, routine = (results.action_is(self._logic, a) for a in (Action.REFER, Action.TEST, Action.ROUTINE))
        may_go_home = all_of(self._none_left(self._asked), any_of(visit.NO_EARLIER_READING, negated(routine)))
        return any_of(refer, all_of(visit.NEVER_SENT_TO_CLINIC, any_of(test, may_go_home)))

    def _sampling(self) -> Iterator[Row]:
        """One draw for each submission, so going back and forth cannot draw again."""
        chance = self._logic["guide.selection_chance"]
        sampled = all_of(visit.SCREENING, _holds(INTERVIEWED), f"{chance} >= 0")
        picked = all_of(negated(self._logic["guide.flagged"]), f"{ref(DRAW)} < {chance} * {DRAW_STEPS}")
        yield calculate(DRAW, f"once(int(random() * {DRAW_STEPS}))")
        yield calculate("selection_chance", only_if(sampled, decimals(chance, RISK_DECIMALS)))
        yield calculate("audit_selected", only_if(sampled, first_match([(picked, "'yes'")], "'no'")))


def _holds(name: str) -> str:
    return f"{ref(name)} = 1"
