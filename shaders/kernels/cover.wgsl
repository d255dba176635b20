// Flags the sites that the moving bodies cover as solid, for the kernels that read the state. Its output is their
// flags.

alias Word = u32;
alias Output = u32;

fn is_inside_a_body(tile: u32, point: Vector) -> bool {
    var is_inside = false;
    for (var word = 0u; word < PIECE_WORDS; word++) {
        for (var bits = piece_word(tile, word); bits != 0u; bits &= bits - 1u) {
            let piece = piece_at(32u * word + firstTrailingBit(bits));
            let placement = bodies.placements[piece.body];
            let images = images_of(piece, placement.whole, placement.after, point, 0.0, PERIODIC);
            for (var y = images.first.y; y <= images.last.y; y++) {
                for (var x = images.first.x; x <= images.last.x; x++) {
                    is_inside |= contains(piece, seen_in(piece, placement.after, offset_of(images, vec2i(x, y))));
                }
            }
        }
    }
    return is_inside;
}

@compute @workgroup_size(WORKGROUP)
fn main(
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
    @builtin(local_invocation_index) thread: u32,
) {
    let tile = group_index(group, groups);
    let place = place_in(tile, thread);
    if place.x >= NX || place.y >= ROWS {
        return;
    }
    let site = index_of(place.x, place.y);
    destination[site] = flags[site] | select(0u, SOLID, is_inside_a_body(tile, point_of(place)));
}
