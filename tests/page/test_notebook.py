"""`Simulation.view`: a page and a script that share one flow."""

import subprocess
import sys
import urllib.error
from pathlib import Path

import numpy as np
import pytest
from harness import PATIENCE, Client, fetch
from playwright.sync_api import expect

import ninefold


@pytest.fixture
def case(case_file):
    return ninefold.Case.load(case_file).set("solver.threads", 1)


def test_the_page_shows_what_the_script_does(case, run_download):
    flow = ninefold.Simulation(case)
    flow.set(inflow=0.6)
    flow.advance(100)
    with flow.view(paused=True) as view:
        client = Client(view.url)
        assert (client.status["step"], client.status["parameters"]["inflow"]) == (100, 0.6)
        state = flow.save()
        flow.set(viscosity=0.04)
        flow.advance(time=10)
        client.until(lambda _: client.status["step"] == flow.step and client.now[0] == flow.time)
        assert client.value("post", "cd") == flow.bodies()["post"]["cd"]
        summary = run_download(fetch(view.url + "case").contents)
        assert summary["bodies"]["post"]["cd"] == pytest.approx(flow.bodies()["post"]["cd"], rel=2e-3)

        flow.restore(state)
        client.until(lambda _: client.status["step"] == 100 and client.rows[-1][0] <= flow.time)
        assert "keeps to its case" in client.attempt("example", name="cavity").text
    with pytest.raises(urllib.error.URLError):
        fetch(view.url)


def test_the_script_sees_what_the_page_does(case, run_download):
    solid = np.zeros((32, 96), bool)
    solid[:6, 40:46] = True
    flow = ninefold.Simulation(case, solid=solid)
    with flow.view() as view:
        assert flow.step == 0
        client = Client(view.url).run_for(1)
        client.edit("draw", shape={"kind": "circle", "centre": [2, 0.7], "radius": 0.1}).edit("probe", at=[1, 0.8])
        client.edit("parameter", name="inflow", value=1.2).run_for(0.5)
        assert flow.step == client.status["step"]
        assert flow.parameters["inflow"] == 1.2
        assert sorted(flow.bodies()) == ["drawn_1", "post", "solid"]
        assert flow.probe_array("ux").shape == (2,)
        run_download(fetch(view.url + "case").contents, "--set=run.steps=1")
    assert (ninefold.open("out/channel").fields["solid"].squeeze() == flow.fields().solid).all()


def test_its_frame_works_in_another_page(case, open_page):
    flow = ninefold.Simulation(case)
    with flow.view(height=600) as view:
        Path("notebook.html").write_text(view._repr_html_())
        cell = open_page(Path("notebook.html").resolve().as_uri()).frame_locator("iframe")
        expect(cell.locator("#speed")).to_contain_text("MLUPS")
        cell.get_by_role("button", name="Pause").click()
        expect(cell.locator("#speed")).to_have_text("paused")
        assert flow.step > 0


def test_a_port_in_use_is_an_error_and_python_exits_with_a_view_open(case, case_file):
    with ninefold.Simulation(case).view() as view, pytest.raises(ninefold.MachineError, match="in use"):
        ninefold.Simulation(case).view(port=int(view.url.split(":")[2].split("/")[0]))
    script = f"import ninefold; print(ninefold.Simulation(ninefold.Case.load('{case_file}')).view())"
    assert "http://127.0.0.1" in subprocess.check_output([sys.executable, "-c", script], text=True, timeout=PATIENCE)
