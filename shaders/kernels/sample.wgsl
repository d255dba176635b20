// The moments summed over square blocks of sites, with the number of fluid sites in each.
//
// The argument is the blocks' side. They are aligned with the grid, so a slab's first and last
// rows of blocks may be partial. Blocks of one site are the fields themselves.

alias Output = vec4<Real>;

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
    var sum = Output();
    for (var y = start.y; y < end.y; y++) {
        for (var x = start.x; x < end.x; x++) {
            let site = (y - models[0].first_row + HALO) * PITCH + x;
            enter(site / PITCH);
            if (flags_at(site) & SOLID) == 0u {
                sum += vec4(moments_at(site), 1.0);
            }
        }
    }
    destination[block] = sum;
}
