//! The filled paths of an SVG drawing, as outlines on a page that runs from 0 to 1, upright.

use std::collections::HashMap;

use usvg::roxmltree;
use usvg::tiny_skia_path::PathSegment;

use super::MAX_POINTS;
use crate::error::{Error, Result};
use crate::geometry::shape::{Outline, distance, signed_area};
use crate::grid::Point;

const MAX_NESTING: usize = 100;
/// With every reference replaced by what it refers to.
const MAX_ELEMENTS: usize = 50_000;
/// In cells: how far a straight edge may stray from the curve that it stands for.
const FLATNESS: f64 = 0.004;

fn past_limit(what: String) -> Error {
    Error::input(format!("it is past the limit of {what}")).help("simplify the drawing, or export it as a PNG")
}

fn invalid(cause: impl std::fmt::Display) -> Error {
    Error::input(format!("it is not a valid SVG drawing: {cause}")).help("save it as plain, uncompressed SVG")
}

/// The XML parser recurses and expands entities, so both are bounded on the text itself.
fn check_text(text: &str) -> Result<()> {
    let mut depth = 0usize;
    for tag in text.split('<').skip(1).filter(|tag| !tag.starts_with(['!', '?'])) {
        let mut quote = None;
        let ends_tag = |c: char| {
            quote = if quote == Some(c) { None } else { quote.or(Some(c).filter(|c| "\"'".contains(*c))) };
            quote.is_none() && c == '>'
        };
        let is_empty = tag.find(ends_tag).is_some_and(|end| tag[..end].ends_with('/'));
        depth = if tag.starts_with('/') { depth.saturating_sub(1) } else { depth + usize::from(!is_empty) };
        if depth > MAX_NESTING {
            return Err(past_limit(format!("{MAX_NESTING} levels of nesting")));
        }
    }
    // Some editors declare short entities for their namespaces.
    let is_short =
        |entity: &str| entity.split('>').next().is_some_and(|value| value.len() < 200 && !value.contains(['&', '<']));
    if text.contains("<!ENTITY")
        && (!text.split("<!ENTITY").skip(1).all(is_short) || text.matches('&').count() > MAX_ELEMENTS)
    {
        return Err(past_limit("short, plain XML entities".to_owned()));
    }
    Ok(())
}

/// What is left to spend on elements and on the bytes of their attributes.
struct Allowance(usize, usize);

impl Allowance {
    fn spend(&mut self, node: roxmltree::Node, ids: &HashMap<&str, roxmltree::Node>, depth: usize) -> Result<()> {
        if depth > MAX_NESTING {
            return Err(past_limit(format!("{MAX_NESTING} levels of nesting, references included")));
        }
        let bytes: usize = node.attributes().map(|attribute| attribute.value().len()).sum();
        let left = self.0.checked_sub(1).zip(self.1.checked_sub(bytes));
        (self.0, self.1) =
            left.ok_or_else(|| past_limit(format!("{MAX_ELEMENTS} elements and 8 MiB, with references expanded")))?;
        let links = node.attributes().filter(|attribute| attribute.name() == "href");
        let used = links.filter_map(|link| ids.get(link.value().trim().strip_prefix('#')?).copied());
        node.children()
            .filter(roxmltree::Node::is_element)
            .chain(used)
            .try_for_each(|inner| self.spend(inner, ids, depth + 1))
    }
}

/// `cells` is the page's size on the grid, which sets how finely curves are followed.
pub fn parse(text: &str, cells: Point) -> Result<Vec<Outline>> {
    let text = text.trim_start();
    check_text(text)?;
    let options =
        roxmltree::ParsingOptions { allow_dtd: true, nodes_limit: 4 * MAX_ELEMENTS as u32, ..Default::default() };
    let document = roxmltree::Document::parse_with_options(text, options).map_err(invalid)?;
    let ids = document.descendants().filter_map(|node| Some((node.attribute("id")?, node))).collect();
    Allowance(MAX_ELEMENTS, super::MAX_TEXT_BYTES as usize).spend(document.root_element(), &ids, 0)?;
    // By default, an `image` element would open the file that it names.
    let image_href =
        usvg::ImageHrefResolver { resolve_data: Box::new(|_, _, _, _| None), resolve_string: Box::new(|_, _, _| None) };
    let tree = usvg::Tree::from_xmltree(&document, &usvg::Options::default(), &usvg::Resolvers { image_href })
        .map_err(invalid)?;
    let page = [tree.size().width(), tree.size().height()].map(f64::from);
    let mut flattener = Flattener { page, cells, outlines: Vec::new(), points: 0 };
    flattener.add_group(tree.root())?;
    if flattener.outlines.is_empty() {
        return Err(Error::input("it has no filled path")
            .help("give the shapes a fill; convert text and strokes to paths first"));
    }
    Ok(flattener.outlines)
}

struct Flattener {
    page: Point,
    cells: Point,
    outlines: Vec<Outline>,
    points: usize,
}

