use std::f64::consts::PI;

use super::cutter::Cutter;
use super::document::SvgDocument;
use super::drawing::{Drawing, DrawingOptions, read};
use crate::error::Result;
use crate::geometry::shape::{Lamina, Shape, distance};
use crate::shapes::reading::ShapeReading;
use crate::shapes::tone::Tone;

const PLAIN: DrawingOptions = DrawingOptions { cells: [200.0; 2], solid: None, strokes: None };
const DARK: DrawingOptions = DrawingOptions { solid: Some(Tone::Dark), ..PLAIN };
const LIGHT: DrawingOptions = DrawingOptions { solid: Some(Tone::Light), ..PLAIN };
const STROKED: DrawingOptions = DrawingOptions { strokes: Some(true), ..PLAIN };

/// Its area is 400.
const SQUARE: &str = r#"<rect x="10" y="10" width="20" height="20"/>"#;

fn page(attributes: &str, body: &str, options: DrawingOptions) -> Result<ShapeReading<Drawing>> {
    let text = format!(r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 100 100" {attributes}>{body}</svg>"#);
    read(&SvgDocument::parse(&text)?, options)
}

fn drawing(body: &str, options: DrawingOptions) -> Result<ShapeReading<Drawing>> {
    page(r#"width="20mm" height="20mm""#, body, options)
}

/// `area` is in the units of the `viewBox`. `words` are in the one warning, or are empty if there is to be none.
#[track_caller]
fn assert_reads(body: &str, options: DrawingOptions, area: f64, words: &str) {
    let read = drawing(body, options).unwrap();
    let found = 1e4 * Cutter::default().union(&read.shape.outlines).unwrap().area();
    assert!((found - area).abs() <= 1e-3 * area, "the area is {found}, not {area}");
    let doubts = crate::warning::texts(&read.doubts);
    assert!(doubts.len() == usize::from(!words.is_empty()) && doubts.concat().contains(words), "{doubts:?}");
}

#[test]
fn filled_paths_stand_upright_with_their_transforms() {
    let body = r#"<g transform="translate(10 5)"><circle cx="20" cy="20" r="10"/></g><path d="M0 0H9V9" fill="none" stroke="red"/>"#;
    let outlines = drawing(body, PLAIN).unwrap().shape.outlines;
    assert_eq!(outlines.len(), 1);
    let Lamina { area, centroid } = Shape::Outline(outlines[0].clone()).lamina();
    assert!((area / (PI * 0.01) - 1.0).abs() < 1e-3);
    assert!(distance(centroid, [0.3, 0.75]) < 1e-5);
}

#[test]
fn a_ground_is_not_solid_however_it_is_drawn() {
    for ground in [
        r#"<rect width="100%" height="100%" fill="white"/>"#,
        r#"<path d="M-5 -5H105V105H-5z" fill="aliceblue"/>"#,
        r#"<rect x="0.2" y="0.1" width="99.6" height="99.7" fill="white"/>"#,
        r#"<rect width="100" height="100" fill="silver"/><rect width="100" height="100" fill="white"/>"#,
    ] {
        assert_reads(&format!("{ground}{SQUARE}"), PLAIN, 400.0, "");
    }
    for size in ["", r#"width="900" height="300""#, r#"width="30" height="70" preserveAspectRatio="xMinYMin""#] {
        let read = page(&format!(r#"{size} style="background-color: white""#), SQUARE, PLAIN).unwrap();
        assert!(read.shape.correction.is_some() && read.shape.outlines.len() == 1 && read.doubts.is_empty(), "{size}");
    }
}

#[test]
fn a_fill_that_is_alone_or_has_a_hole_is_no_ground() {
    assert_reads(r#"<rect width="100" height="100"/>"#, PLAIN, 1e4, "");
    let walls = r#"<path fill-rule="evenodd" d="M0 0H100V100H0zM5 5H35V35H5z"/>"#;
    assert_reads(&format!("{walls}{SQUARE}"), PLAIN, 9500.0, "");
}

#[test]
fn light_on_dark_is_in_doubt_until_solid_is_given() {
    for ground in ["black", "silver"] {
        let body = format!(r#"<rect width="100" height="100" fill="{ground}"/><g fill="white">{SQUARE}</g>"#);
        assert_reads(&body, PLAIN, 400.0, "`solid = \"dark\"`");
        assert_reads(&body, LIGHT, 400.0, "");
        assert_reads(&body, DARK, 9600.0, "");
    }
}

#[test]
fn the_other_tone_cuts_only_what_lies_under_it() {
    let hole = r#"<rect x="15" y="15" width="10" height="10" fill="white"/>"#;
    let island = r#"<rect x="18" y="18" width="2" height="2" fill="navy"/>"#;
    assert_reads(&format!("{SQUARE}{hole}"), PLAIN, 400.0, "`solid = \"dark\"`");
    assert_reads(&format!("{SQUARE}{}", hole.replace("white", "yellow")), PLAIN, 400.0, "makes no hole");
    assert_reads(&format!("{SQUARE}{hole}{island}"), DARK, 304.0, "");
    assert_reads(&format!("{SQUARE}{hole}{island}"), LIGHT, 96.0, "");
    assert_reads(&format!("{hole}{SQUARE}"), DARK, 400.0, "");
    assert_reads(&format!(r#"<g fill="lightblue">{SQUARE}</g>{hole}"#), DARK, 300.0, "");
    assert_reads(SQUARE, LIGHT, 0.0, "nothing in it is solid");
}

#[test]
fn colours_that_look_like_no_hole_get_no_warning() {
    assert_reads(&format!(r#"{SQUARE}<rect x="50" width="10" height="10" fill="yellow"/>"#), PLAIN, 500.0, "");
    assert_reads(&format!(r#"{SQUARE}<rect x="20" y="20" width="20" height="10" fill="red"/>"#), PLAIN, 500.0, "");
    assert_reads(&format!(r#"<g fill="white">{SQUARE}</g>"#), PLAIN, 400.0, "");
}

#[test]
fn clips_apply_with_their_transforms_units_and_own_clips() {
    let clips = r##"<clipPath id="left"><rect width="20" height="100"/></clipPath>
        <clipPath id="top"><rect width="100" height="15"/></clipPath>
        <clipPath id="both" clip-path="url(#top)"><rect width="20" height="100"/></clipPath>
        <clipPath id="inner"><rect width="20" height="100" clip-path="url(#top)"/></clipPath>
        <clipPath id="either"><rect width="20" height="100"/><rect width="100" height="15"/></clipPath>
        <clipPath id="moved" transform="translate(5)"><rect width="10" height="100" transform="scale(2 1)"/></clipPath>
        <clipPath id="share" clipPathUnits="objectBoundingBox"><circle cx="0.5" cy="0.5" r="0.5"/></clipPath>
        <clipPath id="ring"><path clip-rule="evenodd" d="M0 0H50V50H0zM15 15H25V25H15z"/></clipPath>"##;
    for (clip, area) in [
        ("left", 200.0),
        ("both", 50.0),
        ("inner", 50.0),
        ("either", 250.0),
        ("moved", 300.0),
        ("share", 100.0 * PI),
        ("ring", 300.0),
    ] {
        let clipped =
            format!(r#"{clips}<g transform="translate(40) scale(2 1)" clip-path="url(#{clip})">{SQUARE}</g>"#);
        assert_reads(&clipped, PLAIN, 2.0 * area, "");
    }
    let nested = format!(r#"{clips}<g clip-path="url(#left)"><g clip-path="url(#top)">{SQUARE}</g></g>"#);
    assert_reads(&nested, PLAIN, 50.0, "");
    assert_reads(&format!(r#"<svg x="50" width="20" height="20">{SQUARE}</svg>"#), PLAIN, 100.0, "");
}

#[test]
fn a_clip_that_cuts_nothing_changes_nothing() {
    let disc = r#"<circle cx="41.3" cy="50" r="17"/>"#;
    for frame in [r#"<rect width="100" height="100"/>"#, r#"<circle cx="50" cy="50" r="45"/>"#] {
        let framed = format!(r#"<clipPath id="frame">{frame}</clipPath><g clip-path="url(#frame)">{disc}</g>"#);
        let [plain, framed] = [disc, &framed].map(|body| drawing(body, PLAIN).unwrap().shape);
        assert!(framed.correction.is_none() && framed.outlines[0].rings == plain.outlines[0].rings);
    }
}

#[test]
fn strokes_have_their_caps_joins_and_dashes() {
    for (attributes, area) in [
        (r#"d="M20 50H80""#, 600.0),
        (r#"d="M20 50H80" stroke-linecap="square""#, 700.0),
        (r#"d="M20 50H80" stroke-linecap="round""#, 600.0 + 25.0 * PI),
        (r#"d="M20 50H80" stroke-dasharray="15 5""#, 450.0),
        (r#"d="M20 20H60V60""#, 800.0),
        (r#"d="M20 20H60V60" stroke-linejoin="bevel""#, 787.5),
        (r#"d="M20 20H60V60" stroke-linejoin="round""#, 775.0 + 6.25 * PI),
        (r#"d="M20 20H80" transform="scale(1 3)""#, 1800.0),
        (r#"d="M30 50a20 20 0 0 1 40 0a20 20 0 0 1-40 0z""#, 400.0 * PI),
    ] {
        assert_reads(
            &format!(r#"<path fill="none" stroke="black" stroke-width="10" {attributes}/>"#),
            STROKED,
            area,
            "",
        );
    }
    let rimmed = |order: &str| format!(r#"<g stroke="white" stroke-width="4" paint-order="{order}">{SQUARE}</g>"#);
    assert_reads(&rimmed("normal"), DrawingOptions { strokes: Some(true), ..DARK }, 256.0, "");
    assert_reads(&rimmed("stroke"), DrawingOptions { strokes: Some(true), ..DARK }, 400.0, "");
}

#[test]
fn a_stroke_that_is_missed_names_the_key() {
    let line = format!(r#"{SQUARE}<line x2="50" stroke="black" stroke-width="0.1"/>"#);
    assert_reads(&line, PLAIN, 400.0, "`strokes = true`");
    assert_reads(&line, DrawingOptions { strokes: Some(false), ..PLAIN }, 400.0, "");
    assert_reads(&format!(r#"<g stroke="black" stroke-width="3">{SQUARE}</g>"#), PLAIN, 400.0, "6 cells wide");
    assert_reads(&format!(r#"<g stroke="black" stroke-width="0.3">{SQUARE}</g>"#), PLAIN, 400.0, "");
    assert!(drawing(r#"<line x2="50" stroke="black"/>"#, PLAIN).unwrap_err().to_string().contains("`strokes = true`"));
}

#[test]
fn what_is_not_read_as_a_viewer_shows_it_is_named() {
    let effects = r#"<mask id="m"><rect width="20" height="99" fill="white"/></mask>
        <filter id="f"><feOffset dx="9"/></filter>
        <pattern id="p" width="4" height="4" patternUnits="userSpaceOnUse"><circle r="1"/></pattern>
        <linearGradient id="g"><stop stop-color="black"/><stop offset="1" stop-color="silver"/></linearGradient>"#;
    for (attribute, options, area, words) in [
        (r#"mask="url(#m)""#, PLAIN, 400.0, "mask"),
        (r#"filter="url(#f)""#, PLAIN, 400.0, "filter"),
        (r#"fill="url(#p)""#, PLAIN, 400.0, "pattern"),
        (r#"fill="url(#g)""#, PLAIN, 400.0, ""),
        (r#"fill="url(#g)""#, DARK, 400.0, "gradient"),
        (r#"opacity="0.6" fill-opacity="0.6""#, PLAIN, 400.0, "transparent"),
        (r#"opacity="0.8""#, PLAIN, 400.0, ""),
        (r#"style="clip-path: circle(30%)""#, PLAIN, 400.0, "CSS"),
    ] {
        assert_reads(&format!("{effects}<g {attribute}>{SQUARE}</g>"), options, area, words);
    }
    for (element, words) in [
        ("<text><tspan>A</tspan></text>", "text"),
        (r#"<image href="scan.png" width="9" height="9"/>"#, "picture"),
        (r#"<text> </text><g style="display:none"><text>A</text></g><title>A</title>"#, ""),
    ] {
        assert_reads(&format!("{SQUARE}{element}"), PLAIN, 400.0, words);
    }
}

#[test]
fn another_file_is_never_opened() {
    let folder = tempfile::tempdir().unwrap();
    let other = folder.path().join("other.svg");
    std::fs::write(&other, r#"<svg xmlns="http://www.w3.org/2000/svg"><rect id="r" width="9" height="9"/></svg>"#)
        .unwrap();
    let links = format!(r#"<image href="{0}" width="9" height="9"/><use href="{0}#r"/>"#, other.display());
    assert!(drawing(&links, PLAIN).unwrap_err().to_string().contains("no filled path"));
}

#[test]
fn deep_or_multiplying_drawings_are_refused() {
    let deep = format!("{}{}", "<g>".repeat(100_000), "</g>".repeat(100_000));
    assert!(drawing(&deep, PLAIN).unwrap_err().to_string().contains("nesting"));
    let doubling: String =
        (1..40).map(|n| format!(r##"<g id="g{n}"><use href="#g{0}"/><use href="#g{0}"/></g>"##, n - 1)).collect();
    let error = drawing(&format!(r#"<rect id="g0" width="1" height="1"/>{doubling}"#), PLAIN).unwrap_err();
    assert!(error.to_string().contains("limit"));
    for (count, uses) in [(5000, 1), (40, 2)] {
        let clipped_by = |next: usize| format!(r#"<rect width="9" height="9" clip-path="url(#c{next})"/>"#);
        let clip =
            |index: usize| format!(r#"<clipPath id="c{index}">{}</clipPath>"#, clipped_by(index + 1).repeat(uses));
        let chain: String = (0..count).map(clip).chain([clipped_by(0)]).collect();
        assert!(drawing(&chain, PLAIN).unwrap_err().to_string().contains("limit"));
    }
    let dotted = r#"<path d="M0 50H100" stroke="black" stroke-dasharray="0.0002"/>"#;
    assert!(drawing(dotted, STROKED).unwrap_err().to_string().contains("limit"));
}
