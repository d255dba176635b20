// The moments summed over square blocks of sites, with the number of fluid sites in each.
//
// The argument is the blocks' side. They are aligned with the grid, so a slab's first and last
// rows of blocks may be partial. Blocks of one site are the fields themselves.

// A block's numbers are those four, then the sum of the scalar and the number of its sites, and then the sum of the
// viscosity. It has only those that the physics has.
alias Output = Real;

const SAMPLED = 4u + 2u * u32(SCALAR) + u32(RHEOLOGY);

@compute @workgroup_size(WORKGROUP)
fn main(
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
    @builtin(local_invocation_index) thread: u32,
) {
    let side = argument();
    let across = (NX + side - 1u) / side;
    let block = group_index(group, groups) * WORKGROUP + thread;
    let corner = vec2u(block % across, block / across + models[0].first_row / side) * side;
    let start = max(corner, vec2u(0u, models[0].first_row));
    let end = min(corner + side, vec2u(NX, models[0].first_row + models[0].owned_rows));
    if start.y >= end.y {
        return;
    }
    var flow = vec4<Real>();
    var scalar = Vector();
    var viscosity = Real(0.0);
    for (var y = start.y; y < end.y; y++) {
        for (var x = start.x; x < end.x; x++) {
            let site = (y - models[0].first_row + HALO) * PITCH + x;
            enter(site / PITCH);
            let found = site_at(site);
            if (flags_at(site) & SOLID) == 0u {
                flow += vec4(flow_moments(found), 1.0);
                viscosity += found.viscosity;
            }
            if holds_scalar(flags_at(site), traits_at(site)) {
                scalar += Vector(found.scalar, 1.0);
            }
        }
    }
    let first = SAMPLED * block;
    for (var k = 0u; k < 4u; k++) { // unrolled
        destination[first + k] = flow[k];
    }
    if SCALAR {
        destination[first + 4u] = scalar.x;
        destination[first + 5u] = scalar.y;
    }
    if RHEOLOGY {
        destination[first + SAMPLED - 1u] = viscosity;
    }
}
