//! One value of a case, read as the type that its key has. Every error knows its key.

use std::fmt::Display;

use toml::Value;

use crate::error::{Error, Result};
use crate::expr::{Definitions, Expr};
use crate::text::{short, suggestion};

/// Far beyond any physical value, and small enough that products of a few stay finite.
const LARGEST: f64 = 1e30;
/// A name becomes a part of file names, whose length is limited.
const MAX_NAME_BYTES: usize = 80;
/// Of a wrong value, so that the message stays on about one line.
const MAX_SHOWN_CHARACTERS: usize = 60;

/// The dotted key of a `part` of what is at `path`.
pub fn joined(path: &str, part: impl Display) -> String {
    let part = part.to_string();
    // Every coordinate of a polygon gets a key. `join` sizes its string once, where `format!` grows it.
    if path.is_empty() { part } else { [path, &part].join(".") }
}

fn is_word(value: &Value, word: &str) -> bool {
    value.as_str().is_some_and(|text| text.trim().eq_ignore_ascii_case(word))
}

pub fn is_auto(value: &Value) -> bool {
    is_word(value, "auto")
}

/// A place in a case, which may hold nothing.
pub struct Node<'a> {
    pub path: String,
    pub value: Option<&'a Value>,
    /// Of the case's parameters.
    pub definitions: &'a Definitions,
}

