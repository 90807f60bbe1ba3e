"""Every screen can be read and tapped on a small phone, in every language."""

import polib
import pytest

from glyscreen.languages import LOCALES, bundled_codes, load_language
from glyscreen.result import Action
from web.phone import HIGH_RISK, LOW_RISK

PROGRAMME = """keep_contacts = true
youngest_age = 70
clinics = ["District hospital"]
[questions]
walk = { label = "Minutes' walk", kind = "number" }"""
# A word may be broken only if it is too long for three quarters of the screen.
LAYOUT_FAULTS = """() => {
    const width = document.documentElement.clientWidth;
    const faults = document.documentElement.scrollWidth > width || innerWidth > width ? ["it scrolls sideways"] : [];
    for (const target of document.querySelectorAll("a, button, input, select, summary")) {
        if (!target.checkVisibility()) continue;
        if (Math.min(target.offsetWidth, target.offsetHeight) < 48) faults.push(`too small: ${target.outerHTML}`);
        if (target.inputMode && target.scrollWidth > target.clientWidth) faults.push(`cut off: ${target.value}`);
    }
    const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT), range = new Range();
    while (texts.nextNode()) {
        for (const { 0: word, index } of texts.currentNode.data.matchAll(/[\\p{L}\\p{M}\\d']+/gu)) {
            range.setStart(texts.currentNode, index);
            range.setEnd(texts.currentNode, index + word.length);
            const parts = [...range.getClientRects()], length = parts.reduce((sum, part) => sum + part.width, 0);
            if (parts.some(({ top }) => top !== parts[0].top) && length < 0.75 * width) faults.push(`broken: ${word}`);
        }
    }
    return faults;
}"""


def tour(phone, say):
    """Stop at each kind of screen."""
    yield
    phone.lock()
    yield
    phone.confirms_dates = False
    phone.set_up()
    yield
    phone.forward()
    phone.press(say("choice.screening"))
    phone.try_forward()
    answers = HIGH_RISK | {"weight_kg": "104.5", "too_young": "yes", "contact_name": "Juma", "village": "Ferry"}
    while phone.step != "glucose":
        phone.fill_step(answers)
        yield
        phone.forward()
    phone.page.locator("summary").click()
    phone.enter(eaten="3", meter="45", ogtt_2h="10.4")
    yield
    phone.answer({"meter": "2.5"})
    yield
    for page in ("app.slip", "app.add_outcome", "app.contact"):
        phone.press(say(page))
        yield
        phone.press(say("app.back"))
    phone.open_visit(say("choice.screening"))
    yield
    phone.press(say("app.change_details"))
    yield
    phone.home()
    phone.screen(answers | {"village": "Hilltop"})
    phone.press(say("choice.follow_up"))
    phone.enter(danger_signs="no")
    phone.home()
    yield
    phone.press(say("app.people"))
    yield
    phone.back()
    phone.press(say("app.exchange"))
    phone.page.locator("summary").click()
    yield


def test_axe_finds_nothing_on_any_screen(open_tab, publish):
    axe = pytest.importorskip("axe_playwright_python.sync_playwright").Axe()
    phone = open_tab(publish(programme=PROGRAMME))

    def violations():
        found = axe.run(phone.page).response["violations"]
        return [(each["id"], [node["html"] for node in each["nodes"]]) for each in found]

    for _ in tour(phone, load_language()):
        assert violations() == []
        assert phone.page.evaluate(LAYOUT_FAULTS) == []
    phone.home()
    phone.screen(LOW_RISK | {"too_young": "yes"})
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
    phone = open_tab(publish(str(tmp_path / "mr.po"), programme=PROGRAMME))
    for _ in tour(phone, say):
        assert phone.page.evaluate(LAYOUT_FAULTS) == []
        assert say("machine_translated") in phone.text


@pytest.mark.parametrize("code", bundled_codes())
def test_text_at_200_percent_fits_320_pixels(open_tab, publish, code):
    phone = open_tab(publish(code, programme=PROGRAMME))
    phone.page.set_viewport_size({"width": 320, "height": 568})
    faults = []
    for _ in tour(phone, load_language(code)):
        for percent in (130, 150, 200):
            phone.page.evaluate(f"document.documentElement.style.fontSize = '{percent * 1.0625}%'")
            faults += [(percent, fault) for fault in phone.page.evaluate(LAYOUT_FAULTS)]
        phone.page.evaluate("document.documentElement.style.fontSize = ''")
    assert faults == []


def test_each_language_can_be_chosen_and_is_remembered(open_tab, publish):
    phone = open_tab(publish())
    for code in bundled_codes()[1:]:
        phone.enter(language=code)
        phone.wait_until_saved()
        phone.page.reload()
        phone.shows(load_language(code)("glucose.unit"))
        assert phone.page.locator("html").get_attribute("lang") == code
    assert phone.page.evaluate(LAYOUT_FAULTS) == []
