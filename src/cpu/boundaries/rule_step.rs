//! What the rules read in one step.

use crate::cpu::force::StepForce;
use crate::cpu::planes::Addresses;
use crate::cpu::rules::LinkRules;

pub struct RuleStep<'a, R> {
    pub values: &'a [R],
    pub at: &'a Addresses,
    pub rules: &'a LinkRules<'a>,
    pub signals: &'a [f64],
    pub force: StepForce<'a, R>,
}
