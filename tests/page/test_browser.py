"""The page, in Chromium. Its screenshots go to `target/screenshots`."""

import io
import re
from pathlib import Path

import numpy as np
import pytest
from harness import Client
from PIL import Image
from playwright.sync_api import expect

SOLID = (112, 116, 124)
DIAMOND = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 10 10"><path d="M5 0 10 5 5 10 0 5Z"/></svg>'


def spot(page, x, y):
    """Where a point of the channel is on the page, while all of it is in view."""
    box = page.locator("#flow").bounding_box()
    scale = 0.97 * min(box["width"] / 3, box["height"])
    return box["x"] + box["width"] / 2 + (x - 1.5) * scale, box["y"] + box["height"] / 2 - (y - 0.5) * scale


def drag(page, tool, first, *others):
    page.get_by_role("radio", name=tool).check()
    page.mouse.move(*spot(page, *first))
    page.mouse.down()
    for point in others:
        page.mouse.move(*spot(page, *point), steps=3)
    page.mouse.up()


def pixels(page):
    return np.asarray(Image.open(io.BytesIO(page.screenshot())).convert("RGB"), dtype=int)


def colour_at(page, x, y):
    column, row = spot(page, x, y)
    return tuple(pixels(page)[round(row), round(column)])


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def legend(page, chart="Forces"):
    return page.get_by_role("region", name=chart).get_by_role("listitem")


def shown(page):
    expect(page.locator("#reynolds")).not_to_be_empty()
    return page


@pytest.fixture
def page(open_page, view, client):
    """It is paused, with the flow settled."""
    client.run_for(4)
    return shown(open_page(view.url))


def test_watching(page, client):
    expect(page.locator("#reynolds")).to_have_text("4.8")
    expect(legend(page)).to_have_text([f"post {client.value('post', 'cd'):.4g}"])
    assert colour_at(page, 0.8, 0.5) == SOLID

    page.mouse.move(*spot(page, 2.51, 0.7))
    expect(page.locator("#pointer")).to_contain_text(f"speed {client.at(2.51, 0.7)['speed']:.4g}")
    # The colour there is the one that the bar has for that speed.
    share = client.at(2.51, 0.7)["speed"] / float(page.get_by_label("Highest").input_value())
    bar = page.locator("#bar").bounding_box()
    of_bar = pixels(page)[round(bar["y"] + bar["height"] / 2), round(bar["x"] + share * bar["width"])]
    assert np.abs(of_bar - colour_at(page, 2.51, 0.7)).max() < 8

    # The lower half of a channel turns clockwise.
    page.get_by_label("Field").select_option("vorticity")
    expect(page.locator("#bar-name")).to_have_text("vorticity")
    red, _, blue = colour_at(page, 2.5, 0.1)
    assert blue > red + 30

    page.mouse.wheel(0, -600)
    page.mouse.move(*spot(page, 1.5, 0.5))
    expect(page.locator("#pointer")).to_contain_text(re.compile(r"At 2\.2\d+, 0\.6"))
    press(page, "Fit")
    page.mouse.move(*spot(page, 1.5, 0.5))
    expect(page.locator("#pointer")).to_contain_text(re.compile(r"At 1\.(5|49)"))

    plain = pixels(page)
    page.get_by_label("Lines").select_option("streamlines")
    assert any((pixels(page) != plain).any(axis=2).mean() > 0.02 for _ in range(500))


def test_pause_step_restart_and_a_second_tab(page, open_page, view, client):
    time = page.locator("#time").inner_text()
    other = shown(open_page(view.url))
    expect(other.locator("#time")).to_have_text(time)
    press(page, "Step")
    expect(other.locator("#time")).not_to_have_text(time)
    press(page, "Restart")
    expect(other.locator("#time")).to_have_text("0")

    other.get_by_label("Lines").select_option("tracers")
    other.get_by_label("Value of Pace").fill("2")
    press(other, "Play")
    expect(page.locator("#speed")).to_contain_text("MLUPS")
    assert client.frame().status["pace"] == 2
    page.reload()
    expect(page.get_by_label("Value of Pace")).to_have_value("2")


