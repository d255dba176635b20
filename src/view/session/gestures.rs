//! The drag that is under way. Several pages may edit one case, but only one drag can go on at a time.

use std::collections::VecDeque;

use crate::view::editing::Document;

/// More than there can be pages.
const MOST_REMEMBERED: usize = 64;

struct InHand {
    id: u32,
    /// What its edits are applied to, where each restates the whole drag.
    base: Document,
}

#[derive(Default)]
pub struct Gestures {
    in_hand: Option<InHand>,
    ended: VecDeque<u32>,
}

impl Gestures {
    /// `None` unless that gesture has made the latest step to undo.
    pub fn base_of(&self, id: u32) -> Option<&Document> {
        self.in_hand.as_ref().filter(|gesture| gesture.id == id).map(|gesture| &gesture.base)
    }

    /// Whether something else has changed the case since that gesture began.
    pub fn has_ended(&self, id: u32) -> bool {
        self.ended.contains(&id)
    }

    pub fn begin(&mut self, id: u32, base: Document) {
        self.end();
        self.in_hand = Some(InHand { id, base });
    }

    pub fn end(&mut self) {
        self.ended.extend(self.in_hand.take().map(|gesture| gesture.id));
        if self.ended.len() > MOST_REMEMBERED {
            self.ended.pop_front();
        }
    }
}
