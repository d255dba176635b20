//! The bodies and their shapes, in the bytes that `shaders/motion/` declares.

use std::collections::HashMap;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};

use crate::gpu::reals::{push_record, read_reals, size_in_reals};
use crate::motion::{
    BodyState, EdgeGrid, Form, Freedom, MOST_COUPLING_STEPS, Motion, MovingBody, Piece, Probe, SUM_COUNT, ScalarRole,
};
use crate::solver::Precision;

/// One element of the kernels' `work`.
type Item = [u32; 4];

// As in `shaders/motion/pieces.wgsl`.
const IS_CIRCLE: u32 = 1;
const IS_INVERTED: u32 = 2;
const IS_EVEN_ODD: u32 = 4;
const EDGE_COUNT_BITS: u32 = 20;

/// The numbers in a `Placement` and in a `Party`, which only the kernels fill.
const PLACEMENT_REALS: usize = 16;
const PARTY_REALS: usize = 16;

/// The shaders' `Build`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct BuildReals {
    home: [f64; 3],
    area: f64,
    freedom: [f64; 3],
    mass: f64,
    stiffness: [f64; 3],
    moment: f64,
    damping: [f64; 3],
    radius: f64,
    ballast: [f64; 3],
    holds_scalar: f64,
    centroid: [f64; 2],
    rank: f64,
    unused: f64,
    pieces: [f64; 2],
    groups: [f64; 2],
}

pub struct MotionTables {
    pub shapes: Vec<Item>,
    /// The shaders' `Bodies`, at step 0.
    pub bodies: Vec<u8>,
}

#[derive(Default)]
struct ShapeTable {
    items: Vec<Item>,
    /// The item at which each grid starts, by its address.
    grids: HashMap<*const EdgeGrid, u32>,
}

fn numbers(values: [f64; 4]) -> Item {
    values.map(|value| (value as f32).to_bits())
}

impl ShapeTable {
    fn next_item(&self) -> u32 {
        self.items.len() as u32
    }

    fn add_grid(&mut self, grid: &Arc<EdgeGrid>) -> u32 {
        if let Some(known) = self.grids.get(&Arc::as_ptr(grid)) {
            return *known;
        }
        let head = self.next_item();
        let first_bin = head + 2;
        let first_edge = first_bin + grid.bins.len() as u32;
        self.items.push(numbers([grid.corner[0], grid.corner[1], grid.bin_size, grid.reach]));
        self.items.push([grid.bins.ncols() as u32, grid.bins.nrows() as u32, first_bin, 0]);
        for bin in &grid.bins {
            let [x, y] = if bin.edges.is_empty() { [bin.clearance, 0.0] } else { bin.anchor };
            let [x, y, ..] = numbers([x, y, 0.0, 0.0]);
            let counts = (bin.winding << EDGE_COUNT_BITS).cast_unsigned() | bin.edges.len() as u32;
            self.items.push([x, y, first_edge + bin.edges.start as u32, counts]);
        }
        self.items.extend(grid.edges.iter().map(|[from, to]| numbers([from[0], from[1], to[0], to[1]])));
        self.grids.insert(Arc::as_ptr(grid), head);
        head
    }

    fn set_piece(&mut self, index: usize, body: usize, piece: &Piece) {
        let inverted = if piece.is_inverted { IS_INVERTED } else { 0 };
        let [kind, for_links, for_contacts] = match &piece.form {
            Form::Circle { .. } => [IS_CIRCLE, 0, 0],
            Form::Edges { for_links, for_contacts, even_odd } => {
                [if *even_odd { IS_EVEN_ODD } else { 0 }, self.add_grid(for_links), self.add_grid(for_contacts)]
            }
        };
        self.items[2 * index] = numbers([piece.centre[0], piece.centre[1], piece.half_size[0], piece.half_size[1]]);
        self.items[2 * index + 1] = [body as u32, kind | inverted, for_links, for_contacts];
    }

