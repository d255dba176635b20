//! Splits an expression into profiles in space times amplitudes in time.
//!
//! The profiles go to the solver once, and each step then costs a few numbers instead of one
//! evaluation for every link or site.

use super::Expr;
use super::function::Function;

/// Past this many products, evaluating the expression afresh is no dearer.
const MAX_TERMS: usize = 6;

#[derive(Clone, Debug)]
pub struct SeparatedTerm {
    pub profile: Expr,
    pub amplitude: Expr,
}

/// A sum of terms. No two share an amplitude.
#[derive(Clone, Debug, Default)]
pub struct Separated {
    pub terms: Vec<SeparatedTerm>,
}

impl Separated {
    fn of(terms: impl IntoIterator<Item = SeparatedTerm>) -> Option<Separated> {
        let mut merged: Vec<SeparatedTerm> = Vec::new();
        for term in terms.into_iter().filter(|term| !term.profile.is_zero()) {
            match merged.iter_mut().find(|earlier| earlier.amplitude == term.amplitude) {
                Some(earlier) => earlier.profile = earlier.profile.clone() + term.profile,
                None => merged.push(term),
            }
        }
        (merged.len() <= MAX_TERMS).then_some(Separated { terms: merged })
    }

    fn negated(self) -> Separated {
        let negate = |term: SeparatedTerm| SeparatedTerm { profile: term.profile * Expr::Number(-1.0), ..term };
        Separated { terms: self.terms.into_iter().map(negate).collect() }
    }

    fn plus(self, other: Separated) -> Option<Separated> {
        Separated::of(self.terms.into_iter().chain(other.terms))
    }

    fn combine(&self, other: &Separated, operation: impl Fn(Expr, Expr) -> Expr) -> Option<Separated> {
        let pairs = self.terms.iter().flat_map(|a| other.terms.iter().map(move |b| (a.clone(), b.clone())));
        Separated::of(pairs.map(|(a, b)| SeparatedTerm {
            profile: operation(a.profile, b.profile),
            amplitude: operation(a.amplitude, b.amplitude),
        }))
    }

    /// This sum where `condition` is `wanted`, and zero elsewhere.
    fn only_where(self, condition: &Expr, wanted: bool) -> Separated {
        let gate = |value: Expr| {
            let [then, otherwise] = if wanted { [value, Expr::ZERO] } else { [Expr::ZERO, value] };
            Expr::call(Function::If, vec![condition.clone(), then, otherwise])
        };
        let gated = |term: SeparatedTerm| match condition.varies_in_time() {
            true => SeparatedTerm { amplitude: gate(term.amplitude), ..term },
            false => SeparatedTerm { profile: gate(term.profile), ..term },
        };
        Separated { terms: self.terms.into_iter().map(gated).collect() }
    }

    /// The sine or cosine of a(x, y) + b(t), by the angle sum rule.
    fn wave(self, function: Function) -> Option<Separated> {
        let (mut phase, mut shift) = (Expr::ZERO, Expr::ZERO);
        for SeparatedTerm { profile, amplitude } in self.terms {
            match (profile.varies_in_space(), amplitude.varies_in_time()) {
                (true, true) => return None,
                (_, false) => phase = phase + profile * amplitude,
                (false, true) => shift = shift + profile * amplitude,
            }
        }
        let of = |function: Function, angle: &Expr| Expr::call(function, vec![angle.clone()]);
        let slope = match function {
            Function::Sin => of(Function::Cos, &phase),
            _ => of(Function::Sin, &phase) * Expr::Number(-1.0),
        };
        Separated::of([
            SeparatedTerm { profile: of(function, &phase), amplitude: of(Function::Cos, &shift) },
            SeparatedTerm { profile: slope, amplitude: of(Function::Sin, &shift) },
        ])
    }
}

impl Expr {
    /// `None` where space and time are too entangled, as in `tanh(y - t)`.
    pub fn separate(&self) -> Option<Separated> {
        if !self.varies_in_time() {
            return Separated::of([SeparatedTerm { profile: self.clone(), amplitude: Expr::ONE }]);
        }
        if !self.varies_in_space() {
            return Separated::of([SeparatedTerm { profile: Expr::ONE, amplitude: self.clone() }]);
        }
        let Expr::Call(function, arguments) = self else { return None };
        match (function, &arguments[..]) {
            (Function::Negate, [a]) => Some(a.separate()?.negated()),
            (Function::Add, [a, b]) => a.separate()?.plus(b.separate()?),
            (Function::Subtract, [a, b]) => a.separate()?.plus(b.separate()?.negated()),
            (Function::Multiply, [a, b]) => a.separate()?.combine(&b.separate()?, |a, b| a * b),
            (Function::Divide, [a, b]) => {
                let divisor = b.separate().filter(|divisor| divisor.terms.len() == 1)?;
                a.separate()?.combine(&divisor, |a, b| Expr::call(Function::Divide, vec![a, b]))
            }
            (Function::Sin | Function::Cos, [angle]) => angle.separate()?.wave(*function),
            (Function::If, [condition, then, otherwise])
                if !(condition.varies_in_time() && condition.varies_in_space()) =>
            {
                then.separate()?.only_where(condition, true).plus(otherwise.separate()?.only_where(condition, false))
            }
            _ => None,
        }
    }
}
