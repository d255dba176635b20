//! What a viewer shows of a drawing, and the SVG parser drops without a word.

use usvg::roxmltree::Node;

use crate::shapes::reading::doubt;
use crate::warning::Warning;

#[derive(Clone, Copy, PartialEq)]
pub enum Omission {
    Text,
    Picture,
    OtherFile,
    CssClip,
    FixedStrokeWidth,
}

impl Omission {
    /// Each kind once, in the order of the file.
    pub fn all_within(root: Node) -> Vec<Omission> {
        let mut found = Vec::new();
        add_omissions(root, &mut found);
        found
    }

    fn of(node: Node) -> Option<Omission> {
        match node.tag_name().name() {
            "text" | "flowRoot" | "foreignObject" if has_words(node) => Some(Omission::Text),
            "image" => Some(Omission::Picture),
            "use" if links_to_other_file(node) => Some(Omission::OtherFile),
            _ if has_css_clip(node) => Some(Omission::CssClip),
            _ if property(node, "vector-effect") == Some("non-scaling-stroke") => Some(Omission::FixedStrokeWidth),
            _ => None,
        }
    }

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

fn add_omissions(node: Node, found: &mut Vec<Omission>) {
    let is_hidden = node.tag_name().name() == "metadata" || property(node, "display") == Some("none");
    if is_hidden {
        return;
    }
    if let Some(omission) = Omission::of(node)
        && !found.contains(&omission)
    {
        found.push(omission);
    }
    for child in node.children().filter(Node::is_element) {
        add_omissions(child, found);
    }
}

fn has_words(node: Node) -> bool {
    let mut texts = node.descendants().filter(Node::is_text).filter_map(|inner| inner.text());
    texts.any(|text| !text.trim().is_empty())
}

fn links_to_other_file(node: Node) -> bool {
    node.attributes().any(|attribute| attribute.name() == "href" && !attribute.value().trim().starts_with('#'))
}

/// Such as `circle(30%)`, unlike `url(#id)`.
fn has_css_clip(node: Node) -> bool {
    property(node, "clip-path").is_some_and(|clip| clip.contains('(') && !clip.starts_with("url"))
}

/// A property that the element itself sets. The last declaration in its `style` wins, and then its attribute.
fn property<'a>(node: Node<'a, '_>, name: &str) -> Option<&'a str> {
    let style = node.attribute("style").unwrap_or("");
    for declaration in style.rsplit(';') {
        if let Some((key, value)) = declaration.split_once(':')
            && key.trim() == name
        {
            return Some(value.trim());
        }
    }
    node.attribute(name).map(str::trim)
}
