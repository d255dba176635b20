"""Who may come in, the limits, and what goes wrong."""

import base64
import json
import signal
import socket
import subprocess
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from harness import PATIENCE, Client, fetch, program
from websockets.exceptions import ConnectionClosed, InvalidStatus

SQUARE = b"0.9 0.4\n1.1 0.4\n1.1 0.6\n0.9 0.6\n"
POLYGON = '\n[[body]]\nname = "square"\nshape = "polygon"\nfile = "{}"\n'
UNSTABLE = ["--set=solver.collision=bgk", "--set=solver.lattice_velocity=0.1"]


def files(**contents):
    named = {name.replace("_", "."): data for name, data in contents.items()}
    return [{"name": name, "base64": base64.b64encode(data).decode()} for name, data in named.items()]


def test_only_the_printed_address_gets_in(serve, view):
    address = urlsplit(view.url)
    assert address.hostname == "127.0.0.1"
    assert fetch(view.url).status == 200
    assert fetch(view.url.rstrip("/")).status == 200

    root = f"http://{address.netloc}"
    token_of_another = urlsplit(serve().url).path
    assert len(token_of_another) > 20
    for path in ["/", "/main.js", "/case", token_of_another, address.path[:-2] + "/"]:
        refusal = fetch(root + path)
        assert refusal.status == 403 and address.path[1:-1] not in refusal.text
    with pytest.raises(InvalidStatus, match="403"):
        Client(root + token_of_another)


def test_the_host_and_the_origin_must_be_this_machine(view):
    pause = {"type": "pause"}
    for host in ["example.org", "127.0.0.1.example.org:80", "localhost@example.org"]:
        assert fetch(view.url, Host=host).status == 403
    for origin in ["http://example.org", "null", "http://127.0.0.1:1"]:
        assert fetch(view.url + "act", pause, Origin=origin).status == 403
        with pytest.raises(InvalidStatus, match="403"):
            Client(view.url, origin=origin)
    assert Client(view.url).status["isRunning"]
    # A tunnel's near end may have any port.
    assert fetch(view.url + "act", pause, Host="localhost:9", Origin="http://localhost:9").status == 204


def test_no_file_is_served_from_the_disk(view, case_file):
    for path in ["channel.toml", "../channel.toml", "%2e%2e/channel.toml", str(case_file.resolve()), "package.json"]:
        assert fetch(view.url + path).status == 404


def test_a_case_from_the_page_can_name_only_what_came_with_it(client, case_file):
    Path("square.txt").write_bytes(SQUARE)
    subprocess.run([program(), "run", case_file, "--set=run.steps=1"], check=True, capture_output=True)
    text = case_file.read_text()
    line = '\n[[line]]\nname = "a"\nfrom = [0, 0]\nto = [1, 1]\ncompare = "square.txt"'
    naming_the_disk = [POLYGON.format("square.txt"), POLYGON.format(Path("square.txt").resolve()), line]
    for addition in [*naming_the_disk, '\n[initial]\nfrom = "out/channel"']:
        refusal = client.attempt("open", files=files(own_toml=(text + addition).encode()))
        assert refusal.status == 422 and "did not come with the case" in refusal.text

    with_file = files(own_toml=(text + POLYGON.format("shapes/square.txt")).encode(), square_txt=SQUARE)
    assert client.act("open", files=with_file).bodies == ["post", "square"]
    assert client.act("undo").layout["name"] == "channel"


def test_a_drawing_from_the_page_opens_no_file_that_it_names(client):
    Path("inner.svg").write_text(
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 1 1"><path d="M0 0H1V1H0Z"/></svg>'
    )
    outer = f"""<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 10 10"><circle cx="1" cy="1" r="1"/>
        <image href="{Path("inner.svg").resolve()}" width="10" height="10"/></svg>"""
    client.edit("drop", files=files(outer_svg=outer.encode()), at=[2, 0.5], size=0.6)
    assert client.at(1.76, 0.74) is None
    assert client.at(2, 0.5) is not None


