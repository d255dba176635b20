//! Boundary values that change with time, or with a parameter.
//!
//! The host evaluates a short list of signals for every step of a pass before it starts, and a link's value is
//! `constant + scale * signal`. An expression that is a profile in space times an amplitude in time needs one signal,
//! however many links it has. Any other needs a signal for each link.

use crate::expr::{Expr, Moment, Separated};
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

/// An expression on a side or a surface, split once into profiles and amplitudes for all of its links.
#[derive(Clone, Debug)]
pub struct BoundaryExpr {
    expr: Expr,
    separated: Option<Separated>,
}

impl BoundaryExpr {
    pub fn new(expr: Expr) -> BoundaryExpr {
        BoundaryExpr { separated: expr.separate(), expr }
    }

    pub fn is_zero(&self) -> bool {
        self.expr.is_zero()
    }

    pub fn expr(&self) -> &Expr {
        &self.expr
    }

    /// With the case's values in place of its parameters.
    pub fn frozen(&self) -> BoundaryExpr {
        BoundaryExpr::new(self.expr.frozen())
    }
}

/// One term of a link's value: a factor times an expression at a point.
#[derive(Clone, Copy)]
pub struct ValueTerm<'a> {
    pub factor: f64,
    pub expr: &'a BoundaryExpr,
    pub at: Point,
}

#[derive(Clone, Debug)]
pub struct Signals {
    /// All that has to be evaluated for a step.
    functions: Vec<TimeFunction>,
    /// Each signal, as a sum of multiples of the functions.
    sums: Vec<Vec<FunctionMultiple>>,
    shared: Vec<SharedAmplitude>,
    /// The functions from this one on are those of the bodies' surfaces, if there are any.
    first_of_surfaces: Option<usize>,
}

/// What the signals of a step are for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SignalUse {
    /// The update that ends at the step.
    Update,
    /// A reading of the step. The force on a surface is what its links exchange in the next update, and with the last
    /// one's velocity a surface that speeds up would feel too little.
    Reading,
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
    /// A second function that multiplies it: a profile which a parameter shapes.
    shape: Option<usize>,
    factor: f64,
}

impl FunctionMultiple {
    /// Given the `values` of all the functions.
    fn value(self, values: &[f64]) -> f64 {
        self.factor * values[self.function] * self.shape.map_or(1.0, |shape| values[shape])
    }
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
        Signals { functions: Vec::new(), sums: vec![Vec::new()], shared: Vec::new(), first_of_surfaces: None }
    }
}

impl Signals {
    pub fn count(&self) -> usize {
        self.sums.len()
    }

