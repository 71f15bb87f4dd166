//! All tests through the command and the library. They are one program, because each program
//! takes time to link. `cargo test --test suite formats::` runs one group.

mod audit;
mod bundle;
mod cohort;
mod common;
mod engine;
mod fetch;
mod formats;
mod release;
mod report;
mod signals;
mod truth;
