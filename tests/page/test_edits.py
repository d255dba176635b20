"""That an edited flow is the flow of the edited case, on every kind of case."""

import base64
import io
import math
import tomllib
from pathlib import Path

import numpy as np
import pytest
from harness import Client, fetch
from PIL import Image

CONFIGS = Path(__file__).parents[2] / "configs"
POST = {"entry": 0, "name": "post"}
STROKE = {"kind": "stroke", "points": [[1.5, 0.1], [1.6, 0.3], [1.8, 0.3]], "radius": 0.06}
DIAMOND = b'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 10 10"><path d="M5 0 10 5 5 10 0 5Z"/></svg>'


def file(name, contents):
    return {"name": name, "base64": base64.b64encode(contents).decode()}


def placing(shift=(0, 0), scale=1, degrees=0):
    return {"shift": shift, "scale": scale, "degrees": degrees}


def case_of(client):
    return tomllib.loads(fetch(client.url + "case").text)


def airfoil():
    angles = np.linspace(0, 2 * math.pi, 61)
    return "\n".join(["oval", *(f"{(1 + math.cos(a)) / 2:.5f} {0.12 * math.sin(a):.5f}" for a in angles)]).encode()


def picture():
    y, x = np.mgrid[-20:20, -20:20]
    saved = io.BytesIO()
    Image.fromarray(np.uint8(255 * (x * x + y * y > 300))).save(saved, "png")
    return saved.getvalue()


@pytest.mark.parametrize("backend", ["cpu", "gpu", "reference"])
def test_a_run_of_the_download_gives_the_flow_that_was_edited_into_being(serve, case_file, run_download, backend):
    client = Client(serve(case_file, "--backend", backend).url).run_for(1)
    client.edit("draw", shape=STROKE).run_for(0.2)
    client.edit("place", body=POST, placing=placing(shift=[-0.1, 0.08])).run_for(0.2)
    client.edit("parameter", name="inflow", value=0.8).edit("parameter", name="size", value=0.15)
    client.edit("reynolds", value=8).edit("probe", at=[1.2, 0.7]).run_for(8)

    summary = run_download(fetch(client.url + "case").contents, "--backend=cpu")
    assert summary["reference"]["reynolds"] == pytest.approx(8, rel=1e-5)
    for body in ["post", "drawn_1"]:
        assert client.value(body, "cd") == pytest.approx(summary["bodies"][body]["cd"], rel=2e-3)
    assert client.value("probe_1", "ux") == pytest.approx(summary["probes"]["probe_1"]["ux"], rel=2e-3)


def test_a_stroke_leaves_the_time_and_the_flow_elsewhere_as_they_were(serve, case_file):
    client = Client(serve(case_file, "--set=solver.lattice_velocity=0.03").url)
    time = client.run_for(2).status["time"]
    before = client.at(2.5, 0.7)
    assert client.at(1.7, 0.3)["ux"] > 0.5

    client.edit("draw", shape=STROKE)
    assert client.status["time"] == time
    assert client.at(2.5, 0.7) == before
    assert client.at(1.7, 0.3) is None
    assert any("rings" in warning for warning in client.status["warnings"])

    beside = client.at(1.85, 0.36)["pressure"]
    client.act("undo")
    assert client.bodies == ["post"]
    assert client.at(1.7, 0.3)["ux"] == pytest.approx(0, abs=1e-6)
    assert client.at(1.75, 0.3)["pressure"] == pytest.approx(beside, rel=0.3)


@pytest.mark.parametrize(("first", "second"), [(4.8, 0.5), (0.5, 300)])
def test_another_time_step_keeps_the_velocity(client, first, second):
    client.edit("reynolds", value=first)
    before = client.run_for(2).at(2.5, 0.5)
    steps_a_time = client.status["step"] / client.status["time"]
    client.edit("reynolds", value=second)
    assert client.status["step"] / client.status["time"] != pytest.approx(steps_a_time, rel=0.1)
    assert client.status["reynolds"] == pytest.approx(second, rel=1e-5)
    assert client.at(2.5, 0.5)["ux"] == pytest.approx(before["ux"], rel=0.01)
    client.run_for(0.3)


