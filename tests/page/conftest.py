"""A view of a small channel, a browser, and what the tests of both share."""

import io
import json
import shutil
import subprocess
import zipfile
from contextlib import ExitStack
from pathlib import Path

import pytest
from harness import PATIENCE, Client, chromium, program, served
from playwright.sync_api import expect, sync_playwright

expect.set_options(timeout=1000 * PATIENCE)


@pytest.fixture(autouse=True)
def _in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def case_file():
    return Path(shutil.copy(Path(__file__).with_name("channel.toml"), "."))


@pytest.fixture
def serve():
    """Starts views that end with the test. One thread leaves the other tests a core."""
    with ExitStack() as views:
        yield lambda *arguments: views.enter_context(served(*arguments, "--threads", "1"))


@pytest.fixture
def view(serve, case_file):
    return serve(case_file)


@pytest.fixture
def client(view):
    return Client(view.url).act("pause")


@pytest.fixture
def run_download():
    """Gives the summary of `lbm run` on a downloaded case, in a folder that holds nothing else."""

    def run(contents, *arguments):
        folder = Path("download")
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()
        if zipfile.is_zipfile(io.BytesIO(contents)):
            zipfile.ZipFile(io.BytesIO(contents)).extractall(folder)
        else:
            (folder / "case.toml").write_bytes(contents)
        (case,) = folder.glob("*.toml")
        command = [program(), "run", case, "--json", "--force", "--threads=1", "--set=output.report=false", *arguments]
        done = subprocess.run(command, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    return run


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium(), args=["--disable-gpu"])


@pytest.fixture
def open_page(browser, serve, request):
    """Opens pages, fails if one throws or breaks its policy, and keeps a screenshot of each before its view ends."""
    pages, faults = [], []

    def open_one(url, width=1280, height=720, **options):
        page = browser.new_page(viewport={"width": width, "height": height}, **options)
        page.set_default_timeout(1000 * PATIENCE)
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda message: "Security Policy" in message.text and faults.append(message.text))
        page.goto(url)
        pages.append(page)
        return page

    yield open_one
    for number, page in enumerate(pages):
        name = f"{request.node.name}_{number}.png"
        page.screenshot(path=request.config.rootpath / "target" / "screenshots" / name, full_page=True)
        page.close()
    assert faults == []
