"""The cases that the tests share, and a way to run Python in a process of its own."""

import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

import ninefold

CHANNEL = Path(__file__).with_name("channel.toml")


@pytest.fixture(autouse=True)
def _in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def channel():
    return ninefold.Case.load(CHANNEL)


@pytest.fixture(params=["cpu", "gpu", "reference"])
def any_channel(channel, request):
    return channel.set("solver.backend", request.param)


@pytest.fixture
def channel_file():
    return CHANNEL


@pytest.fixture
def python():
    """Runs a script that finds the channel's path in `sys.argv[1]`, and gives what it prints."""

    def run(script):
        Path("script.py").write_text(textwrap.dedent(script))
        done = subprocess.run([sys.executable, "script.py", CHANNEL], capture_output=True, text=True, timeout=300)
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run
