//! Files whose statistics are incomplete, floored, rounded or at odds, against the known truth.

mod disagreement;
mod hidden_peaks;
mod lost_rows;
mod peak;
