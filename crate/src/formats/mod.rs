//! Files that leave gilscope or come back to it.

pub mod comparison;
pub mod python;
