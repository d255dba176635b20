//! The entry points of `.fuzz/`. Any bytes may give an error, but none may cause a panic.

use crate::case::Case;
use crate::expr::Expr;
use crate::input::decode;
use crate::shapes::{airfoil, polygon};

pub fn case(bytes: &[u8]) -> bool {
    let text = decode(bytes);
    // A case that names a file would read this machine's.
    let is_self_contained = !["file", "from"].iter().any(|key| text.to_lowercase().contains(key));
    let plan = is_self_contained.then(|| Case::from_toml("fuzz", &text).and_then(|case| case.plan()));
    plan.is_some_and(|plan| plan.is_ok_and(|mut plan| plan.grid().sites() > 10_000 || plan.problem().is_ok()))
}

pub fn expression(bytes: &[u8]) -> bool {
    Expr::parse(&decode(bytes)).is_ok_and(|expr| expr.separate().is_some() | expr.eval([0.3, 0.7], 2.0).is_finite())
}

pub fn airfoil(bytes: &[u8]) -> bool {
    let text = decode(bytes);
    let as_airfoil = airfoil::parse(&text);
    let as_polygon = polygon::parse(&text);
    let points = as_airfoil.iter().chain(&as_polygon).flat_map(|read| &read.shape);
    assert!(points.flatten().all(|value| value.is_finite()));
    as_airfoil.is_ok()
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_entry_points_reach_the_parsers() {
        assert!(super::case(include_bytes!("../configs/taylor_green.toml")) && !super::case(b"[domain"));
        assert!(super::expression(b"sin(y - t)") && !super::expression(b"sin("));
        assert!(super::airfoil(b"1 0\n0.5 0.1\n0 0\n0.5 -0.1\n1 0") && !super::airfoil(b"1 0"));
    }
}