impl<'a> Node<'a> {
    pub fn get(&self, name: &str) -> Node<'a> {
        Node { path: joined(&self.path, name), value: self.value.and_then(|value| value.get(name)), ..*self }
    }

    pub fn is_given(&self) -> bool {
        self.value.is_some()
    }

    pub fn is_word(&self, word: &str) -> bool {
        self.value.is_some_and(|value| is_word(value, word))
    }

    pub fn error(&self, message: impl Into<String>) -> Error {
        Error::at(&self.path, message)
    }

    /// The error for a value that is missing, or is not `what` it should be.
    fn expected(&self, what: &str) -> Error {
        let Some(value) = self.value else {
            return self.error("this key is required").help(format!("add it, as {what}"));
        };
        let found = match value {
            Value::Array(items) => format!("a list of {}", items.len()),
            Value::Table(_) => "a table".to_owned(),
            other => other.to_string().chars().take(MAX_SHOWN_CHARACTERS).collect(),
        };
        self.error(format!("expected {what}, found {found}")).help(format!("write {what}"))
    }

    /// A table that is left out counts as empty.
    pub fn require_table(&self) -> Result<()> {
        if self.value.is_none_or(Value::is_table) { Ok(()) } else { Err(self.expected("a table of keys")) }
    }

    pub fn items(&self, what: &str) -> Result<Vec<Node<'a>>> {
        let items = self.value.and_then(Value::as_array).ok_or_else(|| self.expected(what))?;
        let node =
            |(index, item): (usize, &'a Value)| Node { path: joined(&self.path, index), value: Some(item), ..*self };
        Ok(items.iter().enumerate().map(node).collect())
    }

    /// The entries of a `[[list]]`.
    pub fn tables(&self, limit: usize) -> Result<Vec<Node<'a>>> {
        let items = self.items(&format!("[[{}]] tables", self.path))?;
        if items.len() > limit {
            let message = format!("there are {} of these; the limit is {limit}", items.len());
            return Err(self.error(message).help("use fewer"));
        }
        Ok(items)
    }

    pub fn pair(&self, what: &str) -> Result<Vec<Node<'a>>> {
        let items = self.items(what)?;
        match items.len() {
            2 => Ok(items),
            3 | 4 => Err(self
                .expected(what)
                .help("give two values; a decimal comma splits a number in two, so write 0.5 and not 0,5")),
            _ => Err(self.expected(what)),
        }
    }

    pub fn expression(&self) -> Result<Expr> {
        let expr = match self.value {
            Some(Value::Integer(number)) => Expr::Number(*number as f64),
            Some(Value::Float(number)) => Expr::Number(*number),
            Some(Value::String(text)) => self.parse(text).map_err(|error| error.with_key(&self.path))?,
            _ => return Err(self.expected("a number, or an expression in quotes")),
        };
        match expr.frozen() {
            Expr::Number(number) if number.is_nan() || number.abs() > LARGEST => Err(self
                .error(format!("{number:e} is not a finite number of a usable size"))
                .help("give a number between -1e30 and 1e30")),
            _ => Ok(expr),
        }
    }

    fn parse(&self, text: &str) -> Result<Expr> {
        Expr::parse_with(text, self.definitions)
    }

    /// A number, which may be written as a constant expression like `"1/3"`, in which parameters have their values.
    pub fn number(&self) -> Result<f64> {
        // Among parameters, a word is more likely a misspelt one, which the parser's own message helps with.
        let is_plain_word = |text: &str| {
            self.definitions.is_empty() && !text.contains(|c: char| c.is_ascii_digit()) && self.parse(text).is_err()
        };
        match self.value {
            Some(Value::String(text)) if is_plain_word(text) => Err(self.expected("a number")),
            Some(Value::String(_) | Value::Integer(_) | Value::Float(_)) => match self.expression()?.frozen() {
                Expr::Number(number) => Ok(number),
                _ => Err(self.expected("a number that does not depend on x, y or t")),
            },
            _ => Err(self.expected("a number")),
        }
    }

    pub fn positive(&self) -> Result<f64> {
        let number = self.number()?;
        if number >= 1.0 / LARGEST {
            return Ok(number);
        }
        Err(self.error(format!("it must be positive, but it is {}", short(number))).help("give a number above zero"))
    }

    /// For x, y and an angle. One number is for x and y.
    pub fn per_coordinate(&self) -> Result<[f64; 3]> {
        const WHAT: &str = "a number for x and y, or three, like [0, 2.5, 0.1], for x, y and the angle";
        if !self.value.is_some_and(Value::is_array) {
            return self.number().map(|number| [number, number, 0.0]);
        }
        match &self.items(WHAT)?[..] {
            [x, y, angle] => Ok([x.number()?, y.number()?, angle.number()?]),
            _ => Err(self.expected(WHAT)),
        }
    }

    /// A whole number from 1 to `most`.
    pub fn count(&self, most: u64) -> Result<u64> {
        let number = self.number()?;
        let problem = if number.fract() != 0.0 {
            "is not a whole number"
        } else if number < 1.0 {
            "is not positive"
        } else if number > most as f64 {
            "is past the limit"
        } else {
            return Ok(number as u64);
        };
        Err(self.error(format!("{number} {problem}")).help(format!("give a whole number from 1 to {most}")))
    }

    pub fn flag(&self) -> Result<bool> {
        let flag = match self.value {
            Some(Value::Boolean(flag)) => Some(*flag),
            Some(Value::String(word)) => word.trim().to_lowercase().parse().ok(),
            _ => None,
        };
        flag.ok_or_else(|| self.expected("true or false"))
    }

    pub fn text(&self) -> Result<String> {
        match self.value {
            Some(Value::String(text)) => Ok(text.trim().to_owned()),
            Some(Value::Integer(number)) => Ok(number.to_string()),
            _ => Err(self.expected("text in quotes")),
        }
    }

    /// A name that the user chose.
    pub fn name(&self) -> Result<String> {
        let name = self.text()?;
        if name.is_empty() || name.len() > MAX_NAME_BYTES || name.contains(char::is_control) {
            return Err(self
                .error("this name cannot be used")
                .help(format!("give one line of text, of 1 to {MAX_NAME_BYTES} bytes")));
        }
        Ok(name)
    }

    pub fn naca_digits(&self) -> Result<String> {
        let digits = self.text()?;
        Ok(if self.value.is_some_and(Value::is_integer) { format!("{digits:0>4}") } else { digits })
    }

    /// The one of `words` that it is, whatever its letter case and the spaces around it.
    pub fn word(&self, words: &[String]) -> Result<String> {
        if let Some(word) = words.iter().find(|word| self.is_word(word)) {
            return Ok(word.clone());
        }
        let Some(written) = self.value.and_then(Value::as_str) else {
            return Err(self.expected(&format!("one of \"{}\"", words.join("\", \""))));
        };
        let words: Vec<&str> = words.iter().map(String::as_str).collect();
        Err(self.error(format!("unknown value `{}`", written.escape_debug())).help(suggestion(written.trim(), &words)))
    }
}
