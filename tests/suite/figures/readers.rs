//! Reads figures with programs that are not ours.

use image::RgbImage;
use usvg::roxmltree::Document;

use crate::support::{Outcome, WorkDir};

/// It has all that XML, HTML or a PDF's strings could take for their own.
pub const AWKWARD: &str = r#"ω<5 & "Δp" (it's) \ µ</text>"#;

/// `AWKWARD`, as TOML.
pub fn awkward() -> String {
    toml::Value::from(AWKWARD).to_string()
}

pub fn svg_texts(dir: &WorkDir, file: &str) -> Vec<String> {
    let svg = dir.text(file);
    let document = Document::parse(&svg).unwrap();
    document
        .descendants()
        .filter(|node| node.has_tag_name("text"))
        .map(|node| node.text().unwrap().to_owned())
        .collect()
}

#[track_caller]
pub fn assert_svg_has(dir: &WorkDir, file: &str, wanted: &[&str]) {
    let texts = svg_texts(dir, file);
    for text in wanted {
        assert!(texts.iter().any(|own| own == text), "no `{text}` in {texts:?}");
    }
}

/// As poppler finds it, which must have no complaint.
pub fn pdf_text(dir: &WorkDir, file: &str) -> String {
    let read = Outcome::of(dir.program("pdftotext").args(["-enc", "UTF-8", file, "-"])).exits(0);
    assert_eq!(read.stderr, "");
    read.stdout
}

/// With the pixels that its PNG has.
pub fn pdf_picture(dir: &WorkDir, file: &str) -> RgbImage {
    Outcome::of(dir.program("pdftoppm").args(["-r", "96", "-png", "-singlefile", file, "page"])).exits(0);
    dir.picture("page.png")
}

/// Of all channels of the pixels that both have, in levels of 255.
pub fn mean_difference(a: &RgbImage, b: &RgbImage) -> f64 {
    let mut sum = 0.0;
    for (x, y, pixel) in a.enumerate_pixels() {
        let other = b.get_pixel_checked(x, y).unwrap_or(pixel);
        sum += pixel.0.iter().zip(other.0).map(|(own, other)| f64::from(own.abs_diff(other))).sum::<f64>();
    }
    sum / a.len() as f64
}
