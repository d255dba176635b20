"""Measures the live view. `docs/performance.md` has the method and the command."""

import argparse
import json
import statistics
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any

from harness import Client, Served, chromium, program, served

CYLINDER = Path(__file__).parents[1] / "configs" / "cylinder.toml"

LARGE = """
[parameters]
stream = { value = 1, min = 0.5, max = 1.5 }
[domain]
size = [16, 8]
cells = [1024, 512]
[fluid]
reynolds = 100
[reference]
velocity = 1
[boundary]
left = { type = "inlet", velocity = ["stream", 0] }
right = "outlet"
all = "slip"
[initial]
velocity = [1, 0]
[[body]]
name = "cylinder"
shape = "circle"
center = [4, 4]
radius = 0.5
[run]
time = 200
"""

RECORDER = """
window.drawn = [];
const Socket = WebSocket;
window.WebSocket = class extends Socket {
  constructor(url) {
    super(url);
    let latest = null;
    let bodies = 0;
    this.addEventListener("message", ({ data }) => {
      const json = new Uint8Array(data, 4, new DataView(data).getUint32(0, true));
      const { status, layout } = JSON.parse(new TextDecoder().decode(json)).flow;
      bodies = layout?.bodies.length ?? bodies;
      latest = { ...status, bodies };
    });
    const draw = CanvasRenderingContext2D.prototype.drawImage;
    CanvasRenderingContext2D.prototype.drawImage = function (...all) {
      draw.apply(this, all);
      const frame = latest;
      // A task that is queued now runs once the browser has painted.
      if (frame) setTimeout(() => drawn.push({ ...frame, clock: Date.now() }));
      latest = null;
    };
  }
};
for (const type of ["input", "pointerup"]) addEventListener(type, () => (window.touched = Date.now()), true);
"""
"""Notes when each new frame has been drawn, and when the user last did something."""


def report(what: str, values: list[float], unit: str) -> None:
    print(f"{what}: median {statistics.median(values):.3g} {unit}, from {min(values):.3g} to {max(values):.3g}")


def wait_for_frame(page: Any, condition: str) -> dict[str, Any]:
    return page.wait_for_function(f"() => drawn.find((frame) => {condition})", polling=250).json_value()


def time_start(page: Any, options: list[str]) -> None:
    seconds = []
    for _ in range(5):
        began = time.time()
        with served(CYLINDER, *options) as view:
            page.goto(view.url)
            seconds.append(wait_for_frame(page, "frame.step > drawn[0].step")["clock"] / 1000 - began)
    report("from the command to a moving picture", seconds, "s")


def count_frames(page: Any, options: list[str]) -> None:
    with served(CYLINDER, *options) as view:
        page.goto(view.url)
        for lines in ["none", "tracers", "streamlines"]:
            page.select_option("#lines", lines)
            page.wait_for_timeout(11_000)
            frames = page.evaluate("drawn.filter((frame) => frame.clock > Date.now() - 10000)")
            moving = len({frame["step"] for frame in frames})
            print(f"frames a second with lines {lines}: {moving / 10:.1f}, at {frames[-1]['mlups']:.0f} MLUPS")


def time_touches(page: Any, case: Path, options: list[str]) -> None:
    def delay(condition: str) -> float:
        frame = wait_for_frame(page, f"frame.clock >= touched && {condition}")
        milliseconds = frame["clock"] - page.evaluate("touched")
        page.wait_for_timeout(500)
        return milliseconds

    def slide(name: str, position: float, shown: str) -> float:
        page.get_by_role("slider", name=name).fill(str(position))
        return delay(shown)

    def stroke(index: int) -> float:
        box = page.locator("#flow").bounding_box()
        x, y = box["x"] + box["width"] * (0.4 + 0.04 * index), box["y"] + box["height"] * 0.3
        page.mouse.move(x, y)
        page.mouse.down()
        # The first move sends the first edit, and the time counts from there.
        page.evaluate("addEventListener('pointermove', () => (window.moved = Date.now()), { once: true })")
        page.mouse.move(x + 10, y + 30)
        frame = wait_for_frame(page, f"frame.bodies == {index + 2}")
        page.mouse.up()
        page.wait_for_timeout(500)
        return frame["clock"] - page.evaluate("moved")

    with served(case, *options) as view:
        page.goto(view.url)
        wait_for_frame(page, "frame.mlups")
        speeds = [1.2, 0.8, 1.4, 0.9, 1.1, 0.7, 1.3, 0.6, 1]
        report("a parameter's slider", [slide("stream", at, f"frame.parameters.stream == {at}") for at in speeds], "ms")
        powers = [2.2, 1.8, 2.6, 1.4, 3, 1, 2.8, 1.6, 2]
        has_power = "Math.abs(Math.log10(frame.reynolds) - {}) < 0.01"
        report("the Reynolds slider", [slide("Reynolds", at, has_power.format(at)) for at in powers], "ms")
        page.check("[value=pen]")
        report("a stroke", [stroke(index) for index in range(9)], "ms")


