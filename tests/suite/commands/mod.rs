//! The program as users meet it.

mod input;
mod running;
