//! The engine through the command and the library: reading, matching, mathematics and refusals.

mod cases;
mod effect_sd;
mod faults;
mod overlapping_loci;
mod properties;
mod real_pairs;
mod scale;
mod statistics;
mod worked_example;
