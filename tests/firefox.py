"""Drives a headless Firefox over Marionette, which it has built in. Playwright needs its own build.

with firefox() as browser:
    browser.visit(address)
    browser.click(".summary")
    browser.wait_for("return document.title.includes(arguments[0])", "Rules")
"""

import base64
import json
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path

from needs import needs_program

PATIENCE = 90
# WebDriver's codes for keys. A modifier stays down until the end of one call of `type`.
ENTER, CONTROL = "\ue007", "\ue009"
_ELEMENT = "element-6066-11e4-a52e-4f735466cecf"
_PREFERENCES = {
    # It takes any free port, and writes the number into its profile.
    "marionette.port": 0,
    # With no names to look up, it cannot call home.
    "network.dns.disabled": True,
    "dom.ipc.processPrelaunch.enabled": False,
    "fission.autostart": False,
    "ui.prefersReducedMotion": 1,
}


class FirefoxError(AssertionError):
    pass


class Firefox:
    def __init__(self, stream):
        self._stream, self._sent = stream, 0
        self._receive()
        self.command("WebDriver:NewSession", timeouts={"implicit": PATIENCE * 1000})

    def _receive(self):
        length = b""
        while (byte := self._stream.read(1)) != b":":
            if not byte:
                raise FirefoxError("Firefox has stopped.")
            length += byte
        return json.loads(self._stream.read(int(length)))

    def command(self, name, /, **parameters):
        """Any of Marionette's, such as WebDriver:SetWindowRect."""
        self._sent += 1
        message = json.dumps([0, self._sent, name, parameters]).encode()
        self._stream.write(b"%d:%s" % (len(message), message))
        self._stream.flush()
        _, _, error, result = self._receive()
        if error:
            raise FirefoxError(f"{name}: {error['error']}: {error['message']}")
        return result.get("value", result) if isinstance(result, dict) else result

    def visit(self, address):
        self.command("WebDriver:Navigate", url=address)

    def run(self, script, *arguments):
        """The body of a function, which gives its result with `return`."""
        return self.command("WebDriver:ExecuteScript", script=script, args=arguments)

    def wait_for(self, script, *arguments):
        return _awaited(lambda: self.run(script, *arguments), f"{script} {arguments}")

    def wait_for_text(self, selector, text):
        every = "[...document.querySelectorAll(arguments[0])]"
        self.wait_for(
            f"return {every}.some(e => e.textContent.includes(arguments[1]))", selector, text
        )

    def _find(self, selector):
        """By CSS, or by XPath if it starts with a slash. It waits for the element to be there."""
        using = "xpath" if selector.startswith("/") else "css selector"
        return self.command("WebDriver:FindElement", using=using, value=selector)[_ELEMENT]

    def click(self, selector):
        self.command("WebDriver:ElementClick", id=self._find(selector))

    def type(self, selector, keys):
        self.command("WebDriver:ElementSendKeys", id=self._find(selector), text=keys)

    def screenshot(self):
        """The window, as a PNG."""
        return base64.b64decode(self.command("WebDriver:TakeScreenshot", full=False))

    def pdf(self, **options):
        """The page as it prints. The options are those of WebDriver's Print Page."""
        return base64.b64decode(self.command("WebDriver:Print", **options))


def _awaited(ask, what):
    deadline = time.monotonic() + PATIENCE
    while not (answer := ask()):
        if time.monotonic() > deadline:
            raise FirefoxError(f"Waited in vain for {what}")
        time.sleep(0.1)
    return answer


@contextmanager
def firefox(width=1280, height=800):
    program = needs_program("firefox-esr", "firefox")
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        lines = (f'user_pref("{name}", {json.dumps(to)});\n' for name, to in _PREFERENCES.items())
        Path(profile, "user.js").write_text("".join(lines))
        command = [program, "--headless", "--marionette", "--no-remote", "--profile", profile]
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        try:
            file = Path(profile, "MarionetteActivePort")
            port = _awaited(lambda: file.exists() and file.read_text(), "Firefox to start")
            with (
                socket.create_connection(("127.0.0.1", int(port)), 2 * PATIENCE) as connection,
                connection.makefile("rwb") as stream,
            ):
                browser = Firefox(stream)
                browser.command("WebDriver:SetWindowRect", width=width, height=height)
                yield browser
        finally:
            process.terminate()
            with suppress(subprocess.TimeoutExpired):
                process.wait(10)
            process.kill()
            process.wait()
