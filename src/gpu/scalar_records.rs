//! The sites' traits, and the records of the scalar's rules that they point to. `shaders/scalar/rules.wgsl` reads them.

use std::collections::HashMap;

use bytemuck::{Pod, Zeroable};

use super::reals::push_record;
use crate::geometry::{GeometryRow, ScalarLink, Value};
use crate::physics::MAX_MEDIA;
use crate::solver::Precision;

// Where each part of a site's traits starts, as in `shaders/media.wgsl`. The scalar's blocked links come first.
const MEDIUM_BIT: u32 = 4;
const RECORD_BIT: u32 = MEDIUM_BIT + MAX_MEDIA.ilog2();

/// A number for each link along an axis.
type Word = [f64; 4];

/// The links whose room a record takes. Each takes two words.
pub const LINKS_A_RECORD: usize = size_of::<ScalarRecord>() / (2 * size_of::<Word>());

#[repr(C)]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
struct ValueWords {
    constant: Word,
    scale: Word,
    signal: Word,
}

#[repr(C)]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
struct ScalarRecord {
    sent: Word,
    value: ValueWords,
    own: Word,
    behind: Word,
    speed: ValueWords,
    crosses_side: Word,
    carried_in: Word,
    conductance: Word,
}

impl ValueWords {
    fn set(&mut self, link: usize, value: Value) {
        self.constant[link] = value.constant;
        self.scale[link] = value.scale;
        self.signal[link] = f64::from(value.signal);
    }
}

impl ScalarRecord {
    fn of(rules: &[ScalarLink]) -> ScalarRecord {
        let mut record = ScalarRecord { sent: [1.0; 4], ..ScalarRecord::default() };
        for rule in rules {
            let link = rule.direction - 1;
            record.sent[link] = rule.sent;
            record.value.set(link, rule.value);
            record.own[link] = rule.own;
            record.behind[link] = rule.behind;
            record.speed.set(link, rule.speed);
            record.crosses_side[link] = f64::from(rule.crosses_side);
            record.carried_in[link] = f64::from(rule.carried_in);
            record.conductance[link] = rule.conductance;
        }
        record
    }
}

/// The traits of every site of `rows`. Their records go into `table`, which must be empty.
pub fn site_traits(rows: &[&GeometryRow], pitch: usize, precision: Precision, table: &mut Vec<u8>) -> Vec<u32> {
    let mut traits = vec![0; rows.len() * pitch];
    // The sites along a straight wall share one record, which then stays in the cache.
    let mut numbers: HashMap<Vec<u8>, u32> = HashMap::new();
    for (row, traits) in rows.iter().zip(traits.chunks_mut(pitch)) {
        for (x, of_site) in traits.iter_mut().enumerate() {
            *of_site = u32::from(row.scalar.flags_at(x)) | (row.scalar.medium_at(x) as u32) << MEDIUM_BIT;
        }
        for site in &row.scalar.ruled {
            let mut record = Vec::new();
            push_record(&mut record, precision, ScalarRecord::of(&site.links));
            let next = numbers.len() as u32 + 1;
            let number = numbers.entry(record).or_insert_with_key(|record| {
                table.extend(record);
                next
            });
            traits[site.x as usize] |= *number << RECORD_BIT;
        }
    }
    traits
}
