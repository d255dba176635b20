//! From a drawing's text to its tree of paths, within limits.

use std::collections::HashMap;

use usvg::roxmltree;

use crate::error::{Error, Result};
use crate::geometry::shape::Bounds;
use crate::grid::Point;
use crate::shapes::{MAX_TEXT_BYTES, doubt};
use crate::warning::Warning;

const MAX_NESTING: usize = 100;
/// With every reference replaced by what it refers to.
const MAX_ELEMENTS: usize = 50_000;
/// With every clip, mask, marker and paint counted too, at each use.
const MAX_ELEMENTS_WITH_EFFECTS: usize = 100 * MAX_ELEMENTS;

pub struct Document {
    pub(super) tree: usvg::Tree,
    /// The part of the page that the `viewBox` takes, with the page running from 0 to 1, upright.
    pub(super) view: Bounds,
    /// What a viewer shows, and the tree lacks.
    pub(super) omissions: Vec<Omission>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Omission {
    Text,
    Picture,
    OtherFile,
    CssClip,
    FixedStrokeWidth,
}

impl Document {
    pub fn parse(text: &str) -> Result<Document> {
        let text = text.trim_start();
        check_text(text)?;
        let options =
            roxmltree::ParsingOptions { allow_dtd: true, nodes_limit: 4 * MAX_ELEMENTS as u32, ..Default::default() };
        let xml = roxmltree::Document::parse_with_options(text, options).map_err(invalid)?;
        let ids = xml.descendants().filter_map(|node| Some((node.attribute("id")?, node))).collect();
        ExpansionBudget(MAX_ELEMENTS, MAX_TEXT_BYTES as usize).spend(xml.root_element(), &ids, 0)?;
        Effects { ids: &ids, known: HashMap::new() }.weigh(xml.root_element(), 0)?;
        // By default, an `image` element would open the file that it names.
        let image_href = usvg::ImageHrefResolver {
            resolve_data: Box::new(|_, _, _, _| None),
            resolve_string: Box::new(|_, _, _| None),
        };
        let tree = usvg::Tree::from_xmltree(&xml, &usvg::Options::default(), &usvg::Resolvers { image_href })
            .map_err(invalid)?;
        let mut document = Document { tree, view: PAGE, omissions: Vec::new() };
        document.view = view(xml.root_element(), document.size()).unwrap_or(PAGE);
        find_omissions(xml.root_element(), &mut document.omissions);
        Ok(document)
    }

    /// The page's width and height, in the drawing's pixels.
    pub fn size(&self) -> Point {
        [self.tree.size().width(), self.tree.size().height()].map(f64::from)
    }
}

pub(super) const PAGE: Bounds = Bounds { min: [0.0; 2], max: [1.0; 2] };

/// `None` where the `viewBox` leaves no margin on the page.
fn view(root: roxmltree::Node, page: Point) -> Option<Bounds> {
    let words = root.attribute("viewBox")?.split(|c: char| c == ',' || c.is_whitespace());
    let numbers: Vec<f64> = words.filter_map(|word| word.parse().ok()).collect();
    let [_, _, width, height] = numbers[..] else { return None };
    let alignment = root.attribute("preserveAspectRatio").unwrap_or("");
    if alignment.contains("none") || alignment.contains("slice") || !(width.min(height) > 0.0 && width + height < 1e30)
    {
        return None;
    }
    let scale = (page[0] / width).min(page[1] / height);
    let size = [scale * width / page[0], scale * height / page[1]];
    let margin = |axis: usize, low: &str, high: &str| match 1.0 - size[axis] {
        _ if alignment.contains(low) => 0.0,
        spare if alignment.contains(high) => spare,
        spare => spare / 2.0,
    };
    let min = [margin(0, "xMin", "xMax"), margin(1, "YMax", "YMin")];
    Some(Bounds { min: [0.0; 2], max: size }.shifted(min))
}

/// A property that the element itself sets, in its `style` or as an attribute.
fn property<'a>(node: roxmltree::Node<'a, '_>, name: &str) -> Option<&'a str> {
    let mut declarations = node.attribute("style").unwrap_or("").split(';').filter_map(|text| text.split_once(':'));
    let styled = declarations.rfind(|(key, _)| key.trim() == name).map(|(_, value)| value);
    styled.or(node.attribute(name)).map(str::trim)
}

fn find_omissions(node: roxmltree::Node, found: &mut Vec<Omission>) {
    let name = node.tag_name().name();
    if name == "metadata" || property(node, "display") == Some("none") {
        return;
    }
    let has_words =
        || node.descendants().any(|inner| inner.is_text() && inner.text().is_some_and(|text| !text.trim().is_empty()));
    let links_out = || node.attributes().any(|link| link.name() == "href" && !link.value().trim().starts_with('#'));
    let omission = match name {
        "text" | "flowRoot" | "foreignObject" if has_words() => Some(Omission::Text),
        "image" => Some(Omission::Picture),
        "use" if links_out() => Some(Omission::OtherFile),
        _ if property(node, "clip-path").is_some_and(|clip| clip.contains('(') && !clip.starts_with("url")) => {
            Some(Omission::CssClip)
        }
        _ if property(node, "vector-effect") == Some("non-scaling-stroke") => Some(Omission::FixedStrokeWidth),
        _ => None,
    };
    found.extend(omission.filter(|omission| !found.contains(omission)));
    for child in node.children().filter(roxmltree::Node::is_element) {
        find_omissions(child, found);
    }
}

impl Omission {
    /// Whether it is something to see, rather than a change to a path.
    pub fn is_shape(self) -> bool {
        matches!(self, Omission::Text | Omission::Picture | Omission::OtherFile)
    }

