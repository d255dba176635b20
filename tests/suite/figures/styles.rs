//! Titles, units, overlays, scales and formats of pictures.

use super::readers::{AWKWARD, assert_svg_has, awkward, mean_difference, pdf_picture, pdf_text, svg_texts};
use crate::support::{SMALL, WorkDir};

/// The small case with these pictures in place of its own.
fn with_pictures(tables: &str) -> WorkDir {
    let (case, _) = SMALL.split_once("[[output.image]]").unwrap();
    WorkDir::with(&format!("{case}image = [{tables}]\n[units]\nlength = 'µm'\ntime = 's'"))
}

#[test]
fn a_title_and_units_appear_as_typed_and_the_formats_agree() {
    let style = format!("field = 'vorticity', overlay = 'streamlines', width = 800, title = {}", awkward());
    let dir =
        with_pictures(&format!("{{ {style}, name = 'a', format = 'svg' }}, {{ {style}, name = 'b', format = 'pdf' }}"));
    dir.lbm("run case.toml -o out").exits(0);

    assert_svg_has(&dir, "out/frames/a_000000.svg", &[AWKWARD, "x (µm)", "y (µm)", "vorticity (1/s)", "t = 0.7525 s"]);
    let svg = dir.text("out/frames/a_000000.svg");
    assert_eq!(svg.matches("<image").count(), 2, "only the colours and their bar are pixels");
    assert!(svg.matches("<polyline").count() > 30);

    let text = pdf_text(&dir, "out/frames/b_000000.pdf");
    assert!(text.contains(AWKWARD) && text.contains("y (µm)"), "{text}");
    let png = dir.picture("out/frames/b_000000.png");
    assert!(mean_difference(&png, &pdf_picture(&dir, "out/frames/b_000000.pdf")) < 6.0);
    assert!(dir.text("out/report.html").contains("<td>µm/s</td>"));
}

#[test]
fn render_takes_every_style() {
    let dir = with_pictures("");
    dir.lbm("run case.toml -o out --set run.average_from=0.3 --set output.mean=true").exits(0);
    let draw = |name: &str, options: &str| {
        dir.lbm(&format!("render out --name {name} --width 400 {options}")).exits(0);
        dir.picture(&format!("out/frames/{name}_000000.png"))
    };
    let plain = draw("plain", "--no-frame");
    assert_eq!(plain.dimensions(), (400, 200));
    let options = ["--overlay arrows", "--overlay contours", "--overlay streamlines", "--scale log", "--mean"];
    for (index, option) in options.iter().enumerate() {
        assert!(
            mean_difference(&plain, &draw(&format!("p{index}"), &format!("--frame false {option}"))) > 0.5,
            "{option}"
        );
    }

    draw("psi", "--field stream_function --format svg --units length=mm --title Ψ");
    assert_svg_has(&dir, "out/frames/psi_000004.svg", &["Ψ", "stream function (mm²/s)"]);
    draw("log", "--scale log --range 0.001,10 --format svg");
    assert_svg_has(&dir, "out/frames/log_000000.svg", &["0.001", "0.01", "0.1", "10"]);

    dir.lbm("render out --field vorticity --no-frame --width 1920 --animation gif").exits(0);
    assert_eq!(dir.picture("out/vorticity.gif").dimensions(), (1920, 960));
}

#[test]
fn a_picture_of_the_mean_is_the_same_from_the_run_and_from_its_file() {
    let dir = with_pictures("{ field = 'ux', mean = true, format = 'svg', width = 500 }");
    dir.lbm("run case.toml -o out --set run.average_from=0.1").exits(0);
    assert!(svg_texts(&dir, "out/frames/ux_000000.svg").contains(&"mean, t = 0.1 to 0.7525 s".to_owned()));
    let of_run = dir.picture("out/frames/ux_000000.png");
    dir.remove_folder("out/frames");
    dir.lbm("render out").exits(0);
    assert!(mean_difference(&of_run, &dir.picture("out/frames/ux_000000.png")) < 0.01);

    dir.lbm("run case.toml -o late --set run.average_from=0.75").exits(0).says("`ux` is not drawn");
}

#[test]
fn bad_styles_are_refused_before_the_run() {
    let dir = WorkDir::with(SMALL);
    let refusals = [
        ("overlay=arows", "did you mean `arrows`"),
        ("format=jpg", "png, svg, pdf"),
        ("mean=true", "a mean needs a time to start from"),
        ("mean=true --set run.average_from=0.1", "drawn once"),
        ("scale=log --set output.image.0.range=[0,1]", "cannot run from 0 to 1"),
        (r#"title="a\nb""#, "one line"),
    ];
    for (change, words) in refusals {
        dir.lbm(&format!("run case.toml -o out --set output.image.0.{change}")).exits(2).says(words);
    }
    assert!(!dir.has("out"));
    dir.lbm("check case.toml --set output.image.0.title=流").exits(0).says("the built-in font has no `流`");
}

#[test]
fn a_run_replaces_its_own_figures_and_no_others() {
    let dir = with_pictures("{ format = 'svg', width = 200 }");
    dir.lbm("run case.toml -o out --set line.0.every=0.25").exits(0);
    for converted in ["out/frames/speed_000000.pdf", "out/lines/across.pdf"] {
        dir.write(converted, "the user's");
    }
    dir.lbm("render out --format pdf").exits(2).says("would be replaced");
    dir.lbm("run case.toml -o out --force --set output.image=[] --set line=[]").exits(0);
    assert_eq!(dir.list("out/frames"), ["speed_000000.pdf"]);
    assert_eq!(dir.list("out/lines"), ["across.pdf"]);
}