def test_drawing_dragging_erasing_and_undo(page, client):
    drag(page, "Pen", (1.5, 0.1), (1.6, 0.4))
    drag(page, "Circle", (2.2, 0.75), (2.3, 0.75))
    drag(page, "Box", (2.4, 0.1), (2.6, 0.3))
    drag(page, "Probe", (1.2, 0.8))
    expect(legend(page, "Probes")).to_contain_text(["wake", "probe_1"])
    assert [client.at(*point) for point in [(1.55, 0.25), (2.2, 0.8), (2.5, 0.2)]] == [None] * 3

    drag(page, "Move", (0.8, 0.5), (0.6, 0.3))
    client.until(lambda _: client.frame(pointer=[0.53, 0.25]).picture["atPointer"] is None)
    press(page, "Larger")
    client.until(lambda _: client.frame(pointer=[0.6, 0.43]).picture["atPointer"] is None)
    drag(page, "Erase", (2.2, 0.75), (2.5, 0.2))
    expect(legend(page)).to_contain_text(["post", "drawn_1"])
    expect(legend(page)).to_have_count(2)
    press(page, "Undo")
    expect(legend(page)).to_have_count(4)

    drag(page, "Dye", (0.2, 0.6), (0.2, 0.8))
    expect(page.locator("#bar-name")).to_have_text("dye")
    client.until(lambda _: client.frame(pointer=[0.2, 0.78]).picture["atPointer"]["scalar"] > 0.5)


def test_sliders_and_a_refusal(page, client):
    page.get_by_role("slider", name="inflow").fill("1.3")
    page.get_by_role("slider", name="Reynolds").press("End")
    expect(page.locator("#reynolds")).to_have_text("480")
    expect(page.locator("#warnings")).to_contain_text("under-resolved")
    assert client.frame().status["parameters"]["inflow"] == 1.3

    page.get_by_label("Value of inflow").fill("7")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("outside its range")
    expect(page.get_by_label("Value of inflow")).to_have_value("1.3")


def test_comparing(page):
    press(page, "Measure")
    expect(page.locator("#trials li")).to_contain_text([re.compile(r"SoA, f32.*MLUPS, \d+% of the copy's")])
    page.get_by_label("Layout").select_option("aos")
    expect(page.locator("#trials li")).to_contain_text(["SoA", "AoS"])
    expect(page.get_by_label("Full pace")).to_be_checked()


def test_dropping_a_drawing_and_keeping_the_case_and_the_picture(page, run_download):
    make_files = "text => { const all = new DataTransfer(); all.items.add(new File([text], 'kite.svg')); return all }"
    x, y = spot(page, 1.8, 0.5)
    drop = {"dataTransfer": page.evaluate_handle(make_files, DIAMOND), "clientX": x, "clientY": y}
    page.dispatch_event("#flow", "drop", drop)
    expect(legend(page)).to_contain_text(["post", "kite_1"])
    assert colour_at(page, 1.8, 0.5) == SOLID

    with page.expect_download() as case:
        press(page, "Download case")
    assert case.value.suggested_filename == "channel.zip"
    assert run_download(case.value.path().read_bytes(), "--set=run.time=1")["bodies"]["kite_1"]["cd"] > 0

    with page.expect_download() as picture:
        press(page, "Download picture")
    assert picture.value.suggested_filename == "channel_speed.png"
    assert (np.asarray(Image.open(picture.value.path()).convert("RGB")) == SOLID).all(axis=2).sum() > 5000


def test_the_keyboard_alone_draws_steps_and_undoes(page):
    def tab_to(selector):
        for _ in range(40):
            page.keyboard.press("Tab")
            if page.locator(f"{selector}:focus").count():
                return
        pytest.fail(f"the Tab key does not reach {selector}")

    tab_to("[name=tool]")
    page.keyboard.press("ArrowRight")
    tab_to("#flow")
    for key in ["Enter", *["ArrowUp"] * 5, "Enter"]:
        page.keyboard.press(key)
    expect(legend(page)).to_contain_text(["post", "drawn_1"])
    page.keyboard.press("Control+z")
    expect(legend(page)).to_have_count(1)
    page.keyboard.press("Space")
    expect(page.locator("#play")).to_have_text("Pause")


