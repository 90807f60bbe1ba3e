// Install the app for airplane mode, and change to a new release only between people.

import { element } from "./parts/dom.js";
import { isServed, storageState } from "./records/store.js";

const CHECK_EVERY_MS = 3600000;
const workers = isServed ? navigator.serviceWorker : undefined;
let updated = false;

// This fails with no network, or where the page was put on a server alone. The page works either way.
function checkForUpdate() {
  workers
    .register("service-worker.js")
    .then((registration) => registration.update())
    .catch(() => {});
}

export function keepForOffline(onUpdate) {
  if (!workers) return;
  document.head.append(element("link", { rel: "manifest", href: "manifest.webmanifest" }));
  let controlled = Boolean(workers.controller);
  workers.addEventListener("controllerchange", () => {
    updated = controlled;
    controlled = true;
    if (updated) onUpdate();
  });
  addEventListener("online", checkForUpdate);
  document.addEventListener("visibilitychange", () => document.hidden || checkForUpdate());
  setInterval(checkForUpdate, CHECK_EVERY_MS);
  checkForUpdate();
}

// Tells `show` whether the app would open with no network, now and once it has been installed.
export function watchReadiness(show) {
  const tell = async () => show(Boolean(workers?.controller && (await caches.match("./"))));
  if (workers) workers.oncontrollerchange = tell;
  return isServed ? tell() : show(true);
}

export function reloadIfUpdated() {
  if (updated && storageState() === "saved") location.reload();
}
