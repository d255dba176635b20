//! The symbols that stand between two operands, and how tightly each binds.

use super::function::Function;

/// From the loosest to the tightest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Precedence {
    Or,
    And,
    Comparison,
    Sum,
    Product,
    /// A sign binds tighter than `*` and looser than `^`, so that -2^2 is -4.
    Sign,
    Power,
}

impl Precedence {
    pub const LOOSEST: Precedence = Precedence::Or;

    /// The loosest that the right operand of such an operator may hold without brackets. One step tighter makes
    /// 1 - 2 - 3 group to the left. A power groups to the right, and its exponent may have a sign.
    pub fn of_right_operand(self) -> Precedence {
        match self {
            Precedence::Or => Precedence::And,
            Precedence::And => Precedence::Comparison,
            Precedence::Comparison => Precedence::Sum,
            Precedence::Sum => Precedence::Product,
            Precedence::Product | Precedence::Sign | Precedence::Power => Precedence::Sign,
        }
    }
}

#[derive(Clone, Copy)]
pub struct Operator {
    pub symbol: &'static str,
    pub function: Function,
    pub precedence: Precedence,
}

/// A symbol comes before any other that it starts with.
const OPERATORS: [Operator; 14] = [
    Operator { symbol: "||", function: Function::Or, precedence: Precedence::Or },
    Operator { symbol: "&&", function: Function::And, precedence: Precedence::And },
    Operator { symbol: "<=", function: Function::LessOrEqual, precedence: Precedence::Comparison },
    Operator { symbol: ">=", function: Function::GreaterOrEqual, precedence: Precedence::Comparison },
    Operator { symbol: "==", function: Function::Equal, precedence: Precedence::Comparison },
    Operator { symbol: "!=", function: Function::NotEqual, precedence: Precedence::Comparison },
    Operator { symbol: "<", function: Function::Less, precedence: Precedence::Comparison },
    Operator { symbol: ">", function: Function::Greater, precedence: Precedence::Comparison },
    Operator { symbol: "+", function: Function::Add, precedence: Precedence::Sum },
    Operator { symbol: "-", function: Function::Subtract, precedence: Precedence::Sum },
    Operator { symbol: "**", function: Function::Power, precedence: Precedence::Power },
    Operator { symbol: "*", function: Function::Multiply, precedence: Precedence::Product },
    Operator { symbol: "/", function: Function::Divide, precedence: Precedence::Product },
    Operator { symbol: "^", function: Function::Power, precedence: Precedence::Power },
];

impl Operator {
    pub fn at_start_of(text: &str) -> Option<Operator> {
        OPERATORS.into_iter().find(|operator| text.starts_with(operator.symbol))
    }
}
