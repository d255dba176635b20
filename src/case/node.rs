//! Typed access to a case's values. Every error knows its key.

use std::fmt::Display;

use toml::{Table, Value};

use crate::error::{Error, Result};
use crate::expr::Expr;
use crate::grid::Point;
use crate::text::{Named, suggestion};

/// Far beyond any physical value, and small enough that products of a few stay finite.
const LARGEST: f64 = 1e30;
const MAX_NAME_BYTES: usize = 80;

pub fn joined(path: &str, part: impl Display) -> String {
    if path.is_empty() { part.to_string() } else { format!("{path}.{part}") }
}

/// A place in a case, which may hold nothing.
#[derive(Clone)]
pub struct Node<'a> {
    pub path: String,
    pub value: Option<&'a Value>,
}

impl<'a> Node<'a> {
    /// One of the case's tables.
    pub fn section(case: &'a Table, name: &str) -> Result<Node<'a>> {
        Node { path: name.to_owned(), value: case.get(name) }.table()
    }

    pub fn table(self) -> Result<Node<'a>> {
        if self.value.is_none_or(Value::is_table) { Ok(self) } else { Err(self.expected("a table of keys")) }
    }

    pub fn get(&self, name: &str) -> Node<'a> {
        Node { path: joined(&self.path, name), value: self.value.and_then(|value| value.get(name)) }
    }

    pub fn is_given(&self) -> bool {
        self.value.is_some()
    }

    pub fn error(&self, message: impl Into<String>) -> Error {
        Error::at(&self.path, message)
    }

    fn expected(&self, what: &str) -> Error {
        let Some(value) = self.value else {
            return self.error("this key is required").help(format!("add it, as {what}"));
        };
        let found = match value {
            Value::Array(items) => format!("a list of {}", items.len()),
            Value::Table(_) => "a table".to_owned(),
            other => other.to_string().chars().take(60).collect(),
        };
        self.error(format!("expected {what}, found {found}")).help(format!("write {what}"))
    }

    pub fn optional<T>(&self, read: impl FnOnce(&Self) -> Result<T>) -> Result<Option<T>> {
        self.is_given().then(|| read(self)).transpose()
    }

    /// `None` for a missing key and for `"auto"`.
    pub fn or_auto<T>(&self, read: impl FnOnce(&Self) -> Result<T>) -> Result<Option<T>> {
        let auto = self.value.and_then(Value::as_str).is_some_and(|word| word.trim().eq_ignore_ascii_case("auto"));
        if auto { Ok(None) } else { self.optional(read) }
    }

    /// The one key of `names` that this table has.
    pub fn one_of(&self, names: &[&'static str]) -> Result<(&'static str, Node<'a>)> {
        let list = names.join(", ");
        let mut given = names.iter().map(|name| (*name, self.get(name))).filter(|(_, node)| node.is_given());
        match (given.next(), given.next()) {
            (Some(only), None) => Ok(only),
            (Some((first, _)), Some((_, second))) => Err(second
                .error(format!("`{first}` is given too, and they say the same thing"))
                .help(format!("keep one of: {list}"))),
            (None, _) => Err(self
                .error(format!("one of these keys is required: {list}"))
                .help(format!("add one under [{}]", self.path))),
        }
    }

    /// Refuses the keys of this table that mean nothing for `what`.
    pub fn allow_only(&self, names: &[&str], what: &str) -> Result<()> {
        let mut keys = self.value.and_then(Value::as_table).into_iter().flat_map(Table::keys);
        keys.find(|key| !names.contains(&key.as_str())).map_or(Ok(()), |key| {
            Err(self
                .get(key)
                .error(format!("this key does not apply to {what}"))
                .help(format!("remove it; the keys that do are: {}", names.join(", "))))
        })
    }

    pub fn items(&self, what: &str) -> Result<Vec<Node<'a>>> {
        let items = self.value.and_then(Value::as_array).ok_or_else(|| self.expected(what))?;
        Ok(items
            .iter()
            .enumerate()
            .map(|(index, item)| Node { path: joined(&self.path, index), value: Some(item) })
            .collect())
    }

    /// The tables of a `[[list]]`, of which there may be none.
    pub fn tables(&self, limit: usize) -> Result<Vec<Node<'a>>> {
        let items = self.optional(|node| node.items(&format!("[[{}]] tables", node.path)))?.unwrap_or_default();
        if items.len() > limit {
            return Err(self
                .error(format!("there are {} of these; the limit is {limit}", items.len()))
                .help("use fewer"));
        }
        items.into_iter().map(Node::table).collect()
    }

    pub fn pair<T>(&self, what: &str, read: impl Fn(&Self) -> Result<T>) -> Result<[T; 2]> {
        match &self.items(what)?[..] {
            [first, second] => Ok([read(first)?, read(second)?]),
            [_, _, _] | [_, _, _, _] => Err(self
                .expected(what)
                .help("give two values; a decimal comma splits a number in two, so write 0.5 and not 0,5")),
            _ => Err(self.expected(what)),
        }
    }

    pub fn expression(&self) -> Result<Expr> {
        let expr = match self.value {
            Some(Value::Integer(number)) => Expr::Number(*number as f64),
            Some(Value::Float(number)) => Expr::Number(*number),
            Some(Value::String(text)) => Expr::parse(text).map_err(|error| error.with_key(&self.path))?,
            _ => return Err(self.expected("a number, or an expression in quotes")),
        };
        match expr {
            Expr::Number(number) if number.is_nan() || number.abs() > LARGEST => Err(self
                .error(format!("{number:e} is not a finite number of a usable size"))
                .help("give a number between -1e30 and 1e30")),
            expr => Ok(expr),
        }
    }

    pub fn vector(&self) -> Result<[Expr; 2]> {
        self.pair("two numbers or expressions, like [1.0, 0]", Node::expression)
    }

    /// A number, which may be written as a constant expression like `"1/3"`.
    pub fn number(&self) -> Result<f64> {
        let is_word = |text: &str| !text.contains(|c: char| c.is_ascii_digit()) && Expr::parse(text).is_err();
        match self.value {
            Some(Value::String(text)) if is_word(text) => Err(self.expected("a number")),
            Some(Value::String(_) | Value::Integer(_) | Value::Float(_)) => match self.expression()? {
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
        Err(self
            .error(format!("it must be positive, but it is {}", crate::text::short(number)))
            .help("give a number above zero"))
    }

    /// A whole number from 1 to `most`.
    pub fn count(&self, most: u64) -> Result<u64> {
        let number = self.number()?;
        if number.fract() == 0.0 && (1.0..=most as f64).contains(&number) {
            return Ok(number as u64);
        }
        let problem = if number.fract() != 0.0 {
            "is not a whole number"
        } else if number < 1.0 {
            "is not positive"
        } else {
            "is past the limit"
        };
        Err(self.error(format!("{number} {problem}")).help(format!("give a whole number from 1 to {most}")))
    }

    pub fn point(&self) -> Result<Point> {
        self.pair("two numbers, like [0.5, 0.5]", Node::number)
    }

    pub fn flag(&self, default: bool) -> Result<bool> {
        match self.value {
            None => Ok(default),
            Some(Value::Boolean(flag)) => Ok(*flag),
            Some(Value::String(word)) => word.trim().to_lowercase().parse().map_err(|_| self.expected("true or false")),
            Some(_) => Err(self.expected("true or false")),
        }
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

    pub fn word<T: Named>(&self) -> Result<T> {
        let names = T::names();
        let word = self
            .value
            .and_then(Value::as_str)
            .ok_or_else(|| self.expected(&format!("one of \"{}\"", names.join("\", \""))))?;
        T::named(word).ok_or_else(|| {
            self.error(format!("unknown value `{}`", word.escape_debug())).help(suggestion(word.trim(), &names))
        })
    }
}
