//! The operators and functions that an expression can call.

use serde::{Deserialize, Serialize};
use strum::{EnumIter, EnumMessage, EnumString, IntoEnumIterator};

/// An expression calls one by its name in lower case, which `str::parse` reads. Those that strum is told to leave out
/// have only a symbol, in `operator.rs`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumIter, EnumMessage, EnumString, Serialize, Deserialize)]
#[strum(serialize_all = "lowercase")]
pub enum Function {
    #[strum(disabled)]
    Add,
    #[strum(disabled)]
    Subtract,
    #[strum(disabled)]
    Multiply,
    #[strum(disabled)]
    Divide,
    #[strum(disabled)]
    Negate,
    #[strum(disabled)]
    Less,
    #[strum(disabled)]
    LessOrEqual,
    #[strum(disabled)]
    Greater,
    #[strum(disabled)]
    GreaterOrEqual,
    #[strum(disabled)]
    Equal,
    #[strum(disabled)]
    NotEqual,
    #[strum(disabled)]
    And,
    #[strum(disabled)]
    Or,
    Sin,
    Cos,
    Tan,
    Asin,
    Acos,
    Atan,
    Atan2,
    Sinh,
    Cosh,
    Tanh,
    Exp,
    #[strum(serialize = "ln", serialize = "log")]
    Ln,
    Log10,
    Log2,
    Sqrt,
    #[strum(serialize = "pow")]
    Power,
    Abs,
    Sign,
    Floor,
    Ceil,
    Round,
    Min,
    Max,
    Hypot,
    Mod,
    Clamp,
    If,
}

use Function::*;

impl Function {
    /// Every name that an expression can call.
    pub fn names() -> Vec<&'static str> {
        Function::iter().flat_map(|function| function.get_serializations()).copied().collect()
    }

    pub fn argument_count(self) -> usize {
        match self {
            Negate | Sqrt | Abs | Sign | Floor | Ceil | Round | Exp | Ln | Log10 | Log2 => 1,
            Sin | Cos | Tan | Asin | Acos | Atan | Sinh | Cosh | Tanh => 1,
            Add | Subtract | Multiply | Divide | Power | Atan2 | Min | Max | Hypot | Mod => 2,
            Less | LessOrEqual | Greater | GreaterOrEqual | Equal | NotEqual | And | Or => 2,
            Clamp | If => 3,
        }
    }

    /// The function's value, where true is 1 and false is 0. `argument` is lazy, so `if` evaluates only the branch
    /// that it takes.
    #[inline]
    pub fn apply(self, argument: impl Fn(usize) -> f64) -> f64 {
        let a = argument(0);
        let b = || argument(1);
        match self {
            Add => a + b(),
            Subtract => a - b(),
            Multiply => a * b(),
            Divide => a / b(),
            Power => match b() {
                2.0 => a * a,
                exponent => a.powf(exponent),
            },
            Negate => -a,
            Less => f64::from(a < b()),
            LessOrEqual => f64::from(a <= b()),
            Greater => f64::from(a > b()),
            GreaterOrEqual => f64::from(a >= b()),
            Equal => f64::from(a == b()),
            NotEqual => f64::from(a != b()),
            And => f64::from(a != 0.0 && b() != 0.0),
            Or => f64::from(a != 0.0 || b() != 0.0),
            If => argument(if a != 0.0 { 1 } else { 2 }),
            Sin => a.sin(),
            Cos => a.cos(),
            Tan => a.tan(),
            Asin => a.asin(),
            Acos => a.acos(),
            Atan => a.atan(),
            Atan2 => a.atan2(b()),
            Sinh => a.sinh(),
            Cosh => a.cosh(),
            Tanh => a.tanh(),
            Exp => a.exp(),
            Ln => a.ln(),
            Log10 => a.log10(),
            Log2 => a.log2(),
            Sqrt => a.sqrt(),
            Abs => a.abs(),
            Sign if a == 0.0 => 0.0,
            Sign => a.signum(),
            Floor => a.floor(),
            Ceil => a.ceil(),
            Round => a.round(),
            Min => a.min(b()),
            Max => a.max(b()),
            Hypot => a.hypot(b()),
            Mod => a.rem_euclid(b()),
            Clamp => a.max(b()).min(argument(2)),
        }
    }
}
