"""A person's history as an ODK Central entity: the due list, reading the entity, and writing it after the visit."""

from collections.abc import Iterator
from dataclasses import replace

from glyscreen.central import entity
from glyscreen.central.entity import END, UNSEEN, WHERE
from glyscreen.history.clock import FIRST_DAY, UNDATED, day_number
from glyscreen.history.needs import DISTANT_NEEDS, NEEDS
from glyscreen.history.state import first_state
from glyscreen.programme import CONTACT_COLUMNS, Programme
from glyscreen.programme.server import form_id
from glyscreen_export.printer import number
from glyscreen_export.xlsform import codes, visit
from glyscreen_export.xlsform.logic import Logic
from glyscreen_export.xlsform.rows import PREFIX, Row, calculate, note, say, styled, value_of, working
from glyscreen_export.xlsform.xpath import (
    all_of,
    answered,
    any_of,
    between,
    chose,
    first_match,
    negated,
    only_if,
    ref,
    ticked,
)

HAS_CARD, NEED, PICKED, AS_PICKED, AS_TYPED, HISTORY, ID, DAY, WRITES, LABEL, KNOWN_AS = (
    PREFIX + name
    for name in "has_card need person as_picked as_typed history entity day writes label known_as".split()  # noqa: SIM905
)
RETURNING = any_of(chose("visit", "follow_up"), all_of(chose("visit", "screening"), ticked(HAS_CARD, "yes")))
_NOT_REFUSED = negated(chose("consent", "no"))
_GAP = "|"
# Anyone who manages the server can edit an entity, and a date that is no number would never open a need.
_WHOLE = f"^[^{END}]*({END}[a-z0-9_.]+(=-?[0-9]+([.][0-9]+)?)?)+{END}$"


def _flag(name: str) -> str:
    return f"contains({ref(HISTORY)}, '{END}{name}{END}')"


IS_HELD = any_of(_flag("started"), _flag(UNSEEN))


