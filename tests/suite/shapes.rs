//! Files of shapes mean what a viewer shows, or get a message that names the cause.

use image::{GrayImage, ImageBuffer, Luma};
use ndarray::Array2;
use ninefold::{Case, Simulation};
use serde_json::Value;

use crate::support::{WorkDir, assert_near, case, run};

/// Its body is left for each test to finish.
const CHANNEL: &str = "domain.cells = [60, 30]\nfluid.tau = 0.8\nrun.steps = 24\nsolver.backend = 'cpu'\n\
    reference = { length = 12, velocity = 0.01 }\nboundary = { all = 'periodic' }\n[[body]]\n";
const DISC: &str = r#"<circle cx="22" cy="13" r="8"/>"#;

fn svg(view: &str, body: &str) -> String {
    format!(r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {view}">{body}</svg>"#)
}

/// What the program makes of a body.
struct BodyReading {
    solid: Array2<bool>,
    /// The warnings whose code is `shape_file`.
    doubts: Vec<String>,
}

fn warnings(report: &Value, code: &str) -> Vec<String> {
    let texts = report["warnings"].as_array().unwrap();
    let codes = report["warning_codes"].as_array().unwrap();
    let mut found = Vec::new();
    for (text, own_code) in texts.iter().zip(codes) {
        if own_code == code {
            found.push(text.as_str().unwrap().to_owned());
        }
    }
    found
}

fn read(dir: &WorkDir, body: &str) -> BodyReading {
    dir.write("case.toml", format!("{CHANNEL}{body}"));
    let mut flow = Simulation::new(&Case::load(dir.path("case.toml")).unwrap()).unwrap();
    let doubts = warnings(&dir.lbm("check case.toml --json").exits(0).json(), "shape_file");
    BodyReading { solid: flow.fields().unwrap().solid, doubts }
}

fn read_drawing(drawing: &str, keys: &str) -> BodyReading {
    let dir = WorkDir::new();
    dir.write("drawing.svg", drawing);
    read(&dir, &format!("shape = 'svg'\nfile = 'drawing.svg'\n{keys}"))
}

/// The cells whose centres are `inside`.
fn cells(inside: impl Fn(f64, f64) -> bool) -> Array2<bool> {
    Array2::from_shape_fn((30, 60), |(y, x)| inside(x as f64 + 0.5, y as f64 + 0.5))
}

fn in_disc(x: f64, y: f64) -> bool {
    (x - 22.0).hypot(y - 17.0) < 8.0
}

impl BodyReading {
    /// Asserts that just the cells `inside` are solid, and that there is no warning.
    #[track_caller]
    fn is(self, inside: impl Fn(f64, f64) -> bool) {
        assert_eq!(self.doubts, [""; 0]);
        assert_eq!(self.solid, cells(inside));
    }

    /// Asserts that there is one warning, which holds `words`.
    #[track_caller]
    fn warns(self, words: &str) -> BodyReading {
        assert!(self.doubts.len() == 1 && self.doubts[0].contains(words), "{:?}", self.doubts);
        self
    }
}

#[test]
fn an_export_with_a_ground_a_frame_or_a_clip_is_the_plain_drawing() {
    let framed = format!(
        r##"<g clip-path="url(#f)"><rect width="60" height="30" fill="#fff"/>{DISC}</g>
        <defs><clipPath id="f"><rect width="60" height="30" fill="#fff"/></clipPath></defs>"##
    );
    let clipped = format!(r#"<clipPath id="c">{DISC}</clipPath><rect width="60" height="30" clip-path="url(#c)"/>"#);
    for body in [DISC, &framed, &clipped] {
        read_drawing(&svg("60 30", body), "").is(in_disc);
    }
}

#[test]
fn holes_and_strokes_are_read_once_their_keys_are_set() {
    let drawing = svg(
        "60 30",
        &format!(
            r#"{DISC}<circle cx="22" cy="13" r="4" fill="white"/><path d="M29 13H50" stroke="black" stroke-width="4"/>"#
        ),
    );
    assert_eq!(read_drawing(&drawing, "strokes = false").warns("`solid = \"dark\"`").solid, cells(in_disc));
    read_drawing(&drawing, "solid = 'dark'").warns("`strokes = true`");
    read_drawing(&drawing, "solid = 'dark'\nstrokes = true").is(|x, y| {
        let in_plate = (29.0..50.0).contains(&x) && (y - 17.0).abs() < 2.0;
        in_plate || (in_disc(x, y) && (x - 22.0).hypot(y - 17.0) > 4.0)
    });
}

#[test]
fn a_shape_beside_the_page_is_solid_with_a_warning_or_cut_off() {
    let drawing = svg("30 30", &format!(r#"{DISC}<rect x="40" y="5" width="9" height="9"/>"#));
    assert!(read_drawing(&drawing, "max = [30, 30]").warns("19 cells beyond its page").solid[[20, 45]]);
    read_drawing(&drawing, "max = [30, 30]\nsolid = 'dark'").is(in_disc);
}

#[test]
fn a_drawing_with_nothing_solid_still_runs() {
    let dir = WorkDir::with(&format!("{CHANNEL}shape = 'svg'\nfile = 'words.svg'"));
    dir.write("words.svg", svg("60 30", r#"<rect width="60" height="30" fill="white"/><text>9</text>"#));
    for backend in ["cpu", "gpu"] {
        let outcome = dir.lbm(&format!("run case.toml --json --force --backend {backend} --set output.surface=true"));
        let summary = outcome.exits(0).says("text is ignored").says("nothing in it is solid").json();
        assert_eq!(summary["bodies"]["body"]["torque"], 0.0);
    }
}

#[test]
fn a_stretch_is_measured_and_contain_keeps_the_proportions() {
    let drawing = svg("30 30", r#"<circle cx="7" cy="13" r="6"/>"#);
    let stretched = read_drawing(&drawing, "").warns("stretched 2 times in x");
    read_drawing(&drawing, "fit = 'stretch'").is(|x, y| stretched.solid[[y as usize, x as usize]]);
    read_drawing(&drawing, "fit = 'contain'").is(|x, y| (x - 22.0).hypot(y - 17.0) < 6.0);

    let dir = WorkDir::new();
    GrayImage::from_fn(6, 1, |x, _| Luma([if x == 1 { 0 } else { 255 }])).save(dir.path("strip.png")).unwrap();
    read(&dir, "shape = 'image'\nfile = 'strip.png'").warns("stretched 3 times in y");
    read(&dir, "shape = 'image'\nfile = 'strip.png'\nfit = 'contain'")
        .is(|x, y| (10.0..20.0).contains(&x) && (10.0..20.0).contains(&y));
}

#[test]
fn a_polygon_from_a_file_lies_where_its_points_do() {
    let dir = WorkDir::new();
    dir.write("slat.csv", "x;y\r\n20,2;4\r\n29;12,3\r\n27;25\r\n24;13\r\n");
    let written = read(&dir, "shape = 'polygon'\npoints = [[20.2, 4], [29, 12.3], [27, 25], [24, 13]]").solid;
    assert!(written[[13, 26]]);
    read(&dir, "shape = 'polygon'\nfile = 'slat.csv'").is(|x, y| written[[y as usize, x as usize]]);

    dir.write("flap.dat", "flap\n1.1 -0.1\n1 -0.03\n0.9 -0.02\n1 -0.08\n1.1 -0.1");
    read(&dir, "shape = 'airfoil'\nfile = 'flap.dat'\nchord = 20\nleading_edge = [9, 20]").warns("polygon");
}

#[test]
fn the_examples_with_files_get_no_warning_about_them() {
    for example in ["drawing", "porous"] {
        let dir = WorkDir::new();
        dir.lbm(&format!("new {example}")).exits(0);
        let report = dir.lbm(&format!("check {example}.toml --json --backend cpu")).exits(0).json();
        assert_eq!(warnings(&report, "shape_file"), [""; 0]);
    }
}

#[test]
fn a_file_name_keeps_its_odd_spaces_and_the_rest_of_a_case_does_not() {
    let name = "Shot at 9.41\u{202f}AM\u{a0}\u{200b}1.svg";
    let dir = WorkDir::new();
    dir.write(name, svg("60 30", DISC));
    let keys = "shape\u{a0}=\u{202f}'\u{a0}s\u{200b}vg'\nmax = ['2\u{202f}*\u{200b}30',\u{a0}30]";
    read(&dir, &format!("{keys}\nfile = \"{name}\"")).is(in_disc);

    dir.write("case.toml", format!("{CHANNEL}{keys}"));
    let set = dir.command("check case.toml --set").arg(format!("body.0.file={name}")).output().unwrap();
    assert!(set.status.success(), "{set:?}");
}

/// The torque over the drag, in a flow along x through a periodic box.
fn lever(bodies: &str) -> f64 {
    let text = format!(
        "domain.cells = [32, 32]\nfluid = {{ tau = 0.8, acceleration = [1e-5, 0] }}\nboundary.all = 'periodic'\n\
         run.steps = 96\nsolver.precision = 'f64'\nbody = [{bodies}]"
    );
    let body = &run(&case(&text)).summary.bodies["body"];
    body.torque / body.fx
}

#[test]
fn torque_is_about_the_centroid_of_the_union() {
    let block = "{ shape = 'rectangle', min = [12, 8], max = [18, 24] }";
    assert!(lever(&format!("{block}, {{ shape = 'circle', center = [15, 20], radius = 2.2 }}")).abs() < 1e-10);

    let whole = lever("{ shape = 'polygon', points = [[12, 8], [25, 8], [25, 13], [18, 13], [18, 24], [12, 24]] }");
    assert!(whole.abs() > 0.1);
    for periods in [0, 1, -1, 3] {
        let low = 8 + 32 * periods;
        let high = 13 + 32 * periods;
        let foot = format!("{{ shape = 'rectangle', min = [12, {low}], max = [25, {high}] }}");
        assert_near(lever(&format!("{foot}, {block}")), whole, 1e-9);
    }
}

/// A wall across the picture, with a gap of `width` pixels.
fn save_orifice(dir: &WorkDir, width: u32) {
    let is_wall = |x: u32, y: u32| (10..13).contains(&x) && !(9..9 + width).contains(&y);
    GrayImage::from_fn(24, 24, |x, y| Luma([if is_wall(x, y) { 0 } else { 255 }])).save(dir.path("scan.png")).unwrap();
}

#[test]
fn permeability_warns_of_a_throat_only_where_it_rules() {
    let dir = WorkDir::new();
    let measure = || dir.lbm("permeability scan.png --backend cpu --json").exits(0).json();
    for width in [1, 2] {
        save_orifice(&dir, width);
        let doubts = warnings(&measure(), "resolution");
        assert!(doubts.len() == 1 && doubts[0].contains("throats"), "{doubts:?}");
    }
    let is_block = |x: u32, y: u32| ((8..12).contains(&x) && y < 11) || ((13..16).contains(&x) && y > 11);
    let blocks = GrayImage::from_fn(24, 24, |x, y| Luma([if is_block(x, y) { 0 } else { 255 }]));
    blocks.save(dir.path("scan.png")).unwrap();
    assert_eq!(warnings(&measure(), "resolution").len(), 1, "a gap between two corners");

    save_orifice(&dir, 6);
    // A second gap, of one pixel, carries next to nothing.
    let mut bypassed = image::open(dir.path("scan.png")).unwrap().into_luma8();
    for x in 10..13 {
        bypassed.put_pixel(x, 20, Luma([255]));
    }
    bypassed.save(dir.path("scan.png")).unwrap();
    assert_eq!(measure()["warnings"], Value::Array(Vec::new()));
}

#[test]
fn permeability_names_labels() {
    let dir = WorkDir::new();
    ImageBuffer::from_fn(12, 18, |_, y| Luma([[0u16, 2, 1][y as usize / 6]])).save(dir.path("scan.png")).unwrap();
    let doubts = warnings(&dir.lbm("permeability scan.png --backend cpu --json").exits(0).json(), "shape_file");
    assert!(doubts.len() == 1 && doubts[0].contains("labels 0, 1 and 2, and a threshold makes 0 solid"), "{doubts:?}");
}

#[test]
fn permeability_at_any_tau_is_right_or_warns_and_a_blow_up_gives_none() {
    let dir = WorkDir::new();
    GrayImage::from_fn(24, 16, |_, y| Luma([u8::from((3..13).contains(&y))])).save(dir.path("slit.png")).unwrap();
    // The mean of the parabola over the centres of ten cells.
    let exact = 10.0 / 16.0 * (100.0 + 0.5) / 12.0;
    for tau in [0.7, 1.5, 2.0, 2.5, 3.0, 6.0, 60.0] {
        let outcome = dir.lbm(&format!("permeability slit.png --backend cpu --json --tau {tau}"));
        let found = outcome.json();
        assert_eq!(outcome.status == 3, found["permeability"].is_null(), "{found}");
        if tau < 1.0 || found["warnings"].as_array().unwrap().is_empty() {
            assert_near(found["permeability"].as_f64().unwrap(), exact, 0.005);
        }
    }
}
