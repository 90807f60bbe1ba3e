// Start the app, and show the page that the address names.

import { model } from "../../javascript/source/model.js";
import { screen } from "../../javascript/source/screen.js";
import { keepForOffline, reloadIfUpdated } from "./offline.js";
import { formPage } from "./pages/form.js";
import { homePage } from "./pages/home.js";
import { outcomePage } from "./pages/outcome.js";
import { peoplePage } from "./pages/people.js";
import { personPage } from "./pages/person.js";
import { settingsPage } from "./pages/settings.js";
import { slipPage } from "./pages/slip.js";
import { visitPage } from "./pages/visit.js";
import { showPage, showStorageState } from "./parts/frame.js";
import { unexportedCount } from "./records/csv.js";
import { migrateFormat1 } from "./records/format-1.js";
import { migrateFormat2 } from "./records/format-2.js";
import { removeErased } from "./records/kept.js";
import { preferences } from "./records/preferences.js";
import { openStore, storageState, storeEvents } from "./records/store.js";

const PAGES = new Map([
  ["form", formPage],
  ["outcome", outcomePage],
  ["people", peoplePage],
  ["person", personPage],
  ["settings", settingsPage],
  ["slip", slipPage],
  ["visit", visitPage],
]);
let shownPage;

// A page gives nothing where its person or draft is gone.
function route() {
  const [name, ...keys] = location.hash.slice(1).split("/");
  const asked = preferences().unit ? PAGES.get(name)?.(...keys) : settingsPage();
  if (!asked) reloadIfUpdated();
  shownPage = asked ?? homePage();
  showPage(shownPage);
}

async function start() {
  await openStore(() => {
    migrateFormat1();
    migrateFormat2();
    removeErased();
  });
  route();
  addEventListener("hashchange", route);
  storeEvents.addEventListener("state", showStorageState);
  storeEvents.addEventListener("outside-change", () => shownPage.followsRecords && route());
  addEventListener("beforeunload", (event) => {
    if (storageState() !== "failed" || !unexportedCount()) return;
    event.preventDefault();
    event.returnValue = true; // for Chrome before 119
  });
  keepForOffline(() => !location.hash && route());
}

// So that the decision in an installed app can be checked against the SDK's.
window.glyscreen = { model, screen };
start();