def test_a_drag_is_one_step_to_undo(client):
    for shift in [0.1, 0.2, 0.3]:
        client.edit("place", gesture=1_000_000, body=POST, placing=placing(shift=[shift, 0]))
    assert case_of(client)["body"] == [{"name": "post", "shape": "circle", "center": [1.1, 0.5], "radius": "size"}]
    client.act("undo")
    assert case_of(client)["body"][0]["center"] == [0.8, 0.5]
    assert client.status["undo"] is None


def test_erasing_and_drawing_keep_the_viscosity_of_a_case_that_gives_its_reynolds_number(serve, case_file):
    client = Client(serve(case_file, "--set", "fluid.reynolds=5").url).act("pause")
    client.edit("erase", bodies=[POST], probes=["wake"])
    client.edit("draw", shape={"kind": "rectangle", "corners": [[1, 0.2], [1.1, 0.6]]})
    assert client.bodies == ["drawn_1"] and client.layout["probes"] == []
    assert client.layout["referenceLength"] == 0.24
    assert "as it now stands" in client.refusal("erase", bodies=[POST], probes=[])


def test_the_reynolds_slider_reaches_its_value_where_a_force_drives_the_flow(serve):
    Path("driven.toml").write_text(
        "domain = { size = [1, 1], cells = [32, 32] }\nfluid = { viscosity = 0.1, acceleration = [1, 0] }\n"
        'boundary = { left = "periodic", right = "periodic", all = "wall" }\nrun.time = 1'
    )
    client = Client(serve("driven.toml").url).edit("reynolds", value=3)
    assert client.status["reynolds"] == pytest.approx(3, rel=0.05)


def test_a_parameter_that_is_the_reynolds_number_follows_its_slider(serve, case_file):
    client = Client(serve(case_file, "--set=parameters.Re=5", "--set=fluid.reynolds=Re").url)
    assert client.edit("reynolds", value=7).status["parameters"]["Re"] == 7
    assert client.edit("parameter", name="Re", value=6).status["reynolds"] == pytest.approx(6)


@pytest.mark.parametrize("backend", ["cpu", "gpu"])
def test_dye_is_carried_with_the_flow_and_can_be_undone(serve, case_file, backend):
    client = Client(serve(case_file, "--backend", backend).url).run_for(2).frame(field="scalar")
    velocity = client.at(2, 0.5)["ux"]
    client.edit("dye", points=[[2, 0.4], [2, 0.6]], radius=0.12)
    painted_at = client.status["time"]
    assert client.at(2, 0.5)["scalar"] == pytest.approx(1, abs=1e-5)
    assert client.at(2, 0.5)["ux"] == pytest.approx(velocity, rel=1e-4)
    assert client.at(2.4, 0.5)["scalar"] == pytest.approx(0, abs=1e-5)

    while client.status["time"] < painted_at + 0.4:
        client.act("step")
    assert client.at(2 + velocity * (client.status["time"] - painted_at), 0.5)["scalar"] > 0.9
    assert client.at(2, 0.5)["scalar"] < 0.1

    client.act("undo")
    assert client.status["time"] == pytest.approx(painted_at, abs=0.01)
    assert client.picture["field"] == "speed"


def test_dropped_shapes_become_bodies_and_go_into_the_download(client, run_download):
    files = [file("../a b.svg", DIAMOND), file("oval.dat", airfoil()), file("C:\\disc.PNG", picture())]
    client.edit("drop", files=files, at=[1.3, 0.5], size=0.3)
    assert [client.at(x, 0.5) for x in [1.3, 1.9, 2.5]] == [None] * 3
    assert client.at(1.43, 0.63) is not None

    oval = {"entry": 2, "name": "oval_1"}
    assert client.at(2.0, 0.42) is not None
    client.edit("place", body=oval, placing=placing(degrees=-15))
    assert client.at(2.0, 0.42) is None

    summary = run_download(fetch(client.url + "case").contents, "--set=run.time=0.5")
    assert sorted(summary["bodies"]) == sorted(client.bodies)
    assert sorted(path.name for path in Path("download").iterdir()) == [
        "a_b.svg",
        "channel.toml",
        "disc.PNG",
        "oval.dat",
    ]


