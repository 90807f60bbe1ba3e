"""Every screen can be read and tapped on a small phone, in every language."""

import polib
import pytest

from glyscreen.languages import LOCALES, bundled_codes, load_language
from glyscreen.result import Action
from web.phone import HIGH_RISK, LOW_RISK

LAYOUT_FAULTS = """() => [
    ...(document.documentElement.scrollWidth > 360 ? ["the page scrolls sideways"] : []),
    ...[...document.querySelectorAll("a, button, input, summary")]
        .filter((target) => target.checkVisibility())
        .filter((target) => Math.min(target.offsetWidth, target.offsetHeight) < 48)
        .map((target) => `too small: ${target.outerHTML}`),
]"""


def tour(phone, say):
    """Stop at each kind of screen."""
    yield
    phone.set_up()
    phone.press(say("choice.screening"))
    phone.try_forward()
    yield
    phone.answer(HIGH_RISK, until="body")
    yield
    phone.answer(HIGH_RISK, until="glucose")
    phone.page.locator("summary").click()
    yield
    phone.answer({"meter": "2.5"})
    phone.page.evaluate("document.querySelectorAll('details').forEach((each) => (each.open = true))")
    yield
    for page in ("app.slip", "app.add_outcome"):
        phone.press(say(page))
        yield
        phone.press(say("app.back"))
    phone.open_visit(say("choice.screening"))
    yield
    phone.press(say("app.back"))
    phone.press(say("choice.follow_up"))
    phone.enter(clinic_outcome="hypertension")
    yield
    phone.home()
    phone.screen(LOW_RISK, until="body")
    phone.home()
    yield
    phone.press(say("app.people"))
    yield


def test_axe_finds_nothing_on_any_screen(open_tab, publish):
    axe = pytest.importorskip("axe_playwright_python.sync_playwright").Axe()
    phone = open_tab(publish())

    def violations():
        found = axe.run(phone.page).response["violations"]
        return [(each["id"], [node["html"] for node in each["nodes"]]) for each in found]

    for _ in tour(phone, load_language()):
        assert violations() == []
        assert phone.page.evaluate(LAYOUT_FAULTS) == []
    phone.home()
    phone.screen(LOW_RISK)
    phone.page.evaluate(
        """(actions) => actions.forEach((action) => {
            const card = document.querySelector(".action");
            card.after(Object.assign(card.cloneNode(true), { className: `action ${action}` }));
        })""",
        list(Action),
    )
    assert violations() == []


def test_long_devanagari_wording_fits_and_is_marked_as_machine_translated(open_tab, publish, tmp_path):
    catalogue = polib.pofile(LOCALES / "en.po")
    catalogue.metadata |= {"Language": "mr", "X-Machine-Translated": "yes"}
    for entry in catalogue:
        entry.msgstr = f"{entry.msgid} </script> {'मधुमेहतपासणी ' * (1 + len(entry.msgid) // 30)}".strip()
    catalogue.save(tmp_path / "mr.po")
    say = load_language(str(tmp_path / "mr.po"))
    phone = open_tab(publish(str(tmp_path / "mr.po")))
    for _ in tour(phone, say):
        assert phone.page.evaluate(LAYOUT_FAULTS) == []
        assert say("machine_translated") in phone.text


def test_each_language_can_be_chosen_and_is_remembered(open_tab, publish):
    phone = open_tab(publish())
    for code in bundled_codes()[1:]:
        phone.enter(language=code)
        phone.wait_until_saved()
        phone.page.reload()
        phone.shows(load_language(code)("glucose.unit"))
        assert phone.page.locator("html").get_attribute("lang") == code
    assert phone.page.evaluate(LAYOUT_FAULTS) == []
