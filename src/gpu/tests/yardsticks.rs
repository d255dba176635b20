//! The copies and the arithmetic that `lbm bench` times do their work.

use crate::gpu::{Adapter, Copier, Multiplier};
use crate::solver::Precision;

#[test]
fn a_copy_arrives_at_any_stride() {
    for stride in [None, Some(1), Some(9), Some(32)] {
        let copier = Copier::new(Adapter::select(None).unwrap(), 300_000, stride).unwrap();
        assert!(!copier.has_copied().unwrap());
        copier.run(2).unwrap();
        assert!(copier.has_copied().unwrap(), "{stride:?}");
    }
}

#[test]
fn the_arithmetic_adds_up() {
    for precision in [Precision::F32, Precision::F64] {
        let multiplier = Multiplier::new(Adapter::select(None).unwrap(), precision).unwrap();
        assert!(!multiplier.has_computed().unwrap());
        multiplier.run(1).unwrap();
        assert!(multiplier.has_computed().unwrap(), "{precision}");
    }
}