@pytest.mark.parametrize(
    ("kind", "keys", "words"),
    [
        ("drop", {"files": [file("x.svg", b"<svg")], "at": [1, 0.5], "size": 0.3}, "not a valid SVG"),
        ("drop", {"files": [file("x.png", b"no picture")], "at": [1, 0.5], "size": 0.3}, "x.png"),
        ("drop", {"files": [file("x.docx", b"")], "at": [1, 0.5], "size": 0.3}, "no kind of file"),
        ("draw", {"shape": {"kind": "circle", "centre": [1, 0.5], "radius": 9}}, "cover the whole domain"),
        ("draw", {"shape": {"kind": "circle", "centre": [1e308, 0], "radius": 1}}, "finite"),
        ("draw", {"shape": {**STROKE, "points": []}}, "1 to 2000 points"),
        ("dye", {"points": [[0, 0]] * 2001, "radius": 1}, "1 to 2000 points"),
        ("probe", {"at": [9, 9]}, "outside the domain"),
        ("parameter", {"name": "inflow", "value": 9}, "outside its range"),
        ("parameter", {"name": "body.0.file", "value": 1}, "no parameter"),
        ("reynolds", {"value": 0}, "above zero"),
        ("place", {"body": POST, "placing": placing(scale=-1)}, "positive"),
        ("stepsPerPass", {"steps": 99}, "limit"),
    ],
)
def test_an_edit_that_is_refused_says_why_and_changes_nothing(client, kind, keys, words):
    before = case_of(client)
    assert words in client.refusal(kind, **keys)
    assert case_of(client) == before
    assert client.run_for(0.1).status["undo"] is None


@pytest.mark.parametrize("backend", ["cpu", "gpu"])
def test_a_switch_of_the_solver_keeps_the_flow_and_is_timed_beside_a_copy(serve, case_file, backend):
    client = Client(serve(case_file, "--backend", backend).url).run_for(1)
    before = client.at(1.2, 0.6)
    client.edit("layout", layout="aos")
    assert client.at(1.2, 0.6) == before

    client.act("play").until(lambda _: client.status["trials"])
    client.edit("layout", layout="soa").edit("precision", precision="f64").edit("stepsPerPass", steps=2)
    client.until(lambda _: client.status["trials"][-1]["method"]["stepsPerPass"] == 2)
    first, *_, last = client.status["trials"]
    assert (first["method"]["layout"], first["method"]["precision"]) == ("aos", "f32")
    assert last["method"] == {"backend": backend, "layout": "soa", "precision": "f64", "stepsPerPass": 2}
    assert all(trial["mlups"] > 0 and trial["copyLimit"] > 0 for trial in (first, last))


def test_a_body_in_open_air_takes_its_domain_along_and_cannot_be_erased(serve):
    coarse = ["--set=domain.resolution=24", "--set=domain.extent=10", "--set=fluid.reynolds=100"]
    client = Client(serve(CONFIGS / "airfoil.toml", *coarse).url).run_for(2)
    wing = {"entry": 0, "name": "wing"}
    time, wake = client.status["time"], client.at(2, -0.15)
    assert client.layout["blocks"] and wake["ux"] < 0.9

    client.edit("place", body=wing, placing=placing(shift=[0, 0.3]))
    assert client.status["time"] == pytest.approx(time, abs=0.02)
    assert client.at(2, -0.15)["ux"] == pytest.approx(wake["ux"], abs=0.03)
    assert client.at(0.3, 0.26) is None
    assert "must stay" in client.refusal("erase", bodies=[wing], probes=[])

    client.edit("draw", shape={"kind": "circle", "centre": [2, 0.5], "radius": 0.15})
    assert client.edit("dye", points=[[-0.3, 0]], radius=0.3).at(-0.3, 0)["scalar"] == pytest.approx(1, abs=1e-4)
    assert client.run_for(2).value("drawn_1", "cd") > 0