def test_messages_and_pages_have_limits(view, client):
    refusal = client.attempt("open", files=[{"name": "large.toml", "base64": "A" * (22 << 20)}])
    assert refusal.status == 413 and "16 MiB" in refusal.text
    assert client.attempt("format the disk").status == 422

    for message in ["{", " " * 5000, json.dumps({"type": "look", "look": {**client.look, "size": [9999, 1]}})]:
        other = Client(view.url)
        other.socket.send(message)
        with pytest.raises(ConnectionClosed):
            while True:
                other.socket.recv(PATIENCE)

    others = [Client(view.url) for _ in range(15)]
    with pytest.raises((AssertionError, ConnectionClosed)):
        Client(view.url)
    assert others[-1].frame().status["step"] == client.frame().status["step"]


@pytest.mark.parametrize("look", [{"centre": [1e308, -1e308]}, {"pixel": 1e308}, {"pixel": 5e-324}, {"size": [1, 1]}])
def test_any_view_gets_a_frame(client, look):
    assert min(client.frame(wantsVelocity=True, **look).picture["shades"]["size"]) >= 1


def test_a_page_that_stalls_gets_only_what_it_asked_for_and_holds_nothing_up(view):
    stalled = Client(view.url)
    for _ in range(50):
        stalled.ask()
    gone = Client(view.url)
    gone.socket.socket.shutdown(socket.SHUT_RDWR)
    silent = Client(view.url)
    step = silent.status["step"]

    assert Client(view.url).run_for(5).status["step"] > step
    with pytest.raises(TimeoutError):
        silent.socket.recv(0.1)
    assert silent.frame().status["time"] >= 5


def test_a_blow_up_pauses_and_offers_the_last_good_state(serve, case_file):
    client = Client(serve(case_file, *UNSTABLE).url).run_for(2)
    client.edit("reynolds", value=1e5).act("play").until(lambda _: client.status["blowUp"])
    blow_up = client.status["blowUp"]
    assert not client.status["isRunning"]
    assert "diverged" in blow_up["message"] and "collision" in blow_up["message"]
    assert 0 <= blow_up["at"][0] <= 3 and 0 <= blow_up["at"][1] <= 1
    assert abs(client.at(2.5, 0.5)["ux"]) < 4
    assert fetch(client.url + "picture", client.look).contents.startswith(b"\x89PNG")

    client.act("recover")
    assert client.status["blowUp"] is None and not client.status["isRunning"]
    assert client.status["time"] == pytest.approx(blow_up["goodTime"], abs=0.01)
    assert client.act("undo").run_for(8).at(2.5, 0.5)["ux"] == pytest.approx(1, abs=0.03)


def test_a_saved_file_is_loaded_again_and_an_error_in_it_leaves_the_flow_going(view, case_file):
    client = Client(view.url).edit("draw", shape={"kind": "stroke", "points": [[2, 0.2], [2, 0.4]], "radius": 0.05})
    text = case_file.read_text()
    case_file.write_text(text.replace("viscosity", "viscosty"))
    client.until(lambda _: "viscosty" in (client.trouble or ""))
    assert "channel.toml:12" in client.trouble
    client.until(lambda _, step=client.status["step"]: client.status["step"] > step)

    # As editors do it, by way of another file.
    changed = text.replace("0.05", "0.1") + POLYGON.format("square.txt")
    Path("saving").write_text(changed)
    Path("saving").replace(case_file)
    client.until(lambda _: "square.txt" in client.trouble)
    Path("square.txt").write_bytes(SQUARE)
    client.until(lambda _: client.trouble is None)
    assert client.status["reynolds"] == pytest.approx(2.4)
    assert client.bodies == ["post", "square", "drawn_1"]
    assert case_file.read_text() == changed
    assert sorted(path.name for path in Path().iterdir()) == ["channel.toml", "square.txt"]


def test_a_port_in_use_and_a_bad_case_get_clear_messages(view, case_file):
    def failure(*arguments):
        return subprocess.run([program(), "view", "--no-open", *arguments], capture_output=True, text=True)

    port = urlsplit(view.url).port
    taken = failure("--port", str(port))
    assert (taken.returncode, taken.stdout) == (1, "")
    assert f"port {port}: it is in use" in taken.stderr
    bad = failure(case_file, "--set", "fluid.viscosity=-1")
    assert (bad.returncode, bad.stdout) == (2, "")
    assert "fluid.viscosity" in bad.stderr


def test_ctrl_c_ends_it_with_a_page_open(view):
    Client(view.url).ask()
    view.process.send_signal(signal.SIGINT)
    assert view.process.wait(PATIENCE) == 130
