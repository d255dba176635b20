//! From a drawing's text to its tree of paths.

use std::fmt::Display;

use usvg::roxmltree;

use super::expansion::{MAX_XML_NODES, check_references, check_text};
use super::omission::Omission;
use crate::error::{Error, Result};
use crate::geometry::shape::Bounds;
use crate::grid::Point;

pub const PAGE: Bounds = Bounds { min: [0.0; 2], max: [1.0; 2] };
/// No true `viewBox` is this large. The bound keeps out those that are infinite or not a number.
const MAX_VIEW_SIZE: f64 = 1e30;

pub struct SvgDocument {
    pub(super) tree: usvg::Tree,
    /// The part of the page that the `viewBox` takes.
    pub(super) view: Bounds,
    /// What a viewer shows, and the tree lacks.
    pub(super) omissions: Vec<Omission>,
}

impl SvgDocument {
    pub fn parse(text: &str) -> Result<SvgDocument> {
        let text = text.trim_start();
        check_text(text)?;
        let options = roxmltree::ParsingOptions { allow_dtd: true, nodes_limit: MAX_XML_NODES, ..Default::default() };
        let xml = roxmltree::Document::parse_with_options(text, options).map_err(invalid)?;
        check_references(&xml)?;
        let tree = tree_without_pictures(&xml)?;
        let root = xml.root_element();
        let view = view(root, page_size(&tree)).unwrap_or(PAGE);
        Ok(SvgDocument { tree, view, omissions: Omission::all_within(root) })
    }

    /// The page's width and height, in the drawing's pixels.
    pub fn size(&self) -> Point {
        page_size(&self.tree)
    }
}

fn invalid(cause: impl Display) -> Error {
    Error::input(format!("it is not a valid SVG drawing: {cause}")).help("save it as plain, uncompressed SVG")
}

fn tree_without_pictures(xml: &roxmltree::Document) -> Result<usvg::Tree> {
    // By default, an `image` element would open the file that it names.
    let image_href =
        usvg::ImageHrefResolver { resolve_data: Box::new(|_, _, _, _| None), resolve_string: Box::new(|_, _, _| None) };
    usvg::Tree::from_xmltree(xml, &usvg::Options::default(), &usvg::Resolvers { image_href }).map_err(invalid)
}

fn page_size(tree: &usvg::Tree) -> Point {
    [f64::from(tree.size().width()), f64::from(tree.size().height())]
}

/// Where the `viewBox` lies on a page of `page_size` pixels. `None` if it is made to cover the page, or there is none.
fn view(root: roxmltree::Node, page_size: Point) -> Option<Bounds> {
    let [width, height] = view_box_size(root)?;
    let alignment = root.attribute("preserveAspectRatio").unwrap_or("");
    if alignment.contains("none") || alignment.contains("slice") {
        return None;
    }
    let scale = (page_size[0] / width).min(page_size[1] / height);
    let size = [scale * width / page_size[0], scale * height / page_size[1]];
    // A drawing's y runs down and the page's runs up, so `YMax` is the low end.
    let left = spare_share_before(alignment, "xMin", "xMax") * (1.0 - size[0]);
    let bottom = spare_share_before(alignment, "YMax", "YMin") * (1.0 - size[1]);
    Some(Bounds { min: [0.0; 2], max: size }.shifted([left, bottom]))
}

fn view_box_size(root: roxmltree::Node) -> Option<Point> {
    let words = root.attribute("viewBox")?.split(|character: char| character == ',' || character.is_whitespace());
    let numbers: Vec<f64> = words.filter_map(|word| word.parse().ok()).collect();
    let [_, _, width, height] = numbers[..] else { return None };
    let is_valid = width > 0.0 && height > 0.0 && width + height < MAX_VIEW_SIZE;
    is_valid.then_some([width, height])
}

/// How much of the spare room along an axis comes before the view, given the words for that axis's two ends.
fn spare_share_before(alignment: &str, low_end: &str, high_end: &str) -> f64 {
    if alignment.contains(low_end) {
        0.0
    } else if alignment.contains(high_end) {
        1.0
    } else {
        0.5
    }
}