def test_a_falling_body_keeps_its_place_and_its_speed_through_edits(serve):
    Path("fall.toml").write_text(
        """
        domain = { size = [1, 4], cells = [32, 128] }
        fluid = { viscosity = 0.02, acceleration = [0, -1] }
        boundary.all = "wall"
        body = [{ name = "disc", shape = "circle", center = [0.5, 3.4], radius = 0.15, free = ["y"], density = 2 }]
        run.time = 5
        """
    )
    client = Client(serve("fall.toml").url).act("pause").act("restart")
    while client.status["time"] < 2:
        client.act("step")
    client.act("pause")
    height, speed, pressure = client.value("disc", "y"), client.value("disc", "vy"), client.at(0.2, 1)["pressure"]
    reynolds = client.status["reynolds"]
    assert speed < -0.05

    client.edit("draw", shape={"kind": "circle", "centre": [0.5, 0.3], "radius": 0.1})
    client.edit("place", body={"entry": 0, "name": "disc"}, placing=placing(shift=[0.1, 0]))
    assert client.value("disc", "x") == pytest.approx(0.6)
    assert client.value("disc", "y") == pytest.approx(height, abs=1e-3)
    assert client.value("disc", "vy") == pytest.approx(speed, rel=1e-3)
    assert client.at(0.2, 1)["pressure"] == pytest.approx(pressure, abs=1e-3)
    assert case_of(client)["body"][0]["center"] == pytest.approx([0.6, height], abs=1e-3)
    assert client.edit("erase", bodies=[{"entry": 0, "name": "disc"}], probes=[]).status["reynolds"] == reynolds


def test_a_new_frequency_makes_a_body_jump_and_warns_while_a_new_amplitude_is_ramped(serve, case_file):
    swing = '--set=body.0.displacement=[0, "reach * (1 - cos(rate * t))"]'
    client = Client(serve(case_file, "--set=parameters.reach=0.05", "--set=parameters.rate=2", swing).url).run_for(4)
    height = client.value("post", "y")
    client.edit("parameter", name="reach", value=0.052)
    assert client.value("post", "y") == pytest.approx(height, abs=1e-6)
    assert not any("rings" in warning for warning in client.status["warnings"])

    # Half a period on.
    rate = 2 + math.pi / client.status["time"]
    client.edit("parameter", name="rate", value=rate)
    assert client.value("post", "y") == pytest.approx(
        0.5 + 0.052 * (1 - math.cos(rate * client.status["time"])), abs=1e-3
    )
    has_jumped = abs(client.value("post", "y") - height) > client.layout["dx"] / 2
    assert any("rings" in warning for warning in client.status["warnings"]) == has_jumped


def test_a_drag_that_another_edit_has_cut_into_is_refused_and_one_can_be_cancelled(client):
    drag = {"gesture": 1_000_000, "edit": {"type": "place", "body": POST, "placing": placing(shift=[0.5, 0])}}
    client.act("edit", **drag).edit("probe", gesture=1_000_001, at=[2, 0.2])
    assert "during this drag" in client.attempt("edit", **drag).text
    client.act("cancel", gesture=1_000_000).act("cancel", gesture=1_000_001)
    assert case_of(client)["body"][0]["center"] == [1.3, 0.5]
    assert len(client.layout["probes"]) == 1


@pytest.mark.parametrize(
    ("body", "change", "words"),
    [
        ('[{shape="circle", center=[1, 0.5], radius=0.1, surface_velocity=["0.5 - y", "X - 1"]}]', {}, "stay behind"),
        ('[{shape="polygon", points=[[1, 0.2], ["1 + size", 0.2], [1, 0.5]]}]', {"degrees": 5}, "formulas"),
        ("[" + '{name="body", shape="circle", center=[1, 0.5], radius=0.1},' * 2 + "]", {"degrees": 5}, "several"),
    ],
)
def test_a_body_that_would_not_stay_itself_is_not_moved(serve, case_file, body, change, words):
    client = Client(serve(case_file, f"--set=body={body}").url)
    assert words in client.refusal("place", body={"entry": 0, "name": "body"}, placing=placing((0.1, 0), **change))


def test_sliders_offer_only_what_the_case_can_take(serve, case_file):
    keys = ["parameters.nu={value=0.05, min=0.02, max=0.07}", "fluid.viscosity=nu", "parameters.length=3"]
    keys += ['domain={size=["length", 1], spacing=0.03125}']
    client = Client(serve(case_file, *(f"--set={key}" for key in keys)).url).run_for(1)
    for end in ["min", "max"]:
        client.edit("reynolds", value=client.layout["reynolds"][end])
    assert client.status["parameters"]["nu"] == 0.02
    before = client.at(2.5, 0.5)["ux"]
    client.edit("parameter", name="length", value=3 + 7 * client.layout["parameters"][-1]["step"])
    assert client.layout["cells"] == [103, 32]
    assert client.at(2.5, 0.5)["ux"] == pytest.approx(before, rel=1e-3)
