//! Boundary values that change with time.
//!
//! The host evaluates a short list of signals for every step of a pass before it starts, and a
//! link's value is `constant + scale * signal`.

use crate::expr::{Expr, Separated};
use crate::grid::Point;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Value {
    pub constant: f64,
    pub scale: f64,
    /// Signal 0 is always zero.
    pub signal: u32,
}

impl Value {
    pub fn at(self, signals: &[f64]) -> f64 {
        self.constant + self.scale * signals[self.signal as usize]
    }
}

/// An expression on a side, split once for all of its links.
#[derive(Clone, Debug)]
pub struct SideExpr {
    expr: Expr,
    separated: Option<Separated>,
}

impl SideExpr {
    pub fn new(expr: Expr) -> SideExpr {
        SideExpr { separated: expr.separate(), expr }
    }

    pub fn is_zero(&self) -> bool {
        self.expr.is_zero()
    }
}

/// One term of a link's value: a factor times an expression at a point.
pub type ValueTerm<'a> = (f64, &'a SideExpr, Point);

#[derive(Clone, Debug)]
pub struct Signals {
    /// Functions of time: expressions, each at a fixed point.
    basis: Vec<(Expr, Point)>,
    /// Each signal, as multiples of the basis.
    mixes: Vec<Vec<(usize, f64)>>,
    /// The amplitudes that links share, as indices of the basis and of the signal that is just that.
    shared: Vec<(usize, u32)>,
}

impl Default for Signals {
    fn default() -> Signals {
        Signals { basis: Vec::new(), mixes: vec![Vec::new()], shared: Vec::new() }
    }
}

impl Signals {
    pub fn count(&self) -> usize {
        self.mixes.len()
    }

    /// The signals for the update that ends at `step`. Populations meet a side halfway through it.
    pub fn at(&self, step: u64) -> Vec<f64> {
        let t = (step as f64 - 0.5).max(0.0);
        let basis: Vec<f64> = self.basis.iter().map(|(expr, point)| expr.eval(*point, t)).collect();
        self.mixes.iter().map(|mix| mix.iter().map(|(index, factor)| factor * basis[*index]).sum()).collect()
    }

    /// The sum of `terms` as a link's value.
    pub fn value(&mut self, terms: &[ValueTerm<'_>]) -> Value {
        let mut constant = 0.0;
        let mut mix: Vec<(usize, f64)> = Vec::new();
        for &(factor, source, point) in terms.iter().filter(|term| term.0 != 0.0) {
            let Some(separated) = &source.separated else {
                mix.push((self.basis.len(), factor));
                self.basis.push((source.expr.clone(), point));
                continue;
            };
            for term in &separated.terms {
                let size = factor * term.profile.eval(point, 0.0);
                if term.amplitude == Expr::ONE {
                    constant += size;
                    continue;
                }
                let index = self.share(&term.amplitude);
                match mix.iter_mut().find(|(earlier, _)| *earlier == index) {
                    Some((_, sum)) => *sum += size,
                    None => mix.push((index, size)),
                }
            }
        }
        match (&mix[..], self.shared.iter().find(|(index, _)| mix.len() == 1 && *index == mix[0].0)) {
            ([], _) => Value { constant, ..Value::default() },
            ([(_, scale)], Some(&(_, signal))) => Value { constant, scale: *scale, signal },
            _ => Value { constant, scale: 1.0, signal: self.push(mix) },
        }
    }

    fn share(&mut self, amplitude: &Expr) -> usize {
        if let Some((index, _)) = self.shared.iter().find(|(index, _)| self.basis[*index].0 == *amplitude) {
            return *index;
        }
        let index = self.basis.len();
        self.basis.push((amplitude.clone(), [0.0; 2]));
        let signal = self.push(vec![(index, 1.0)]);
        self.shared.push((index, signal));
        index
    }

    fn push(&mut self, mix: Vec<(usize, f64)>) -> u32 {
        self.mixes.push(mix);
        self.mixes.len() as u32 - 1
    }
}