def test_a_phone_draws_with_one_finger_and_zooms_with_two(open_page, view, client):
    page = shown(open_page(view.url, 360, 740, has_touch=True, is_mobile=True, device_scale_factor=2))
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    screen = page.context.new_cdp_session(page)

    def swipe(*moments):
        for index, fingers in enumerate(moments):
            points = [dict(zip("xy", spot(page, *finger), strict=True)) for finger in fingers]
            screen.send(
                "Input.dispatchTouchEvent", {"type": "touchMove" if index else "touchStart", "touchPoints": points}
            )
        screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    page.get_by_role("radio", name="Pen").tap()
    swipe([(2, 0.2)], [(2, 0.4)], [(2, 0.6)])
    expect(legend(page)).to_contain_text(["post", "drawn_1"])
    swipe([(1.3, 0.5), (1.7, 0.5)], [(1.2, 0.5), (1.8, 0.5)], [(1.1, 0.5), (1.9, 0.5)])
    page.get_by_role("radio", name="Probe").tap()
    page.touchscreen.tap(*spot(page, 0.7, 0.9))
    client.until(lambda _: len(client.layout["probes"]) == 2)
    assert client.layout["probes"][1]["at"] == pytest.approx([1.1, 0.7], abs=0.04)
    assert client.bodies == ["post", "drawn_1"]


def test_a_projector_shows_all_at_once_in_large_type(open_page, view):
    page = shown(open_page(view.url, 1920, 1080))
    assert page.evaluate("parseFloat(getComputedStyle(document.querySelector('#time')).fontSize)") >= 22
    for part in ["#flow", "#warnings", "#probe-chart", "#save-case"]:
        expect(page.locator(part)).to_be_in_viewport(ratio=0.99)


def test_without_a_case_it_offers_the_examples(open_page, serve):
    page = open_page(serve().url)
    page.get_by_role("button", name="taylor_green").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("taylor_green")
    press(page, "Examples")
    page.get_by_role("button", name=re.compile("^cavity")).click()
    expect(page.locator("#reynolds")).to_have_text("1000")
    expect(page.get_by_label("Lines")).to_have_value("streamlines")


def test_a_blow_up_an_error_in_the_file_and_the_end_of_the_server_all_show(open_page, serve, case_file):
    view = serve(case_file, "--set=solver.collision=bgk", "--set=solver.lattice_velocity=0.1")
    page = shown(open_page(view.url))
    Client(view.url).run_for(1).edit("reynolds", value=1e5).act("play")
    expect(page.get_by_role("alert")).to_contain_text("diverged")
    page.get_by_role("button", name="Go back to").click()
    expect(page.get_by_role("alert")).to_have_count(0)

    case_file.write_text("[domain]\nsize = <b>bold</b>")
    expect(page.get_by_role("alert")).to_contain_text("2 | size = <b>bold</b>")
    view.process.kill()
    expect(page.locator("#lost")).to_contain_text("connection to the solver is lost")


def test_names_stay_text(open_page, serve, case_file):
    markup = "<img src=x onerror=alert(1)>"
    named = Path(f"{markup}.toml")
    text = case_file.read_text().replace('"post"', f'"{markup}"').replace('"wake"', f'"{markup}2"')
    named.write_text(f'{text}\n[scalar]\ndiffusivity = 0.05\nlabel = "{markup}"\n[units]\ntime = "{markup}"')
    page = shown(open_page(serve(named).url))
    page.get_by_label("Field").select_option("scalar")
    for place in [page.locator("h1"), page.locator("#time"), page.locator("#bar-name"), legend(page)]:
        expect(place).to_contain_text(markup)
    expect(page.locator("img")).to_have_count(0)