class Entities:
    def __init__(self, programme: Programme) -> None:
        own_id = form_id(programme.name, programme.server)
        self._list, self._id_start = entity.list_name(own_id), entity.id_start(own_id)
        self._keeps_contacts = programme.keep_contacts
        self.card = visit.Card(RETURNING, only_if(answered(PICKED), f"substr({ref(PICKED)}, {len(self._id_start)})"))

    def sheet(self) -> dict[str, str]:
        """Someone who is not on this phone is left to the office, since their entity may know more than this visit."""
        writes = f"{ref(WRITES)} = 1"
        return {
            "list_name": self._list,
            "label": ref(LABEL),
            "entity_id": ref(ID),
            "create_if": all_of(writes, negated(RETURNING)),
            "update_if": all_of(writes, RETURNING),
        }

    def due_list(self) -> Iterator[Row]:
        """It comes before consent, so that a worker can plan the day with it."""
        card = {"yes": say("form.has_card")}
        label = say("record.participant_code")
        yield Row(
            "select_multiple",
            HAS_CARD,
            working(label),
            relevant=chose("visit", "screening"),
            choices=card,
            list_name="card",
        )
        listing = all_of(RETURNING, _NOT_REFUSED)
        counts = {need: styled("{} ({})", say(f"need.{need}"), value_of(_count(need))) for need in NEEDS}
        yield Row("select_one", NEED, say("programme.due_list"), relevant=listing, choices=counts, list_name="needs")
        # Once sent, the visit takes the person off this list. An edit must still find them on it.
        is_due = all_of(f"need = {ref(NEED)}", f"listed_from <= {ref(DAY)}")
        yield Row(
            "select_one_from_file",
            PICKED,
            say("section.person"),
            relevant=all_of(listing, answered(NEED)),
            appearance="autocomplete",
            list_name=f"{self._list}.csv",
            choice_filter=any_of(is_due, f"starts-with({ref(AS_PICKED)}, name)"),
        )

    def who(self) -> Iterator[Row]:
        yield note(styled("**{}**", value_of(KNOWN_AS)), IS_HELD)
        yield note(say("app.no_match"), all_of(answered("participant_code"), negated(IS_HELD)))

    def copies(self) -> Iterator[Row]:
        """The entity as it was when the person was chosen. Read anew at an edit, it would hold the visit itself."""
        typed = f"concat('{self._id_start}', {codes.typed_digits(ref(visit.TYPED_CODE))})"
        for name, question, own_id in ((AS_PICKED, PICKED, ref(PICKED)), (AS_TYPED, visit.TYPED_CODE, typed)):
            parts = (own_id, self._property("records", own_id), self._property("state", own_id))
            yield replace(
                calculate(name, f"""concat({f", '{_GAP}', ".join(parts)})"""), relevant=_NOT_REFUSED, trigger=question
            )

    def inputs(self) -> dict[str, str]:
        """Those of the joined program that the entity gives."""
        inputs = {"returning": f"number({all_of(visit.CONSENTED, RETURNING)})", "day": ref(DAY)}
        inputs["seen"] = f"number({all_of(_flag('started'), negated(_flag(UNSEEN)))})"
        for name, first in first_state().items():
            start = f"{END}{name}="
            value = f"number({between(ref(HISTORY), start, END)})"
            given = first_match([(f"contains({ref(HISTORY)}, '{start}')", value)], number(first))
            inputs[f"state.{name}"] = f"number({_flag(name)})" if first is False else given
        return inputs

    def read(self) -> Iterator[Row]:
        copy = first_match([(answered(PICKED), ref(AS_PICKED))], ref(AS_TYPED))
        yield calculate(HISTORY, only_if(all_of(visit.CONSENTED, RETURNING, f"regex({copy}, '{_WHOLE}')"), copy))
        yield calculate("follows", between(ref(HISTORY), _GAP, _GAP))
        yield calculate(ID, f"concat('{self._id_start}', translate({ref('participant_code')}, '-', ''))")
        yield calculate(KNOWN_AS, only_if(IS_HELD, self._property("label")))
        yield calculate(DAY, _day_of(ref("recorded_at")))
        for need in NEEDS:
            is_near = f"[listed_from <= {ref(DAY)}]" if need in DISTANT_NEEDS else ""
            yield calculate(_count(need), only_if(RETURNING, f"count({self._items}[need = '{need}']{is_near})"))

    def written(self, logic: Logic, is_finished: str) -> Iterator[Row]:
        writes = f"{ref(WRITES)} = 1"
        entries = [
            only_if(logic[f"state.{name}"], f"'{name}{END}'")
            if first is False
            else only_if(
                f"{logic[f'state.{name}']} != {number(first)}", f"concat('{name}=', {logic[f'state.{name}']}, '{END}')"
            )
            for name, first in first_state().items()
        ]
        entries.append(only_if(_flag(UNSEEN), f"'{UNSEEN}{END}'"))
        need, due_by = logic["list.need"], logic["list.due_by"]
        properties = {
            "state": only_if(writes, f"concat('{END}', {', '.join(entries)})"),
            "records": f"normalize-space(concat({ref('follows')}, ' ', {ref('instanceID')}))",
            "need": only_if(writes, first_match((f"{need} = {rank}", f"'{name}'") for rank, name in enumerate(NEEDS))),
            "due_by": only_if(all_of(writes, f"{due_by} > {UNDATED}"), _date_of(due_by)),
            "listed_from": only_if(writes, logic["list.listed_from"]),
            "participant_code": ref("participant_code"),
            **{name: f"coalesce({self._held(name)}, normalize-space({ref(name)}))" for name in WHERE},
        }
        if self._keeps_contacts:
            properties |= {
                name: f"coalesce(normalize-space({ref(name)}), {self._held(name)})" for name in CONTACT_COLUMNS
            }
        yield calculate(
            WRITES, f"number({all_of(is_finished, answered('participant_code'), any_of(negated(RETURNING), IS_HELD))})"
        )
        yield from (replace(calculate(_saved(name), value), save_to=name) for name, value in properties.items())
        parts = (_saved(name) for name in entity.label_parts(self._keeps_contacts))
        label = ", ".join(only_if(answered(name), f"concat('{entity.LABEL_GAP}', {ref(name)})") for name in parts)
        yield calculate(LABEL, f"concat({ref('participant_code')}, {label})")

    @property
    def _items(self) -> str:
        return f"instance('{self._list}')/root/item"

    def _property(self, name: str, own_id: str = ref(ID)) -> str:
        return f"string({self._items}[name = {own_id}]/{name})"

    def _held(self, name: str) -> str:
        return only_if(IS_HELD, self._property(name))


def _count(need: str) -> str:
    return f"{PREFIX}due_{need}"


def _saved(name: str) -> str:
    return f"{PREFIX}entity_{name}"


def _day_of(time: str) -> str:
    """On the phone's calendar. Engines disagree on a date's time zone, which drops out of a difference of two dates."""
    days = f"round(decimal-date-time(date(format-date({time}, '%Y-%m-%d'))) - decimal-date-time(date('{FIRST_DAY}')))"
    return first_match([(f"{days} >= 0", f"{days} + {day_number(FIRST_DAY)}")], str(UNDATED))


def _date_of(day: str) -> str:
    """West of Greenwich, a browser's date of a number is a day early. So it is moved by as much as it is out."""
    return f"format-date(date(2 * {day} - {_day_of(f'date({day})')}), '%Y-%m-%d')"
