//! The geometry and the model in the bytes that `shaders/slab.wgsl` declares.

use std::ops::Range;

use crate::geometry::{Link, Row};
use crate::lattice::C;
use crate::physics::Model;
use crate::solver::Precision;

const LINK_SHIFT: u32 = 9;

/// The most links that the upper bits of a site's flags can index.
pub const MAX_LINKS: usize = (1 << (32 - LINK_SHIFT)) - 1;

pub fn link_bytes(precision: Precision) -> usize {
    8 * precision.real_bytes()
}

pub fn push_reals(bytes: &mut Vec<u8>, precision: Precision, values: impl IntoIterator<Item = f64>) {
    for value in values {
        match precision {
            Precision::F64 => bytes.extend(value.to_ne_bytes()),
            Precision::F32 | Precision::F16 => bytes.extend((value as f32).to_ne_bytes()),
        }
    }
}

pub fn read_reals(bytes: &[u8], precision: Precision) -> Vec<f64> {
    match precision {
        Precision::F64 => bytes.as_chunks().0.iter().map(|word| f64::from_ne_bytes(*word)).collect(),
        _ => bytes.as_chunks().0.iter().map(|word| f64::from(f32::from_ne_bytes(*word))).collect(),
    }
}

pub fn model_bytes(model: Model, precision: Precision, owned: &Range<usize>) -> Vec<u8> {
    let c = model.constants(precision.arithmetic());
    let rates = [0.5 - 0.5 * c.even_rate, c.even_rate / 9.0, 0.5 - 1.5 * c.odd_gain, c.odd_gain];
    let mut bytes = Vec::new();
    push_reals(&mut bytes, precision, rates.into_iter().chain([c.tau, c.eddy, c.pressure_shear, c.outlet_speed]));
    bytes.extend(bytemuck::bytes_of(&[owned.start as u32, owned.len() as u32, 0, 0]));
    bytes
}

/// The flags of every site of `rows`, and the links that they point to.
pub fn flags_and_links(rows: &[&Row], pitch: usize, precision: Precision) -> (Vec<u32>, Vec<u8>) {
    let (mut flags, mut links) = (vec![0u32; rows.len() * pitch], Vec::new());
    for (row, flags) in rows.iter().zip(flags.chunks_mut(pitch)) {
        flags.iter_mut().zip(&row.flags).for_each(|(to, from)| *to = u32::from(*from));
        for ruled in &row.ruled {
            flags[ruled.x as usize] |= ((links.len() / link_bytes(precision)) as u32 + 1) << LINK_SHIFT;
            let own = row.links_of(ruled);
            for (index, link) in own.iter().enumerate() {
                links.extend(bytemuck::bytes_of(&[link_code(link, index + 1 < own.len()), link.value.signal]));
                push_reals(&mut links, precision, [link.value.constant, link.value.scale]);
                links.resize(links.len().next_multiple_of(4 * precision.real_bytes()), 0);
                push_reals(&mut links, precision, [link.weight, link.own_weight, link.opposite_weight, link.reach]);
            }
        }
    }
    (flags, links)
}

fn link_code(link: &Link, more: bool) -> u32 {
    let vector = |[x, y]: [i32; 2]| ((x + 1) | (y + 1) << 2) as u32;
    let choices = link.direction as u32 | (link.tap as u32) << 4 | (link.rule as u32) << 8;
    choices | vector(C[link.direction]) << 11 | vector(link.tap_offset) << 15 | u32::from(more) << 19
}