    /// The signals of a `step`. Populations meet a boundary halfway through an update.
    ///
    /// `resting` is what that method gave, or empty.
    pub fn at(&self, step: Moment, purpose: SignalUse, resting: &[Option<f64>]) -> impl Iterator<Item = f64> + use<'_> {
        let before = Moment { t: (step.t - 0.5).max(0.0), ..step };
        let after = Moment { t: step.t + 0.5, ..step };
        let first_after = self.first_of_surfaces.filter(|_| purpose == SignalUse::Reading).unwrap_or(usize::MAX);
        let mut values = Vec::with_capacity(self.functions.len());
        for (index, function) in self.functions.iter().enumerate() {
            let known = resting.get(index).copied().flatten();
            let moment = if index < first_after { before } else { after };
            values.push(known.unwrap_or_else(|| function.expr.eval(function.at, moment)));
        }
        self.sums.iter().map(move |sum| sum.iter().map(|multiple| multiple.value(&values)).sum())
    }

    /// The value at `step` of each function that will keep it, given which parameters are `level`.
    pub fn resting(&self, step: Moment, level: &[bool]) -> Vec<Option<f64>> {
        let value_of = |TimeFunction { expr, at }: &TimeFunction| {
            let are_level = || Expr::parameters_of([expr]).iter().all(|parameter| level[parameter.index]);
            (!expr.varies_in_time() && are_level()).then(|| expr.eval(*at, step))
        };
        self.functions.iter().map(value_of).collect()
    }

    /// The sum of `terms` as a link's value. It adds the signals that this needs.
    pub fn value(&mut self, terms: &[ValueTerm]) -> Value {
        let mut constant = 0.0;
        let mut changing: Vec<FunctionMultiple> = Vec::new();
        for &ValueTerm { factor, expr, at } in terms.iter().filter(|term| term.factor != 0.0) {
            let Some(separated) = &expr.separated else {
                changing.push(FunctionMultiple { function: self.add_function(&expr.expr, at), shape: None, factor });
                continue;
            };
            for product in &separated.terms {
                let shape = product.profile.has_parameters().then(|| self.add_function(&product.profile, at));
                let factor = if shape.is_some() { factor } else { factor * product.profile.eval(at, 0.0) };
                if product.amplitude == Expr::ONE && shape.is_none() {
                    constant += factor;
                } else {
                    let function = self.shared_function(&product.amplitude);
                    add_multiple(&mut changing, FunctionMultiple { function, shape, factor });
                }
            }
        }
        // Beside a jet, a wall stays one that the fastest kernels can serve.
        changing.retain(|multiple| multiple.factor != 0.0);
        self.with_signal(constant, changing)
    }

    /// The value that is `constant` plus the sum of `changing`, with a new signal only if no shared one will do.
    fn with_signal(&mut self, constant: f64, changing: Vec<FunctionMultiple>) -> Value {
        if changing.is_empty() {
            return Value::constant(constant);
        }
        if let [FunctionMultiple { function, shape: None, factor }] = changing[..]
            && let Some(shared) = self.shared.iter().find(|shared| shared.function == function)
        {
            return Value { constant, scale: factor, signal: shared.signal };
        }
        Value { constant, scale: 1.0, signal: self.add_signal(changing) }
    }

    /// Takes over the signals of some surfaces, and gives the index that each of them has here. They share amplitudes
    /// with those of other surfaces, but not with the sides'.
    pub fn absorb(&mut self, other: &Signals) -> Vec<u32> {
        if self.first_of_surfaces.is_none() {
            self.first_of_surfaces = Some(self.functions.len());
            self.shared.clear();
        }
        let mut functions = Vec::new();
        for (index, TimeFunction { expr, at }) in other.functions.iter().enumerate() {
            let is_shared = other.shared.iter().any(|shared| shared.function == index);
            functions.push(if is_shared { self.shared_function(expr) } else { self.add_function(expr, *at) });
        }
        let renumbered = |multiple: &FunctionMultiple| FunctionMultiple {
            function: functions[multiple.function],
            shape: multiple.shape.map(|shape| functions[shape]),
            factor: multiple.factor,
        };
        let mut signals = vec![0];
        for (signal, sum) in (1..).zip(&other.sums[1..]) {
            let sum: Vec<FunctionMultiple> = sum.iter().map(renumbered).collect();
            let is_shared = other.shared.iter().any(|shared| shared.signal == signal);
            signals.push(if is_shared { self.with_signal(0.0, sum).signal } else { self.add_signal(sum) });
        }
        signals
    }

    /// The function that is `amplitude`, which is added if it is new.
    fn shared_function(&mut self, amplitude: &Expr) -> usize {
        if let Some(known) = self.shared.iter().find(|shared| self.functions[shared.function].expr == *amplitude) {
            return known.function;
        }
        // An amplitude is the same at every point.
        let function = self.add_function(amplitude, [0.0; 2]);
        let signal = self.add_signal(vec![FunctionMultiple { function, shape: None, factor: 1.0 }]);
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
    match sum.iter_mut().find(|earlier| earlier.function == multiple.function && earlier.shape == multiple.shape) {
        Some(earlier) => earlier.factor += multiple.factor,
        None => sum.push(multiple),
    }
}