def in_a_browser(case: Path, options: list[str]) -> None:
    # A machine that only lends its GPU has no browser.
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium(), args=["--disable-gpu"])
        page = browser.new_page(viewport={"width": 1366, "height": 768})
        page.add_init_script(RECORDER)
        time_start(page, options)
        count_frames(page, options)
        time_touches(page, case, options)


def time_edits(case: Path, options: list[str]) -> None:
    """The server's share: up to the arrival of a frame that has been stepped with the change."""

    def delay(kind: str, **keys: Any) -> float:
        began = time.perf_counter()
        step = client.edit(kind, **keys).status["time"]
        milliseconds = 1000 * (time.perf_counter() - began)
        assert client.until(lambda _: client.status["time"] > step + 0.1).status["blowUp"] is None
        return milliseconds

    with served(case, *options) as view:
        client = Client(view.url).until(lambda client: client.status["mlups"])
        # The likeliest kernels are compiled in the first seconds.
        time.sleep(12)
        report("a parameter", [delay("parameter", name="stream", value=at) for at in [1.2, 0.8, 1.4, 0.9, 1]], "ms")
        report("Re", [delay("reynolds", value=at) for at in [160, 60, 400, 25, 1000, 10, 630, 40, 100]], "ms")
        shapes = [{"kind": "stroke", "points": [[6 + x, 5], [6.2 + x, 5.6]], "radius": 0.12} for x in range(9)]
        report("a stroke", [delay("draw", shape=shape) for shape in shapes], "ms")
        report("dye", [delay("dye", points=[[1, y], [2, y]], radius=0.2) for y in range(1, 8)], "ms")


def compare_rates(case: Path, folder: Path, options: list[str]) -> None:
    seconds = 6
    with served(case, *options) as view:
        client = Client(view.url).act("pace", pace=None).frame(field="vorticity", wantsVelocity=True)
        client.until(lambda _: client.status["pace"] is None and client.status["mlups"])
        client.ask()
        began, first, frames = time.perf_counter(), client.status["step"], 0
        while time.perf_counter() < began + seconds:
            client.ask()
            client.receive()
            frames += 1
        watched = (client.status["step"] - first) / (time.perf_counter() - began)
        assert client.status["blowUp"] is None
    quiet = [
        "output={ fields = false, checkpoint = false, report = false }",
        f"run={{ steps = {watched * seconds:.0f} }}",
    ]
    command = [program(), "run", case, "-o", folder / "run", "--force", "--json", *options]
    summary = json.loads(
        subprocess.check_output([*command, *(f"--set={key}" for key in quiet)], stderr=subprocess.DEVNULL)
    )
    assert summary["status"] == "finished"
    share = watched * summary["stepping_seconds"] / summary["steps"]
    print(
        f"{case.stem}: {share:.0%} of a run's {summary['mlups']:.0f} MLUPS, at {frames / seconds:.0f} frames a second"
    )


def resident_megabytes(view: Served) -> float:
    return int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(view.process.pid)])) / 1024


def follow_memory(options: list[str]) -> None:
    with served(CYLINDER, *options) as view:
        # It goes on asking for frames, and reads none.
        stalled = Client(view.url, max_queue=1, ping_interval=None).act("pace", pace=None)
        minutes = []
        for _ in range(10):
            samples = []
            for _ in range(60):
                stalled.ask()
                time.sleep(1)
                samples.append(resident_megabytes(view))
            minutes.append(statistics.median(samples))
        status = Client(view.url).status
        assert status["isRunning"] and status["mlups"] > 0
    print(
        "median MiB in each minute:", *(f"{megabytes:.1f}" for megabytes in minutes), f"at {status['mlups']:.0f} MLUPS"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other options go to lbm.")
    parser.add_argument("study", choices=["browser", "edits", "rate", "memory"])
    parser.add_argument("--case", type=Path, help="for `rate`, in place of the two cylinders")
    arguments, options = parser.parse_known_args()
    with tempfile.TemporaryDirectory() as folder:
        large = Path(folder, "1024x512.toml")
        large.write_text(LARGE)
        match arguments.study:
            case "browser":
                in_a_browser(large, options)
            case "edits":
                time_edits(large, options)
            case "rate":
                for case in [arguments.case] if arguments.case else [CYLINDER, large]:
                    compare_rates(case, Path(folder), options)
            case "memory":
                follow_memory(options)


if __name__ == "__main__":
    main()
