//! Refuses a drawing that would exhaust the parsers' stack or memory.
//!
//! The XML and the SVG parser both recurse, and both expand references, so a short text can stand for a huge tree.

use std::collections::HashMap;

use usvg::roxmltree::{Document, Node, NodeId};

use super::limits::past_limit;
use crate::error::{Error, Result};
use crate::shapes::limits::MAX_TEXT_BYTES;

/// Each level takes a share of the parsers' stack.
const MAX_NESTING: usize = 100;
/// With every reference replaced by what it refers to. This bounds the SVG parser's time and memory.
const MAX_ELEMENTS: usize = 50_000;
/// With every clip, mask, marker and paint counted too, at each use. Each element may well have a few of those.
const MAX_ELEMENTS_WITH_EFFECTS: usize = 100 * MAX_ELEMENTS;
/// Comments and the spaces between elements are nodes of the XML too.
pub const MAX_XML_NODES: u32 = 4 * MAX_ELEMENTS as u32;
/// In bytes. Some editors declare entities for their namespaces, and a namespace's address is shorter than this.
const MAX_ENTITY_LENGTH: usize = 200;

/// Bounds the work of the XML parser, and so has only the text to go by.
pub fn check_text(text: &str) -> Result<()> {
    check_nesting(text)?;
    check_entities(text)
}

fn check_nesting(text: &str) -> Result<()> {
    let mut depth = 0usize;
    for tag in text.split('<').skip(1) {
        let is_comment_or_declaration = tag.starts_with(['!', '?']);
        if tag.starts_with('/') {
            depth = depth.saturating_sub(1);
        } else if !is_comment_or_declaration && !closes_itself(tag) {
            depth += 1;
        }
        if depth > MAX_NESTING {
            return Err(past_limit(&format!("{MAX_NESTING} levels of nesting")));
        }
    }
    Ok(())
}

/// Whether the text after a `<` ends its tag with `/>`. A `>` within quotes ends nothing.
fn closes_itself(tag: &str) -> bool {
    let mut open_quote = None;
    for (index, character) in tag.char_indices() {
        match (open_quote, character) {
            (None, '>') => return tag[..index].ends_with('/'),
            (None, '"' | '\'') => open_quote = Some(character),
            (Some(quote), _) if quote == character => open_quote = None,
            _ => {}
        }
    }
    false
}

fn check_entities(text: &str) -> Result<()> {
    if !text.contains("<!ENTITY") {
        return Ok(());
    }
    let are_plain = text.split("<!ENTITY").skip(1).all(is_short_and_plain);
    let uses = text.matches('&').count();
    if !are_plain || uses > MAX_ELEMENTS {
        return Err(past_limit("short, plain XML entities"));
    }
    Ok(())
}

/// Whether the entity that `text` declares holds neither elements nor other entities.
fn is_short_and_plain(text: &str) -> bool {
    let declaration = text.split('>').next().unwrap_or(text);
    declaration.len() < MAX_ENTITY_LENGTH && !declaration.contains(['&', '<'])
}

/// Bounds the work of the SVG parser.
pub fn check_references(xml: &Document) -> Result<()> {
    let elements = ElementsById::of(xml);
    let mut budget = ExpansionBudget { elements: MAX_ELEMENTS, attribute_bytes: MAX_TEXT_BYTES as usize };
    budget.spend(xml.root_element(), &elements, 0)?;
    let mut counter = EffectCounter { elements: &elements, known: HashMap::new() };
    counter.measure(xml.root_element(), 0)?;
    Ok(())
}

fn too_deep() -> Error {
    past_limit(&format!("{MAX_NESTING} levels of nesting, references included"))
}

struct ElementsById<'a, 'input>(HashMap<&'a str, Node<'a, 'input>>);

impl<'a, 'input> ElementsById<'a, 'input> {
    fn of(xml: &'a Document<'input>) -> Self {
        let mut elements = HashMap::new();
        for node in xml.descendants() {
            if let Some(id) = node.attribute("id") {
                elements.insert(id, node);
            }
        }
        ElementsById(elements)
    }

    /// What `node` copies, by `href="#id"`.
    fn linked_from(&self, node: Node) -> Vec<Node<'a, 'input>> {
        let links = node.attributes().filter(|attribute| attribute.name() == "href");
        let ids = links.filter_map(|link| link.value().trim().strip_prefix('#'));
        ids.filter_map(|id| self.0.get(id).copied()).collect()
    }

    /// The clips, masks, markers and paints of `node`, by `url(#id)`.
    fn effects_of(&self, node: Node) -> Vec<Node<'a, 'input>> {
        let mut effects = Vec::new();
        for attribute in node.attributes() {
            for rest in attribute.value().split("url(").skip(1) {
                let url = rest.split(')').next().unwrap_or(rest);
                let id = url.trim_matches([' ', '"', '\'', '#']);
                effects.extend(self.0.get(id).copied());
            }
        }
        effects
    }
}

/// What is left to spend on the drawing, with each link replaced by a copy.
struct ExpansionBudget {
    elements: usize,
    attribute_bytes: usize,
}

impl ExpansionBudget {
    fn spend(&mut self, node: Node, elements: &ElementsById, depth: usize) -> Result<()> {
        if depth > MAX_NESTING {
            return Err(too_deep());
        }
        let bytes: usize = node.attributes().map(|attribute| attribute.value().len()).sum();
        if self.elements == 0 || self.attribute_bytes < bytes {
            return Err(past_limit(&format!("{MAX_ELEMENTS} elements and 8 MiB, with references expanded")));
        }
        self.elements -= 1;
        self.attribute_bytes -= bytes;
        for child in node.children().filter(Node::is_element) {
            self.spend(child, elements, depth + 1)?;
        }
        for linked in elements.linked_from(node) {
            self.spend(linked, elements, depth + 1)?;
        }
        Ok(())
    }
}

/// A clip, a mask or a pattern may have one of its own, and the SVG parser recurses into each.
struct EffectCounter<'a, 'input> {
    elements: &'a ElementsById<'a, 'input>,
    known: HashMap<NodeId, SubtreeSize>,
}

/// Of an element with all that it holds, and all the effects of those.
#[derive(Clone, Copy)]
struct SubtreeSize {
    elements: usize,
    levels: usize,
}

impl<'a, 'input> EffectCounter<'a, 'input> {
    fn measure(&mut self, node: Node<'a, 'input>, depth: usize) -> Result<SubtreeSize> {
        let known = self.known.get(&node.id()).copied();
        if depth + known.map_or(0, |size| size.levels) > MAX_NESTING {
            return Err(too_deep());
        }
        if let Some(size) = known {
            return Ok(size);
        }
        // A reference back to this element ends here. Viewers ignore it.
        let mut size = SubtreeSize { elements: 1, levels: 0 };
        self.known.insert(node.id(), size);
        let children = node.children().filter(Node::is_element);
        for inner in children.chain(self.elements.effects_of(node)) {
            let inner_size = self.measure(inner, depth + 1)?;
            size.elements += inner_size.elements;
            size.levels = size.levels.max(inner_size.levels + 1);
            if size.elements > MAX_ELEMENTS_WITH_EFFECTS {
                let limit = format!("{MAX_ELEMENTS_WITH_EFFECTS} elements, with clips and paints at each use");
                return Err(past_limit(&limit));
            }
        }
        self.known.insert(node.id(), size);
        Ok(size)
    }
}
