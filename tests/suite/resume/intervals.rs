//! A resume may change the intervals of the output.

use super::every_step::{EveryStep, Leg};

const INTERVALS: [Option<u64>; 4] = [None, Some(10), Some(20), Some(30)];

/// The last steps of three legs. A leg that ends where the one before it did changes only the interval.
const ENDS: [[u64; 3]; 3] = [[40, 40, 40], [40, 40, 60], [40, 60, 72]];

/// Runs `legs` one after the other in a new folder, and checks it after each.
fn run_and_check(every_step: &EveryStep, legs: &[Leg]) {
    for (index, leg) in legs.iter().enumerate() {
        every_step.dir.lbm(&format!("run case.toml -o out --resume {}", leg.options())).exits(0);
        every_step.check("out", &legs[..=index]);
    }
    every_step.dir.remove_folder("out");
}

#[test]
fn a_changed_interval_gives_each_step_once_and_loses_none() {
    let every_step = EveryStep::until(72);
    for first in INTERVALS {
        for second in INTERVALS {
            for ends in ENDS {
                let legs = [
                    Leg { start: 0, end: ends[0], interval: first },
                    Leg { start: ends[0], end: ends[1], interval: second },
                    Leg { start: ends[1], end: ends[2], interval: first },
                ];
                run_and_check(&every_step, &legs);
            }
        }
    }
}
