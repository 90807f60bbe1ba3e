"""With the single file or with contacts, storage is encrypted. Contacts leave only in a handover file."""

import json

import pytest

from glyscreen.languages import load_languages
from glyscreen.model import load_model
from glyscreen_export.web import export_web
from web.phone import HIGH_RISK, PASSCODE, PHONE, Phone

CONTACTS = "keep_contacts = true"
JUMA = HIGH_RISK | {"contact_name": "Juma Saïd", "contact_phone": "+255 700 111 222", "household": "H-4471"}


@pytest.fixture
def phone(open_tab, publish):
    return open_tab(publish(programme=CONTACTS)).lock().set_up()


def test_the_single_file_stores_nothing_that_another_local_page_can_read(open_tab, tmp_path):
    phone = open_tab(export_web(load_model(), load_languages(), tmp_path / "app.html").as_uri())
    phone.shows("If you forget it, nobody can open them")
    for first, second, complaint in (("short", "short", "At least 8"), (PASSCODE, "other words", "not the same")):
        phone.enter(secret=first, secret_again=second)
        phone.try_forward()
        assert complaint in phone.page.locator(".complaint:visible").inner_text()
    phone.lock().set_up().screen(JUMA)
    code = phone.code
    phone.follow_up({}, until="body")
    assert not any(text in phone.stored for text in (code, "H-4471", "screening"))
    phone.page.reload()
    phone.enter(passcode="a wrong guess")
    phone.try_forward()
    phone.shows("That does not open it.")
    assert phone.unlock().step == "body"


def test_records_from_before_contacts_are_encrypted_and_stay_so_after_them(open_tab, publish):
    phone = open_tab(publish()).set_up()
    phone.screen(JUMA)
    code = phone.code
    assert code in phone.stored
    for programme, enter in ((CONTACTS, Phone.lock), ("", Phone.unlock)):
        publish(programme=programme)
        phone.wait_until_installed()
        phone.update()
        phone.page.reload()
        assert enter(phone).code == code
        assert code not in phone.stored


def test_a_contact_is_found_kept_out_of_the_export_and_erased_with_the_person(phone, tmp_path):
    phone.screen(JUMA)
    code = phone.code
    assert phone.page.get_by_text("Call +255").get_attribute("href") == "tel:+255700111222"
    phone.press("Name and phone number")
    phone.enter(contact_name="Juma Saïdi")
    phone.forward()
    assert "Juma" not in phone.stored + json.dumps(phone.export(tmp_path / "out.csv"))
    assert "700 111" not in (tmp_path / "out.csv").read_text(encoding="utf-8")
    phone.press("Find a person")
    for typed in ("saidi ju", "700 111"):
        phone.enter(search=typed)
        assert phone.listed == [code]
    phone.press(code)
    phone.press("Erase this person")
    phone.press("Export or import")
    assert "Hand over" not in phone.text


def test_a_handover_file_opens_only_with_its_passphrase(browser, phone, tmp_path):
    phone.screen(JUMA)
    phone.forward()
    phone.press("Export or import")
    phone.page.get_by_text("Hand over to another phone").click()
    phone.enter(secret="for the next worker", secret_again="for the next worker")
    phone.page.keyboard.press("Enter")
    phone.save_file(tmp_path / "handover.txt", "handover")
    assert set(json.loads((tmp_path / "handover.txt").read_bytes())) == {"glyscreen_handover", "salt", "iv", "data"}
    with browser.new_context(**PHONE) as context:
        other = Phone(context, phone.address).lock("another passcode").set_up()
        other.import_file(tmp_path / "handover.txt")
        for passphrase, said in ((PASSCODE, "That does not open it."), ("for the next worker ", "Records added: 1")):
            other.enter(passphrase=passphrase)
            other.page.keyboard.press("Enter")
            other.shows(said)
        other.press("Done")
        assert ("Juma Saïd" in other.text, "Visits not yet exported: 1" in other.text, other.faults) == (True, True, [])


def test_a_passcode_can_be_changed_and_a_forgotten_one_costs_the_records(phone, open_tab):
    phone.screen(JUMA)
    phone.press("mmol/L")
    phone.press("Change the passcode")
    phone.enter(passcode=PASSCODE)
    phone.lock("four blue goats").wait_until_saved()
    open_tab(phone.address).unlock("four blue goats").shows("Juma")

    other = open_tab(phone.address)
    other.page.get_by_text("I forgot the passcode").click()
    other.page.get_by_text("Delete everything").click()
    phone.shows("Choose a passcode")
    other.shows("Choose a passcode")
    other.lock().set_up().shows("People recorded: 0")