    pub fn warning(self) -> Warning {
        match self {
            Omission::Text => doubt("its text is ignored", "convert the text to paths, or delete it"),
            Omission::Picture => {
                doubt("a picture within it is ignored", "trace it, delete it, or give it as `shape = \"image\"`")
            }
            Omission::OtherFile => doubt("a `use` of another file is ignored", "copy that shape into the drawing"),
            Omission::CssClip => doubt("a clip that is a CSS shape is ignored", "write it as a `clipPath`"),
            Omission::FixedStrokeWidth => {
                doubt("a `non-scaling-stroke` is scaled like any other", "convert that stroke to a path")
            }
        }
    }
}

pub(super) fn past_limit(what: String) -> Error {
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
struct ExpansionBudget(usize, usize);

impl ExpansionBudget {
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

/// A clip, a mask or a pattern may have one of its own, through `url(#id)`, and the SVG parser recurses into each.
struct Effects<'a, 'input> {
    ids: &'a HashMap<&'a str, roxmltree::Node<'a, 'input>>,
    known: HashMap<roxmltree::NodeId, Weight>,
}

/// Of an element with all that it holds and refers to.
#[derive(Clone, Copy)]
struct Weight {
    elements: usize,
    levels: usize,
}

impl<'a, 'input> Effects<'a, 'input> {
    fn weigh(&mut self, node: roxmltree::Node<'a, 'input>, depth: usize) -> Result<Weight> {
        let known = self.known.get(&node.id()).copied();
        if depth + known.map_or(0, |weight| weight.levels) > MAX_NESTING {
            return Err(past_limit(format!("{MAX_NESTING} levels of nesting, references included")));
        }
        if let Some(weight) = known {
            return Ok(weight);
        }
        // A reference back to this element ends here. Viewers ignore it.
        let mut weight = Weight { elements: 1, levels: 0 };
        self.known.insert(node.id(), weight);
        let ids = self.ids;
        let urls = node.attributes().flat_map(|attribute| attribute.value().split("url(").skip(1));
        let effects =
            urls.filter_map(|url| ids.get(url.split(')').next()?.trim_matches([' ', '"', '\'', '#'])).copied());
        for inner in node.children().filter(roxmltree::Node::is_element).chain(effects) {
            let inner = self.weigh(inner, depth + 1)?;
            weight.elements += inner.elements;
            weight.levels = weight.levels.max(inner.levels + 1);
            if weight.elements > MAX_ELEMENTS_WITH_EFFECTS {
                return Err(past_limit(format!(
                    "{MAX_ELEMENTS_WITH_EFFECTS} elements, with clips and paints at each use"
                )));
            }
        }
        self.known.insert(node.id(), weight);
        Ok(weight)
    }
}
