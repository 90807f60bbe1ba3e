"""The form with entities in the engine of ODK Web Forms, in which Central opens links and edits."""

from glyscreen.history.records import COLUMNS
from xlsform.people import NO_TO_ALL, SCREENING, reading
from xlsform.web_forms import open_web_forms


def record(saved):
    return {name: text for name, text in saved.items() if name in COLUMNS}


def test_a_screening_a_follow_up_and_an_edit_agree_with_the_register(office, central, node_modules):
    with open_web_forms(node_modules, "Pacific/Pago_Pago") as browser:

        def send(answers):
            browser.call("load", central.form.xml, central.people_csv())
            saved = browser.work_through(answers)
            assert not browser.call("violations")
            central.submit(browser.call("submission"))
            return saved

        first = send(SCREENING | reading(7.4))
        code = first["participant_code"]
        result = office.screener.screen(**{name: first[name] for name in office.screener.model.inputs if name in first})
        assert (first["seen_action"], first["seen_risk"]) == ("refer", f"{result.risk:.6f}")
        back = NO_TO_ALL | {"visit": "follow_up", "consent": "yes"} | reading(4.8)
        assert send(back | {"calc_card": code})["seen_earlier"] == "diabetes_range"
        last = send(
            back | {"calc_need": "clinic", "calc_person": first["calc_entity"], "clinic_outcome": "no_diabetes"}
        )
        sent = browser.call("submission")
        assert (
            last["seen_action"] == "routine" and "3 new" in (said := office.pull()) and "0 updated, 0 conflict" in said
        )

        browser.call("load", central.form.xml, central.people_csv())
        edited = browser.work_through({"calc_number_0": 4.9}, sent)
        assert record(edited) == record(last) | {"fasting_glucose_mmol": "4.9"}

        # A browser keeps an answer that breaks its constraint.
        doubtful = browser.work_through(SCREENING | reading(12.4, "mgdl"))
        assert "seen_action" not in doubtful and browser.call("violations")
