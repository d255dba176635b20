//! Frames, films and the report.

use image::{AnimationDecoder, RgbImage};

use crate::commands::SMALL;
use crate::support::{Desk, Outcome, dataset};

fn frame(desk: &Desk, name: &str) -> RgbImage {
    image::open(desk.path(&format!("out/frames/{name}.png"))).unwrap().into_rgb8()
}

#[test]
fn a_bare_frame_is_upright_with_solids_in_one_colour() {
    let desk = Desk::with(SMALL);
    desk.lbm("run case.toml -o out --set output.image=[{field='ux',bare=true,colormap='greys',range=[-0.5,2]}]")
        .exits(0);
    let (picture, [solid, ux]) =
        (frame(&desk, "ux_000000"), ["solid", "ux"].map(|name| dataset(&desk.path("out/fields.h5"), name)));
    assert_eq!(picture.dimensions(), (40, 20));
    for (x, row, pixel) in picture.enumerate_pixels() {
        let (x, y) = (x as usize, 19 - row as usize);
        let grey = colorous::GREYS.eval_continuous((ux[[4, y, x]] + 0.5) / 2.5).r;
        assert!(
            if solid[[y, x]] == 1.0 { pixel.0 == [112, 116, 124] } else { pixel[0].abs_diff(grey) <= 2 },
            "at {x}, {y}"
        );
    }
}

#[test]
fn the_gpu_averages_a_split_grid_down_as_the_cpu_does() {
    let desk = Desk::with(SMALL);
    let draw = |options: &str| {
        desk.lbm(&format!("run case.toml -o out --force --set domain.cells=[302,151] --set run.steps=20 --set initial.velocity=['y','x/4'] --set output={{image=[{{width=120}}]}} {options}")).exits(0);
        frame(&desk, "speed_000000")
    };
    let (cpu, gpu) = (draw(""), draw("--backend gpu --set solver.max_binding_bytes=500000"));
    assert!(cpu.width() == 120 && cpu.iter().zip(gpu.iter()).all(|(a, b)| a.abs_diff(*b) <= 4));
}

#[test]
fn render_draws_any_field_and_keeps_frames_that_it_could_not_draw_again() {
    let desk = Desk::with(SMALL);
    desk.lbm("run case.toml -o out").exits(0);
    let original = desk.read("out/frames/speed_000001.png");
    desk.lbm("render out").exits(0).says("are kept");
    desk.lbm("render out --colormap magma").exits(0).says("speed_redrawn");
    assert_eq!(desk.read("out/frames/speed_000001.png"), original);
    for field in ["vorticity", "pressure", "ux", "uy", "streamlines"] {
        desk.lbm(&format!("render out --field {field} --width 421 --range -2,2 --region 0.2,0,1.2,1"))
            .exits(0)
            .says("5 frames");
        let [first, last] = [0, 4].map(|index| frame(&desk, &format!("{field}_{index:06}")));
        assert!(first.width() == 421 && first != last);
    }
    desk.lbm("render out --field swirl").exits(2).says("vorticity");
    desk.lbm("render nowhere").exits(2).says("holds no run");
}

#[test]
fn films_hold_every_frame() {
    let desk = Desk::with(SMALL);
    desk.lbm("run case.toml -o out").exits(0);
    let gif = image::codecs::gif::GifDecoder::new(std::io::Cursor::new(desk.read("out/speed.gif"))).unwrap();
    assert_eq!(gif.into_frames().count(), 8);
    desk.lbm("render out --animation mp4").exits(0);
    let count = "-v error -count_frames -show_entries stream=nb_read_frames -of csv=p=0 out/speed.mp4";
    assert_eq!(Outcome::from(desk.program("ffprobe").args(count.split(' ')).output().unwrap()).stdout.trim(), "8");
    let without =
        desk.command("run case.toml -o other --set output.image.0.animation=mp4").env("PATH", "").output().unwrap();
    Outcome::from(without).exits(2).says("ffmpeg");
    assert!(!desk.path("other").exists());
}

#[test]
fn the_report_works_in_a_browser_and_fits_a_phone() {
    let desk = Desk::with(&SMALL.replace("\"post\"", "'<img src=x onerror=document.title=1>'"));
    desk.lbm("run case.toml -o out").exits(0);
    let page = desk.text("out/report.html");
    assert!(!page.contains("http:") && !page.contains("https:"));
    let probe = r#"<script>addEventListener("load", () => {
        document.body.style.width = "320px";
        const slider = document.querySelector("input");
        slider.value = 2;
        slider.dispatchEvent(new Event("input"));
        const shown = [...document.images].filter((image) => !image.hidden);
        document.body.innerHTML = JSON.stringify([document.title, shown.map((image) => [image.dataset.caption, image.naturalWidth]),
            document.querySelectorAll("svg").length > 3, document.body.scrollWidth <= document.body.offsetWidth]);
    });</script>"#;
    desk.write("probed.html", page.replace("</body>", &format!("{probe}</body>")));
    let browser = ["chromium", "chromium-browser"]
        .into_iter()
        .find(|name| desk.program(name).arg("--version").output().is_ok())
        .expect("Chromium is installed");
    let options = "--headless --no-sandbox --disable-gpu --disable-background-networking --disable-component-update --user-data-dir=.browser --dump-dom probed.html";
    Outcome::from(desk.program(browser).args(options.split(' ')).output().unwrap())
        .says(r#"["case",[["frame 3 of 8",300]],true,true]"#);
}
