//! Frames, films and the report.

use image::codecs::gif::GifDecoder;
use image::{AnimationDecoder, RgbImage};

use crate::support::{Outcome, SMALL, WorkDir, assert_same_picture};

const SOLID_COLOUR: [u8; 3] = [112, 116, 124];

fn frame(dir: &WorkDir, picture: &str, number: usize) -> RgbImage {
    dir.picture(&format!("out/frames/{picture}_{number:06}.png"))
}

#[test]
fn a_bare_frame_is_upright_with_solids_in_one_colour() {
    let dir = WorkDir::with(SMALL);
    dir.lbm("run case.toml -o out --set output.image=[{field='ux',bare=true,colormap='greys',range=[-0.5,2]}]")
        .exits(0);
    let picture = frame(&dir, "ux", 0);
    assert_eq!(picture.dimensions(), (40, 20));

    let solid = dir.dataset("out/fields.h5", "solid");
    let ux = dir.dataset("out/fields.h5", "ux");
    let last_snapshot = 4;
    for (column, row, pixel) in picture.enumerate_pixels() {
        let x = column as usize;
        let y = 19 - row as usize;
        if solid[[y, x]] == 1.0 {
            assert_eq!(pixel.0, SOLID_COLOUR, "at {x}, {y}");
        } else {
            let place_in_range = (ux[[last_snapshot, y, x]] + 0.5) / 2.5;
            let grey = colorous::GREYS.eval_continuous(place_in_range).r;
            assert!(pixel[0].abs_diff(grey) <= 2, "at {x}, {y}");
        }
    }
}

#[test]
fn the_gpu_averages_a_split_grid_down_as_the_cpu_does() {
    let dir = WorkDir::with(SMALL);
    let run = "run case.toml -o out --force --set domain.cells=[302,151] --set run.steps=20 \
        --set initial.velocity=['y','x/4'] --set output={image=[{width=120}]}";
    dir.lbm(run).exits(0);
    let on_the_cpu = frame(&dir, "speed", 0);
    dir.lbm(&format!("{run} --backend gpu --set solver.max_binding_bytes=500000")).exits(0);
    let on_the_gpu = frame(&dir, "speed", 0);
    assert_eq!(on_the_cpu.width(), 120);
    assert_same_picture(&on_the_gpu, &on_the_cpu);
}

#[test]
fn render_draws_any_field_and_keeps_frames_that_it_could_not_draw_again() {
    let dir = WorkDir::with(SMALL);
    dir.lbm("run case.toml -o out").exits(0);
    let original = dir.read("out/frames/speed_000001.png");
    dir.lbm("render out").exits(0).says("are kept");
    dir.lbm("render out --colormap magma").exits(0).says("speed_redrawn");
    assert_eq!(dir.read("out/frames/speed_000001.png"), original);

    for field in ["vorticity", "pressure", "ux", "uy", "streamlines"] {
        let render = format!("render out --field {field} --width 421 --range -2,2 --region 0.2,0,1.2,1");
        dir.lbm(&render).exits(0).says("5 frames");
        let first = frame(&dir, field, 0);
        let last = frame(&dir, field, 4);
        assert_eq!(first.width(), 421);
        assert!(first != last, "{field}");
    }
    dir.lbm("render out --field swirl").exits(2).says("vorticity");
    dir.lbm("render nowhere").exits(2).says("holds no run");
}

#[test]
fn films_hold_every_frame() {
    let dir = WorkDir::with(SMALL);
    dir.lbm("run case.toml -o out").exits(0);
    let gif = GifDecoder::new(std::io::Cursor::new(dir.read("out/speed.gif"))).unwrap();
    assert_eq!(gif.into_frames().count(), 8);

    dir.lbm("render out --animation mp4").exits(0);
    let count_frames = "-v error -count_frames -show_entries stream=nb_read_frames -of csv=p=0 out/speed.mp4";
    let counted = Outcome::of(dir.program("ffprobe").args(count_frames.split(' ')));
    assert_eq!(counted.stdout.trim(), "8");

    let mut without_ffmpeg = dir.command("run case.toml -o other --set output.image.0.animation=mp4");
    without_ffmpeg.env("PATH", "");
    Outcome::of(&mut without_ffmpeg).exits(2).says("ffmpeg");
    assert!(!dir.has("other"));
}

/// Narrows the report to a phone's width and moves its slider, then replaces it with what it shows.
const INSPECTION: &str = r#"<script>addEventListener("load", () => {
    document.body.style.width = "320px";
    const slider = document.querySelector("input");
    slider.value = 2;
    slider.dispatchEvent(new Event("input"));

    const visible = [...document.images].filter((image) => !image.hidden);
    const frames = visible.map((image) => [image.dataset.caption, image.naturalWidth]);
    const hasCharts = document.querySelectorAll("svg").length > 3;
    const fits = document.body.scrollWidth <= document.body.offsetWidth;
    document.body.innerHTML = JSON.stringify({ title: document.title, frames, hasCharts, fits });
});</script>"#;

/// Opens `page` in Chromium, which prints it once its scripts have run.
fn open_in_browser(dir: &WorkDir, page: &str) -> Outcome {
    let is_installed = |name: &&str| dir.program(name).arg("--version").output().is_ok();
    let browser = ["chromium", "chromium-browser"].into_iter().find(is_installed).expect("Chromium is installed");
    let options = "--headless --no-sandbox --disable-gpu --disable-background-networking --disable-component-update \
        --user-data-dir=.browser --dump-dom";
    Outcome::of(dir.program(browser).args(options.split(' ')).arg(page))
}

#[test]
fn the_report_works_in_a_browser_and_fits_a_phone() {
    // If the report took this name for HTML, its title would change.
    let dir = WorkDir::with(&SMALL.replace(r#""post""#, "'<img src=x onerror=document.title=1>'"));
    dir.lbm("run case.toml -o out").exits(0);
    let page = dir.text("out/report.html");
    assert!(!page.contains("http:") && !page.contains("https:"));

    dir.write("inspected.html", page.replace("</body>", &format!("{INSPECTION}</body>")));
    open_in_browser(&dir, "inspected.html")
        .says(r#"{"title":"case","frames":[["frame 3 of 8",300]],"hasCharts":true,"fits":true}"#);
}
