//! The entry points of `.fuzz/`. Any bytes may give an error, but none may cause a panic.
//!
//! Each returns whether the bytes were accepted, so that a test can see that it reaches its parser.

use crate::case::Case;
use crate::expr::Expr;
use crate::input::decode;
use crate::shapes::{airfoil, polygon};

/// A larger grid is planned but not built, which keeps each trial quick.
const MAX_BUILT_SITES: usize = 10_000;

pub fn case(bytes: &[u8]) -> bool {
    let text = decode(bytes);
    // A case that names a file would read this machine's.
    let lower_case = text.to_lowercase();
    if lower_case.contains("file") || lower_case.contains("from") {
        return false;
    }
    let Ok(case) = Case::from_toml("fuzz", &text) else { return false };
    let Ok(mut plan) = case.plan() else { return false };
    plan.grid().sites() > MAX_BUILT_SITES || plan.problem().is_ok()
}

pub fn expression(bytes: &[u8]) -> bool {
    let Ok(expr) = Expr::parse(&decode(bytes)) else { return false };
    let is_separable = expr.separate().is_some();
    let is_finite = expr.eval([0.3, 0.7], 2.0).is_finite();
    is_separable || is_finite
}

pub fn airfoil(bytes: &[u8]) -> bool {
    let text = decode(bytes);
    let as_airfoil = airfoil::parse(&text);
    let as_polygon = polygon::parse(&text);
    for reading in [&as_airfoil, &as_polygon].into_iter().flatten() {
        assert!(reading.shape.iter().all(|[x, y]| x.is_finite() && y.is_finite()));
    }
    as_airfoil.is_ok()
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_entry_points_reach_the_parsers() {
        assert!(super::case(include_bytes!("../configs/taylor_green.toml")));
        assert!(!super::case(b"[domain"));
        assert!(super::expression(b"sin(y - t)"));
        assert!(!super::expression(b"sin("));
        assert!(super::airfoil(b"1 0\n0.5 0.1\n0 0\n0.5 -0.1\n1 0"));
        assert!(!super::airfoil(b"1 0"));
    }
}
