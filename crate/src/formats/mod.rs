//! Files that leave gilscope or come back to it.

pub mod comparison;
pub mod machine;
pub mod python;
pub mod recording;