impl Flattener {
    fn add_group(&mut self, group: &usvg::Group) -> Result<()> {
        for node in group.children() {
            match node {
                usvg::Node::Group(inner) if inner.opacity().get() > 0.0 => self.add_group(inner)?,
                usvg::Node::Path(path) if path.is_visible() => self.add_path(path)?,
                _ => {}
            }
        }
        Ok(())
    }

    fn add_path(&mut self, path: &usvg::Path) -> Result<()> {
        let fill = path.fill().filter(|fill| fill.opacity().get() > 0.0);
        let Some((fill, data)) = fill.zip(path.data().clone().transform(path.abs_transform())) else { return Ok(()) };
        let page = self.page;
        let on_page =
            |point: usvg::tiny_skia_path::Point| [f64::from(point.x) / page[0], 1.0 - f64::from(point.y) / page[1]];
        let mut rings: Vec<Vec<Point>> = Vec::new();
        for segment in data.segments() {
            match (segment, rings.last_mut()) {
                (PathSegment::MoveTo(start), _) => rings.push(vec![on_page(start)]),
                (PathSegment::LineTo(end), Some(ring)) => self.add_curve(ring, &[end].map(on_page))?,
                (PathSegment::QuadTo(a, end), Some(ring)) => self.add_curve(ring, &[a, end].map(on_page))?,
                (PathSegment::CubicTo(a, b, end), Some(ring)) => self.add_curve(ring, &[a, b, end].map(on_page))?,
                _ => {}
            }
        }
        rings.retain(|ring| ring.len() >= 3);
        if rings.iter().map(|ring| signed_area(ring)).sum::<f64>() < 0.0 {
            rings.iter_mut().for_each(|ring| ring.reverse());
        }
        if !rings.is_empty() {
            self.outlines.push(Outline { rings, even_odd: fill.rule() == usvg::FillRule::EvenOdd });
        }
        Ok(())
    }

    /// Continues `ring` along a Bézier curve, by de Casteljau's rule.
    fn add_curve(&mut self, ring: &mut Vec<Point>, rest: &[Point]) -> Result<()> {
        let control = [&ring[ring.len() - 1..], rest].concat();
        let bend =
            |p: &[Point]| distance([0.0; 2], [0, 1].map(|k| (p[0][k] - 2.0 * p[1][k] + p[2][k]) * self.cells[k]));
        let parts =
            ((0.75 * control.windows(3).map(bend).fold(0.0, f64::max) / FLATNESS).sqrt().ceil() as usize).clamp(1, 512);
        self.points += parts;
        if self.points > MAX_POINTS {
            return Err(past_limit(format!("{MAX_POINTS} points along its outlines")));
        }
        for t in (1..=parts).map(|part| part as f64 / parts as f64) {
            let mut points = control.clone();
            while points.len() > 1 {
                points =
                    points.windows(2).map(|pair| [0, 1].map(|k| (1.0 - t) * pair[0][k] + t * pair[1][k])).collect();
            }
            ring.extend(points);
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::shape::Shape;

    fn drawing(body: &str) -> Result<Vec<Outline>> {
        parse(
            &format!(
                r#"<svg xmlns="http://www.w3.org/2000/svg" width="20mm" height="20mm" viewBox="0 0 100 100">{body}</svg>"#
            ),
            [200.0; 2],
        )
    }

    #[test]
    fn filled_paths_stand_upright_with_their_transforms() {
        let outlines = drawing(r#"<g transform="translate(10 5)"><circle cx="20" cy="20" r="10"/></g><path d="M0 0H9V9" fill="none" stroke="red"/>"#).unwrap();
        assert_eq!(outlines.len(), 1);
        let (area, centre) = Shape::Outline(outlines[0].clone()).area_and_centroid();
        assert!((area / (std::f64::consts::PI * 0.01) - 1.0).abs() < 1e-3);
        assert!(distance(centre, [0.3, 0.75]) < 1e-5);
    }

    #[test]
    fn another_file_is_never_opened() {
        let folder = tempfile::tempdir().unwrap();
        let other = folder.path().join("other.svg");
        std::fs::write(&other, r#"<svg xmlns="http://www.w3.org/2000/svg"><rect id="r" width="9" height="9"/></svg>"#)
            .unwrap();
        let links = format!(r#"<image href="{0}" width="9" height="9"/><use href="{0}#r"/>"#, other.display());
        assert!(drawing(&links).unwrap_err().to_string().contains("no filled path"));
    }

    #[test]
    fn deep_or_multiplying_drawings_are_refused() {
        let deep = format!("{}{}", "<g>".repeat(100_000), "</g>".repeat(100_000));
        assert!(drawing(&deep).unwrap_err().to_string().contains("nesting"));
        let doubling: String =
            (1..40).map(|n| format!(r##"<g id="g{n}"><use href="#g{0}"/><use href="#g{0}"/></g>"##, n - 1)).collect();
        assert!(
            drawing(&format!(r#"<rect id="g0" width="1" height="1"/>{doubling}"#))
                .unwrap_err()
                .to_string()
                .contains("limit")
        );
    }
}
