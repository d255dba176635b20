//! A case that is turned, mirrored, shifted or given in other units has the same result.

mod random_case;
mod same_result;
mod transform;
