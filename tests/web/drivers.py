"""Just enough of WebDriver for Debian's Firefox and WebKitGTK, which Playwright cannot drive. Both stay on loopback."""

import json
import os
import shutil
import socket
import subprocess
import time
import urllib.request
from contextlib import contextmanager

import pytest

LOOPBACK = "127.0.0.1"
FIREFOX_PREFERENCES = {
    # Marionette turns off updates and most reporting by itself. With these, no other name can even be looked up.
    "network.dns.disabled": True,
    "network.trr.mode": 5,
    "network.proxy.type": 0,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "toolkit.telemetry.enabled": False,
    "services.settings.server": "data:,",
    "dom.push.connection.enabled": False,
    "marionette.port": 0,
}


def until(check, seconds=60):
    deadline = time.monotonic() + seconds
    while not (found := check()):
        assert time.monotonic() < deadline, "it did not happen in time"
        time.sleep(0.05)
    return found


def _needed(program):
    return shutil.which(program) or pytest.skip(f"{program} is not on PATH")


@contextmanager
def _running(*command, home, **options):
    environment = {"PATH": os.environ["PATH"], "HOME": str(home), **options.pop("env", {})}
    options = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL} | options
    with subprocess.Popen(command, env=environment, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


@contextmanager
def firefox(home):
    """Gives `send(command, **parameters)`, by Marionette, since Debian has no geckodriver."""
    lines = (f"user_pref({json.dumps(name)}, {json.dumps(value)});\n" for name, value in FIREFOX_PREFERENCES.items())
    (home / "user.js").write_text("".join(lines))
    port_file = home / "MarionetteActivePort"
    with _running(_needed("firefox-esr"), "--headless", "--marionette", "--profile", home, home=home):
        port = int(until(lambda: port_file.exists() and port_file.read_text()))
        with socket.create_connection((LOOPBACK, port), 120) as connection, connection.makefile("rb") as stream:

            def receive():
                return json.loads(stream.read(int(b"".join(iter(lambda: stream.read(1) or b":", b":")))))

            def send(command, **parameters):
                message = json.dumps([0, 1, f"WebDriver:{command}", parameters]).encode()
                connection.sendall(b"%d:%s" % (len(message), message))
                _, _, error, result = receive()
                assert not error, error
                return result.get("value")

            receive()
            send("NewSession")
            yield send


PATHS = {
    "Navigate": "url",
    "Refresh": "refresh",
    "ExecuteScript": "execute/sync",
    "ElementClick": "element/{id}/click",
    "ElementSendKeys": "element/{id}/value",
}


@contextmanager
def webkit(home):
    """Gives `send`, with Marionette's names for the commands."""
    driver, screen = _needed("WebKitWebDriver"), _needed("Xvfb")
    with socket.create_server((LOOPBACK, 0)) as free:
        port = free.getsockname()[1]
    fetch = urllib.request.build_opener(urllib.request.ProxyHandler({})).open

    def request(path, body=None, method="POST"):
        address = f"http://{LOOPBACK}:{port}/{path}"
        with fetch(
            urllib.request.Request(address, json.dumps(body or {}).encode(), method=method), timeout=120
        ) as reply:
            return json.load(reply)["value"]

    def listens():
        with socket.socket() as probe:
            return probe.connect_ex((LOOPBACK, port)) == 0

    with _running(screen, "-displayfd", "1", "-nolisten", "tcp", home=home, stdout=subprocess.PIPE) as display:
        environment = {"DISPLAY": f":{int(display.stdout.readline())}", "WEBKIT_DISABLE_COMPOSITING_MODE": "1"}
        with _running(driver, f"--port={port}", f"--host={LOOPBACK}", home=home, env=environment):
            until(listens)
            session = f"session/{request('session', {'capabilities': {}})['sessionId']}"
            try:
                yield lambda command, **given: request(f"{session}/{PATHS[command].format(**given)}", given)
            finally:
                request(session, method="DELETE")
