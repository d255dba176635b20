// The slab as square tiles of sites, of which a pass lists those that the bodies can affect.
//
// The `tile_words` hold that list, and then for each tile a bit for each piece that may be near it.

const TILES_ACROSS = (NX + TILE_SIDE - 1u) / TILE_SIDE;
const TILES = TILES_ACROSS * ((ROWS + TILE_SIDE - 1u) / TILE_SIDE);
const PIECE_WORDS = (PIECES + 31u) / 32u;

const LISTED = 2u * SUM_LANES * BODIES * SUMS;
// An entry is a tile, and then how many of the pass's first steps it takes.
const ENTRY_WORDS = 2u;
const FIRST_PIECE_WORD = ENTRY_WORDS * TILES;

fn corner_of(tile: u32) -> vec2u {
    return vec2u(tile % TILES_ACROSS, tile / TILES_ACROSS) * TILE_SIDE;
}

// The site of a thread in a tile. It may lie beyond the slab.
fn place_in(tile: u32, thread: u32) -> vec2u {
    return corner_of(tile) + vec2u(thread % TILE_SIDE, thread / TILE_SIDE);
}

// The middle of a site, in the whole domain.
fn point_of(place: vec2u) -> Vector {
    let row = (place.y + models[0].first_row + FIRST_DOMAIN_ROW) % DOMAIN_ROWS;
    return Vector(vec2u(place.x, row)) + 0.5;
}

fn piece_word(tile: u32, word: u32) -> u32 {
    // To look at a lone piece is quicker than to ask whether it is near.
    if PIECES == 1u {
        return 1u;
    }
    return bodies.tile_words[FIRST_PIECE_WORD + tile * PIECE_WORDS + word];
}
