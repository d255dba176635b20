"""Starts `lbm view`, and talks to it as its page does. The tests and `benches/view.py` share it."""

import json
import os
import shutil
import struct
import subprocess
import urllib.error
import urllib.request
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from time import monotonic
from typing import Any

from websockets.sync.client import connect

PATIENCE = 120
"""In seconds. Only a fault takes this long, however busy the machine is."""

PALETTE_BYTES = 3 * 256
DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))
"""A proxy that the environment names could not reach the loopback address."""


def program() -> str:
    return os.environ.get("NINEFOLD_TEST_LBM", "lbm")


def chromium() -> str:
    found = shutil.which("chromium") or shutil.which("chromium-browser")
    assert found, "these tests need Chromium on the PATH"
    return found


@dataclass
class Served:
    url: str
    process: subprocess.Popen[str]


@contextmanager
def served(*arguments: str | Path) -> Iterator[Served]:
    command = [program(), "view", "--no-open", *arguments]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        try:
            url = process.stdout.readline().strip()
            assert url, process.stderr.read()
            yield Served(url, process)
        finally:
            process.kill()


@dataclass
class Answer:
    status: int
    contents: bytes

    @property
    def text(self) -> str:
        return self.contents.decode()


def fetch(url: str, body: Any = None, **headers: str) -> Answer:
    """Posts `body` as JSON, if there is one."""
    data = None if body is None else json.dumps(body).encode()
    request = urllib.request.Request(url, data, {"Content-Type": "application/json", **headers})
    try:
        with DIRECT.open(request, timeout=PATIENCE) as response:
            return Answer(response.status, response.read())
    except urllib.error.HTTPError as error:
        return Answer(error.code, error.read())


class Client:
    """A page without a screen. It has the parts of the latest frame as attributes."""

    _gestures = count()

    def __init__(self, url: str, **options: Any) -> None:
        self.url = url
        self._connection = connect(url.replace("http", "ws", 1) + "frames", max_size=None, proxy=None, **options)
        self.socket = self._connection.__enter__()
        self.look = {
            "field": "speed",
            "range": "usual",
            "centre": [0, 0],
            "pixel": 1,
            "size": [1000, 500],
            "wantsVelocity": False,
            "pointer": None,
        }
        self.layout: dict[str, Any] = {}
        self.rows: list[list[float]] = []
        self.frame()
        if self.layout:
            self.fit()

    def fit(self) -> None:
        low, high = self.layout["home"]
        self.look["centre"] = [(low[axis] + high[axis]) / 2 for axis in (0, 1)]
        self.look["pixel"] = max((high[axis] - low[axis]) / self.look["size"][axis] for axis in (0, 1))
        self.frame()

    def ask(self) -> None:
        self.socket.send(json.dumps({"type": "next"}))

    def frame(self, **look: Any) -> "Client":
        """Gets one now, whether anything has changed or not."""
        self.look |= look
        self.socket.send(json.dumps({"type": "look", "look": self.look}))
        self.ask()
        self.receive()
        return self

    def receive(self) -> None:
        message = self.socket.recv(PATIENCE)
        assert isinstance(message, bytes), message
        (length,) = struct.unpack_from("<I", message)
        header = json.loads(message[4 : 4 + length])
        self.trouble = header["trouble"]
        if flow := header["flow"]:
            self.status, self.picture, self.poses = flow["status"], flow["picture"], flow["poses"]
            self.layout = flow["layout"] or self.layout
            self.arrays = message[4 + length + PALETTE_BYTES :]
            charts = flow["charts"]
            if charts["lines"] is not None:
                self.lines, self.rows = charts["lines"], []
            self.rows = (self.rows + charts["rows"])[-charts["mostRows"] :]
            self.now = charts["now"]

    def until(self, holds: Callable[["Client"], Any]) -> "Client":
        self.frame()
        deadline = monotonic() + PATIENCE
        while not holds(self):
            assert monotonic() < deadline, self.status
            self.ask()
            self.receive()
        return self

    def attempt(self, kind: str, **keys: Any) -> Answer:
        return fetch(self.url + "act", {"type": kind, **keys})

    def act(self, kind: str, **keys: Any) -> "Client":
        answer = self.attempt(kind, **keys)
        assert answer.status == 204, answer.text
        return self.frame()

    def edit(self, kind: str, gesture: int | None = None, **keys: Any) -> "Client":
        gesture = next(self._gestures) if gesture is None else gesture
        return self.act("edit", gesture=gesture, edit={"type": kind, **keys})

    def refusal(self, kind: str, **keys: Any) -> str:
        """Of an edit."""
        answer = self.attempt("edit", gesture=next(self._gestures), edit={"type": kind, **keys})
        assert answer.status == 422, answer.text
        return answer.text

    def run_for(self, time: float) -> "Client":
        """At full pace, for at least so much of the flow's time. It is then paused."""
        end = self.frame().status["time"] + time
        self.act("pace", pace=None).act("play")
        self.until(lambda _: self.status["time"] >= end or self.status["blowUp"])
        assert self.status["blowUp"] is None, self.status["blowUp"]
        return self.act("pause")

    def value(self, place: str, quantity: str) -> float:
        """The latest in the charts."""
        names = [(line["place"], line["quantity"]) for line in self.lines]
        return self.now[1 + names.index((place, quantity))]

    def at(self, x: float, y: float) -> dict[str, float] | None:
        return self.frame(pointer=[x, y]).picture["atPointer"]

    @property
    def bodies(self) -> list[str]:
        return [body["name"] for body in self.layout["bodies"]]
