//! Boundary values that change with time.
//!
//! The host evaluates a short list of signals for every step of a pass before it starts, and a link's value is
//! `constant + scale * signal`. An expression that is a profile in space times an amplitude in time needs one signal,
//! however many links it has. Any other needs a signal for each link.

use crate::expr::{Expr, Separated};
use crate::grid::Point;

/// What a link adds or holds: `constant + scale * signal`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Value {
    pub constant: f64,
    pub scale: f64,
    /// An index into the signals. Signal 0 is always zero.
    pub signal: u32,
}

impl Value {
    pub fn constant(constant: f64) -> Value {
        Value { constant, ..Value::default() }
    }

    pub fn at(self, signals: &[f64]) -> f64 {
        self.constant + self.scale * signals[self.signal as usize]
    }
}

/// An expression on a side, split once into profiles and amplitudes for all of its links.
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
#[derive(Clone, Copy)]
pub struct ValueTerm<'a> {
    pub factor: f64,
    pub expr: &'a SideExpr,
    pub at: Point,
}

#[derive(Clone, Debug)]
pub struct Signals {
    /// All that has to be evaluated for a step.
    functions: Vec<TimeFunction>,
    /// Each signal, as a sum of multiples of the functions.
    sums: Vec<Vec<FunctionMultiple>>,
    shared: Vec<SharedAmplitude>,
}

/// An expression at a fixed point.
#[derive(Clone, Debug)]
struct TimeFunction {
    expr: Expr,
    at: Point,
}

#[derive(Clone, Copy, Debug)]
struct FunctionMultiple {
    function: usize,
    factor: f64,
}

/// An amplitude that any number of links may use.
#[derive(Clone, Copy, Debug)]
struct SharedAmplitude {
    function: usize,
    /// The signal that is just that function.
    signal: u32,
}

impl Default for Signals {
    /// Only signal 0, which is an empty sum.
    fn default() -> Signals {
        Signals { functions: Vec::new(), sums: vec![Vec::new()], shared: Vec::new() }
    }
}

impl Signals {
    pub fn count(&self) -> usize {
        self.sums.len()
    }

    /// The signals for the update that ends at `step`. Populations meet a side halfway through it.
    pub fn at(&self, step: u64) -> Vec<f64> {
        let t = (step as f64 - 0.5).max(0.0);
        let values: Vec<f64> = self.functions.iter().map(|function| function.expr.eval(function.at, t)).collect();
        let value_of = |multiple: &FunctionMultiple| multiple.factor * values[multiple.function];
        self.sums.iter().map(|sum| sum.iter().map(value_of).sum()).collect()
    }

    /// The sum of `terms` as a link's value. It adds the signals that this needs.
    pub fn value(&mut self, terms: &[ValueTerm]) -> Value {
        let mut constant = 0.0;
        let mut changing: Vec<FunctionMultiple> = Vec::new();
        for &ValueTerm { factor, expr, at } in terms.iter().filter(|term| term.factor != 0.0) {
            let Some(separated) = &expr.separated else {
                changing.push(FunctionMultiple { function: self.add_function(&expr.expr, at), factor });
                continue;
            };
            for product in &separated.terms {
                let factor = factor * product.profile.eval(at, 0.0);
                if product.amplitude == Expr::ONE {
                    constant += factor;
                } else {
                    let function = self.shared_function(&product.amplitude);
                    add_multiple(&mut changing, FunctionMultiple { function, factor });
                }
            }
        }
        self.with_signal(constant, changing)
    }

    /// The value that is `constant` plus the sum of `changing`, with a new signal only if no shared one will do.
    fn with_signal(&mut self, constant: f64, changing: Vec<FunctionMultiple>) -> Value {
        if changing.is_empty() {
            return Value::constant(constant);
        }
        if let [only] = changing[..]
            && let Some(shared) = self.shared.iter().find(|shared| shared.function == only.function)
        {
            return Value { constant, scale: only.factor, signal: shared.signal };
        }
        Value { constant, scale: 1.0, signal: self.add_signal(changing) }
    }

    /// The function that is `amplitude`, which is added if it is new.
    fn shared_function(&mut self, amplitude: &Expr) -> usize {
        if let Some(known) = self.shared.iter().find(|shared| self.functions[shared.function].expr == *amplitude) {
            return known.function;
        }
        // An amplitude is the same at every point.
        let function = self.add_function(amplitude, [0.0; 2]);
        let signal = self.add_signal(vec![FunctionMultiple { function, factor: 1.0 }]);
        self.shared.push(SharedAmplitude { function, signal });
        function
    }

    fn add_function(&mut self, expr: &Expr, at: Point) -> usize {
        self.functions.push(TimeFunction { expr: expr.clone(), at });
        self.functions.len() - 1
    }

    fn add_signal(&mut self, sum: Vec<FunctionMultiple>) -> u32 {
        self.sums.push(sum);
        self.sums.len() as u32 - 1
    }
}

/// Multiples of one function are merged.
fn add_multiple(sum: &mut Vec<FunctionMultiple>, multiple: FunctionMultiple) {
    match sum.iter_mut().find(|earlier| earlier.function == multiple.function) {
        Some(earlier) => earlier.factor += multiple.factor,
        None => sum.push(multiple),
    }
}
