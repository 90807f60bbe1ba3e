"""Records outlast a reload, a killed browser, an update and a second tab, or the app says that they will not."""

import os
import signal

from glyscreen.languages import load_languages
from glyscreen.model import load_model
from glyscreen_export.web import export_web
from web.phone import HIGH_RISK, LOW_RISK, PHONE, Phone

CANNOT_KEEP = "This browser cannot keep records"


def test_a_reload_keeps_the_place_and_what_was_typed(phone):
    phone.screen(HIGH_RISK, until="body")
    phone.enter(height_cm="168")
    phone.wait_until_saved()
    phone.page.reload()
    assert phone.page.locator("[name=height_cm]").input_value() == "168"
    phone.answer(HIGH_RISK)
    phone.wait_until_saved()
    phone.page.reload()
    assert phone.action == "test"


def test_a_killed_browser_keeps_what_it_called_saved(engine, chromium_path, publish, tmp_path):
    def launch():
        return engine.launch_persistent_context(tmp_path / "profile", executable_path=chromium_path, **PHONE)

    context = launch()
    phone = Phone(context, publish()).set_up()
    phone.screen(HIGH_RISK)
    code = phone.code
    phone.forward()
    phone.screen(LOW_RISK, until="body")
    phone.wait_until_saved()
    processes = context.browser.new_browser_cdp_session().send("SystemInfo.getProcessInfo")["processInfo"]
    with context.expect_event("close"):
        os.kill(next(each["id"] for each in processes if each["type"] == "browser"), signal.SIGKILL)

    with launch() as context:
        phone = Phone(context, phone.address)
        phone.shows(code)
        phone.press("Female · 19")
        assert phone.step == "body"


def test_it_installs_and_then_works_offline_and_asks_no_other_host(context, open_tab, publish):
    requested = []
    context.on("request", lambda request: requested.append(request.url))
    phone = open_tab(publish()).set_up()
    phone.wait_until_installed()
    errors = context.new_cdp_session(phone.page).send("Page.getInstallabilityErrors")["installabilityErrors"]
    assert {error["errorId"] for error in errors} <= {"in-incognito"}
    context.set_offline(True)
    phone = open_tab(f"{phone.address}index.html?from=message")
    phone.screen(HIGH_RISK)
    assert phone.action == "test"
    assert all(url.startswith(phone.address.partition("index")[0]) for url in requested)


def test_an_update_waits_for_the_screening_and_keeps_the_records(open_tab, publish, tmp_path):
    phone = open_tab(publish()).set_up()
    phone.wait_until_installed()
    phone.screen(LOW_RISK)
    phone.forward()
    phone.screen(LOW_RISK, until="body")
    publish(threshold=0)
    phone.page.evaluate("""() => new Promise((resolve) => {
        navigator.serviceWorker.addEventListener("controllerchange", () => resolve());
        dispatchEvent(new Event("online"));
    })""")
    phone.answer(LOW_RISK)
    phone.wait_until_saved()
    with phone.page.expect_event("load"):
        phone.try_forward()
    phone.screen(LOW_RISK)
    phone.forward()
    rows = phone.export(tmp_path / "out.csv")
    assert [row["seen_action"] for row in rows] == ["routine", "routine", "test"]
    assert rows[-1]["seen_model"] == load_model().with_settings(threshold=0).version != rows[0]["seen_model"]
    assert len(phone.page.evaluate("caches.keys()")) == 1


def test_two_tabs_keep_each_other_s_records(phone, open_tab, tmp_path):
    phone.wait_until_saved()
    other = open_tab(phone.address)
    phone.screen(HIGH_RISK, until="body")
    other.shows("Unfinished")
    other.screen(LOW_RISK)
    other.forward()
    phone.answer(HIGH_RISK)
    other.shows("Visits not yet exported: 2")
    assert sorted(row["age"] for row in other.export(tmp_path / "out.csv")) == ["19", "62"]
    phone.forward()
    phone.shows("Nothing is waiting to be exported.")


def test_slow_storage_brings_the_settings_when_it_answers(context, phone, open_tab):
    phone.wait_until_saved()
    context.add_init_script("""
        const open = indexedDB.open.bind(indexedDB);
        indexedDB.open = (...given) => {
            const held = {};
            window.answer = () => (open(...given).onsuccess = ({ target }) => {
                held.result = target.result;
                held.onsuccess();
            });
            return held;
        };""")
    slow = open_tab(phone.address)
    slow.shows(CANNOT_KEEP)
    slow.page.evaluate("() => { answer() }")
    slow.shows("New screening")


def test_with_no_storage_it_warns_first_and_still_screens_and_exports(context, open_tab, publish, tmp_path):
    context.add_init_script("indexedDB.open = () => { throw new DOMException('denied', 'SecurityError') }")
    phone = open_tab(publish())
    phone.shows(CANNOT_KEEP)
    phone.set_up().screen(HIGH_RISK)
    assert "Saved on this device" not in phone.text
    phone.forward()
    assert len(phone.export(tmp_path / "out.csv")) == 1


def test_with_full_storage_it_warns_and_saves_once_there_is_room(context, open_tab, publish):
    address = publish()
    devtools = context.new_cdp_session(context.new_page())
    origin = {"origin": address.removesuffix("/app/")}
    devtools.send("Storage.overrideQuotaForOrigin", origin | {"quotaSize": 1})
    phone = open_tab(address)
    phone.shows(CANNOT_KEEP)
    phone.set_up().screen(HIGH_RISK)
    assert "Saved on this device" not in phone.text
    phone.forward()

    devtools.send("Storage.overrideQuotaForOrigin", origin)
    phone.screen(LOW_RISK)
    phone.shows("Saved on this device")
    assert CANNOT_KEEP not in phone.text
    open_tab(address).shows("People recorded: 2")


def test_the_single_file_works_alone_and_a_newer_one_finds_its_records(context, open_tab, publish, tmp_path):
    served = open_tab(publish()).set_up()
    served.page.get_by_label("Settings").click()
    with served.page.expect_download() as download:
        served.page.get_by_text("Save this app as one file").click()
    download.value.save_as(tmp_path / "passed.html")
    context.set_offline(True)
    phone = open_tab((tmp_path / "passed.html").as_uri()).set_up()
    phone.screen(HIGH_RISK)
    phone.wait_until_saved()
    newer = export_web(load_model().with_settings(threshold=0.2), load_languages(), tmp_path / "newer.html")
    open_tab(newer.as_uri()).shows(phone.code)


def test_an_erasure_in_one_tab_ends_a_visit_in_another(phone, open_tab, tmp_path):
    phone.screen(HIGH_RISK)
    code = phone.code
    phone.follow_up({"meter": "5"}, until="glucose")
    phone.wait_until_saved()
    other = open_tab(phone.address)
    other.open_person(code)
    other.page.get_by_text("Visits", exact=True).click()
    other.press("Erase this person")
    other.wait_until_saved()
    phone.answer({"meter": "5"})
    phone.shows("People recorded: 0")
    phone.wait_until_saved()
    assert "Unfinished" not in phone.text
    assert [row["visit"] for row in other.export(tmp_path / "out.csv")] == ["erased"]