    /// Gives the first and the end of the items of its groups.
    fn add_probes(&mut self, body: &MovingBody) -> [u32; 2] {
        let item = |probe: &Probe| numbers([probe.at[0], probe.at[1], probe.radius, 0.0]);
        let groups = &body.figure.probes;
        let ends = [self.next_item(), self.next_item() + 2 * groups.len() as u32];
        let mut first_probe = ends[1];
        for group in groups {
            let end_probe = first_probe + group.probes.len() as u32;
            self.items.extend([item(&group.around), [first_probe, end_probe, 0, 0]]);
            first_probe = end_probe;
        }
        self.items.extend(body.figure.all_probes().map(item));
        ends
    }
}

fn build(body: &MovingBody, first_piece: usize, groups: [u32; 2]) -> BuildReals {
    let of_free = |pick: fn([f64; 2]) -> f64| {
        body.coordinates.each_ref().map(|coordinate| match coordinate {
            Freedom::Free { stiffness, damping } => pick([*stiffness, *damping]),
            Freedom::Prescribed(_) => 0.0,
        })
    };
    BuildReals {
        home: body.home(),
        area: body.inertia.area,
        freedom: of_free(|_| 1.0),
        mass: body.inertia.mass,
        stiffness: of_free(|[stiffness, _]| stiffness),
        moment: body.inertia.moment,
        damping: of_free(|[_, damping]| damping),
        radius: body.figure.radius,
        ballast: body.inertia.ballast,
        holds_scalar: f64::from(body.scalar_role == ScalarRole::Holds),
        centroid: body.inertia.centroid,
        rank: f64::from(body.figure.rank()),
        unused: 0.0,
        pieces: [first_piece, first_piece + body.figure.pieces.len()].map(|index| index as f64),
        groups: groups.map(f64::from),
    }
}

impl MotionTables {
    pub fn new(motion: &Motion, precision: Precision) -> MotionTables {
        let piece_count = motion.piece_count();
        let mut table = ShapeTable { items: vec![Item::default(); 2 * (piece_count + 1)], ..ShapeTable::default() };
        let states = Vec::from_iter(motion.first_records().into_iter().map(|record| record.state));
        let mut bodies = states_as_bytes(&states, precision);
        let mut first_piece = 0;
        // The probes come before the grids, so that an f32 can count their items.
        for body in &motion.bodies {
            push_record(&mut bodies, precision, build(body, first_piece, table.add_probes(body)));
            first_piece += body.figure.pieces.len();
        }
        let of_bodies = motion.bodies.iter().enumerate();
        let pieces = of_bodies.flat_map(|(index, body)| body.figure.pieces.iter().map(move |piece| (index, piece)));
        for (index, (body, piece)) in pieces.chain(motion.walls.iter().map(|walls| (0, &walls.piece))).enumerate() {
            table.set_piece(index, body, piece);
        }
        let scratch_reals =
            motion.bodies.len() * (MOST_COUPLING_STEPS as usize * PLACEMENT_REALS + PARTY_REALS + SUM_COUNT);
        let neighbour_words = motion.bodies.len() * motion.bodies.len().div_ceil(u32::BITS as usize);
        bodies.resize(bodies.len() + scratch_reals * precision.real_bytes() + neighbour_words * size_of::<u32>(), 0);
        MotionTables { shapes: table.items, bodies }
    }
}

/// Of so many `bodies`. The states come first in the buffer of the bodies.
pub fn state_bytes(bodies: usize, precision: Precision) -> usize {
    bodies * size_in_reals::<BodyState>(precision)
}

pub fn states_as_bytes(states: &[BodyState], precision: Precision) -> Vec<u8> {
    let mut bytes = Vec::new();
    for state in states {
        push_record(&mut bytes, precision, *state);
    }
    bytes
}

pub fn read_states(bytes: &[u8], precision: Precision) -> Vec<BodyState> {
    bytemuck::pod_collect_to_vec(&read_reals(bytes, precision))
}
