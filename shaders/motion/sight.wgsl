// What one site sees of the moving bodies in one step. src/motion/sight.rs has the same.

// No body has this number.
const NOBODY = 0xffffffffu;

struct Neighbour {
    body: u32,
    // From its pivot to the site.
    arm: Vector,
}

struct Cut {
    neighbour: Neighbour,
    q: Real,
    length: Real,
}

struct Sight {
    covering: Neighbour,
    passing: Neighbour,
    // As a site's flags.
    cut_links: u32,
}

// Of the last look, by the population that would arrive along the link.
var<private> cuts: array<Cut, FLOW_WIDTH>;
var<private> sight: Sight;

fn link_bit(i: u32) -> u32 {
    return (1u << i) >> 1u;
}

fn placement_of(body: u32) -> Placement {
    return bodies.placements[stage.level * BODIES + body];
}

// The first four lines are those of the links. The last is the way that the site takes through the body's axes.
fn meet(neighbour: Neighbour, line: u32, along: Real, facing: Real) {
    if line == 4u {
        if along >= 0.0 && along < 1.0 && sight.passing.body == NOBODY {
            sight.passing = neighbour;
        }
        return;
    }
    // A population arrives from behind.
    let i = 2u * line + select(2u, 1u, along < 0.0);
    let q = abs(along);
    if q < 1.0 && (!is_blocked(sight.cut_links, i) || q < cuts[i].q) {
        sight.cut_links |= link_bit(i);
        cuts[i] = Cut(neighbour, q, facing);
    }
}

fn look_at(piece: Piece, placement: Placement, axes: Axes, offset: Vector) {
    let own = seen_in(piece, axes, offset);
    let neighbour = Neighbour(piece.body, offset - axes.part);
    if sight.covering.body == NOBODY && contains(piece, own) {
        sight.covering = neighbour;
    }
    let east = turned_back(axes.turn, Vector(1.0, 0.0));
    let north = leftwards(east);
    var directions = array<Vector, 5>(east, north, east + north, east - north, seen_in(piece, placement.after, offset) - own);
    if is_kind(piece, IS_CIRCLE) {
        let radius = piece.half_size.x;
        let beyond = dot(own, own) - radius * radius;
        for (var line = 0u; line < 5u; line++) {
            let length_squared = dot(directions[line], directions[line]);
            let outwards = dot(own, directions[line]);
            let discriminant = outwards * outwards - length_squared * beyond;
            if discriminant > 0.0 {
                let root = sqrt(discriminant);
                meet(neighbour, line, (-outwards - root) / length_squared, root / radius);
                meet(neighbour, line, (root - outwards) / length_squared, root / radius);
            }
        }
        return;
    }
    let bin = bin_at(piece, piece.for_links, own);
    for (var edge = bin.first_edge; edge < bin.end_edge; edge++) {
        let ends = numbers_at(edge) - own.xyxy;
        let span = ends.zw - ends.xy;
        for (var line = 0u; line < 5u; line++) {  // unrolled
            let at = passing(ends, directions[line]);
            if at.winding != 0 && abs(at.along) < 1.0 {
                meet(neighbour, line, at.along, abs(across(directions[line], span)) / sqrt(dot(span, span)));
            }
        }
    }
}

// Fills `sight` and `cuts`, from a `point` of `tile`, at the start or the end of the step.
fn look(tile: u32, point: Vector, is_after: bool) {
    sight = Sight(Neighbour(NOBODY, Vector()), Neighbour(NOBODY, Vector()), 0u);
    for (var word = 0u; word < PIECE_WORDS; word++) {
        for (var bits = piece_word(tile, word); bits != 0u; bits &= bits - 1u) {
            let piece = piece_at(32u * word + firstTrailingBit(bits));
            let placement = placement_of(piece.body);
            var axes = placement.before;
            if is_after {
                axes = placement.after;
            }
            let images = images_of(piece, placement.whole, axes, point, LINK_REACH, PERIODIC);
            for (var y = images.first.y; y <= images.last.y; y++) {
                for (var x = images.first.x; x <= images.last.x; x++) {
                    look_at(piece, placement, axes, offset_of(images, vec2i(x, y)));
                }
            }
        }
    }
}
