//! The rule of a link that ends on a side. `docs/method.md` has the formulas, under "Boundaries".

use super::link::{Link, Rule, Tap};
use super::obstacles::{Obstacles, projected};
use super::side_links::SideLink;
use super::sides::SideKind;
use crate::lattice::{C, OPPOSITE, is_straight, mirrored};

/// The link that supplies population `i` from `side`, at a site with these `obstacles`.
pub fn link_to_side(i: usize, side: &SideLink, obstacles: &Obstacles) -> Link {
    // A diagonal link taps the next site along the side, towards its crossing. A straight link taps its own site, and
    // so does one whose way to the next is blocked.
    let along_side = projected(i, 1 - side.axis);
    let is_clear_beside = obstacles.is_clear(along_side);
    let offset = if is_clear_beside { C[OPPOSITE[along_side]] } else { [0, 0] };
    let beside = Tap { offset, population: i };

    match side.kind {
        SideKind::Wall => Link::bouncing(i, side.value),
        SideKind::Inlet => match side.drain_speed {
            Some(speed) if is_clear_beside => Link { weight: speed, ..Link::new(i, Rule::Drain, beside, side.value) },
            _ => Link::bouncing(i, side.value),
        },
        SideKind::Slip | SideKind::Periodic if is_straight(i) => Link::bouncing(i, side.value),
        SideKind::Slip | SideKind::Periodic => {
            let mirror_image = Tap { population: mirrored(i, side.axis), ..beside };
            Link { weight: 1.0, ..Link::new(i, Rule::Blend, mirror_image, side.value) }
        }
        SideKind::Pressure | SideKind::Outlet => match side.pull {
            None => Link::new(i, Rule::Pressure, beside, side.value),
            Some(pull) => {
                let tap = outlet_tap(i, side, obstacles, beside);
                Link { weight: pull.strength, reach: pull.reach, ..Link::new(i, Rule::Outlet, tap, side.value) }
            }
        },
    }
}

fn outlet_tap(i: usize, side: &SideLink, obstacles: &Obstacles, beside: Tap) -> Tap {
    if is_straight(i) {
        Tap { offset: obstacles.closed_ends(i, side.axis), population: i }
    } else if side.other_kind == Some(SideKind::Slip) {
        // The next site along the outlet is beyond the slip side, and so the mirror image of this one.
        Tap::own(mirrored(i, 1 - side.axis))
    } else {
        beside
    }
}
