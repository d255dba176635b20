// What every kernel knows about its slab: ROWS rows of NX sites, PITCH apart, with HALO rows at each end.
// A slab may instead stack MEMBERS independent flows of ROWS rows, each with its own model and signals.
//
// The kernel supplies `Word` and `Output`, the elements of the buffers that it reads and writes.
// src/gpu/shader/sets.rs generates what describes a site: its WIDTH `Populations`, the velocity C of each, and so on.

alias Vector = vec2<Real>;

// The sites in the slab, which are the numbers in each of its planes.
const PLANE = PITCH * ROWS * MEMBERS;

// A site's flags: eight bits of blocked links, one for solid, then one more than its first link.
const SOLID = 1u << 8u;
const LINK_SHIFT = 9u;

// src/gpu/tables.rs has the other side of these two.
struct Model {
    even_keep: Real,
    even_gain: Real,
    odd_keep: Real,
    odd_gain: Real,
    axial_square_gain: Real,
    diagonal_square_gain: Real,
    even_force_gain: Real,
    odd_force_gain: Real,
    tau: Real,
    eddy: Real,
    pressure_shear: Real,
    outlet_speed: Real,
    // The grid's rows that this slab owns.
    first_row: u32,
    owned_rows: u32,
    // Where the flags of each kind of ruled site start: see flow/lane_rules.wgsl.
    least_pushed_flags: u32,
    least_curved_flags: u32,
}

struct Link {
    code: u32,
    signal: u32,
    constant: Real,
    scale: Real,
    // As a vector, so that a link is read in two loads.
    weights: vec4<Real>,
}

@group(0) @binding(0) var<uniform> models: array<Model, MEMBERS>;
@group(0) @binding(1) var<storage, read> source: array<Word>;
@group(0) @binding(2) var<storage, read_write> destination: array<Output>;
@group(0) @binding(3) var<storage, read> flags: array<u32>;
@group(0) @binding(4) var<storage, read> links: array<Link>;
// The dispatch's argument, then SIGNALS numbers for each of its steps and members.
@group(0) @binding(5) var<storage, read> schedule: array<Real>;
@group(0) @binding(6) var<storage, read> force_planes: array<Vector>;
// An item for each workgroup. Those that fill up a folded dispatch are empty.
@group(0) @binding(7) var<storage, read> work: array<vec4u>;
// The same buffer as `links`, for the fixed records that lie among them.
@group(0) @binding(8) var<storage, read> records: array<vec4<Real>>;

// The flow that this thread works on.
var<private> member: u32;

// Every kernel starts with this, to say which flow its row belongs to.
fn enter(row: u32) {
    member = select(0u, row / ROWS, MEMBERS > 1u);
}

// A work item that is x, y, width and height, with y from the member's own first row.
fn enter_rectangle(item: u32) -> vec4u {
    let rectangle = work[item];
    enter(rectangle.y);
    return rectangle - vec4u(0u, member * ROWS, 0u, 0u);
}

fn model() -> Model {
    return models[member];
}

// `row` counts from the member's own first.
fn index_of(x: u32, row: u32) -> u32 {
    return (member * ROWS + row) * PITCH + x;
}

// What the host tells this dispatch: the steps of a pass, or the side of a block.
fn argument() -> u32 {
    return u32(schedule[0]);
}

// A number that changes with time, in the step that is `level` steps into the pass.
fn signal(level: u32, index: u32) -> Real {
    return schedule[1u + (level * MEMBERS + member) * SIGNALS + index];
}

// A dispatch has at most 65,535 workgroups a dimension, so a long one is folded into two.
fn group_index(group: vec3u, groups: vec3u) -> u32 {
    return group.y * groups.x + group.x;
}

fn flags_at(site: u32) -> u32 {
    if FLAGGED {
        return flags[site];
    }
    return 0u;
}

// A site that a moving body covers is solid only to the kernels that read the state, and its links stay open.
fn is_fixed_solid(site_flags: u32) -> bool {
    return (site_flags & (2u * SOLID - 1u)) == 2u * SOLID - 1u;
}

// Links are numbered from 1, as D2Q9's moving directions are.
fn is_blocked(site_flags: u32, link: u32) -> bool {
    return (site_flags & (1u << (link - 1u))) != 0u;
}

// What the case prescribes at a site in one step.
struct Drive {
    acceleration: Vector,
    source: Real,
}

// The uniform part, plus each plane times its amplitude. The planes of the source follow those of the force.
fn drive_at(site: u32, level: u32) -> Drive {
    var drive: Drive;
    if FORCED {
        drive.acceleration = Vector(signal(level, FORCE_SIGNAL), signal(level, FORCE_SIGNAL + 1u));
    }
    if SOURCE {
        drive.source = signal(level, FORCE_SIGNAL + 2u);
    }
    for (var plane = 0u; plane < FORCE_PLANES; plane++) { // unrolled
        let amplitude = signal(level, FORCE_SIGNAL + 3u + plane);
        if FORCED {
            drive.acceleration += amplitude * force_planes[plane * PLANE + site];
        }
        if SOURCE {
            drive.source = fma(amplitude, force_planes[(FORCE_PLANES + plane) * PLANE + site].x, drive.source);
        }
    }
    return drive;
}
