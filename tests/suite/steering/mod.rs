//! `[parameters]`, in cases and under a program's control.

mod changes;
mod in_cases;
