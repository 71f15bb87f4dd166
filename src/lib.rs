//! Colocalization that always shows the whole range of a justified prior.
//!
//! From two slices of Bayes factors, make [`Evidence`] and then a [`Sensitivity`]. It cannot be
//! made without [`Priors`] that have a range and a reason, and it gives every posterior with its range:
//!
//! ```
//! use coloc_report::{Evidence, Prior, Priors, Rule, Sensitivity, Verdict};
//!
//! let evidence = Evidence::from_bayes_factors(&[9e7, 40.0, 1.0], &[3e5, 8.0, 0.5])?;
//! let single = Prior::new(1e-4, "One variant in 10,000 affects a trait.")?;
//! let both = Prior::new(5e-6, "From 1% to 9% of those affect both.")?.with_range(1e-6, 1e-5)?;
//! let priors = Priors::new(single.clone(), single, both)?;
//!
//! let result = Sensitivity::new(evidence, &priors, &Rule::default());
//! assert_eq!(result.verdict(), Verdict::Holds);
//! assert!(result.h4().min > 0.99);
//! # Ok::<(), coloc_report::Diagnostic>(())
//! ```
//!
//! For real data, make an [`Analysis`] from a spec. [`compute`] returns its [`Finding`]s and
//! [`Comparison`]s, and [`build`] writes its report, as the command does. The work runs on the
//! current `rayon` thread pool. Every error is a [`Diagnostic`], which has an [`ErrorKind`].

#![warn(missing_docs)]

mod audit;
mod bayes;
mod calibrate;
mod checksum;
mod cohort;
mod compare;
mod diagnostic;
mod evidence;
mod genome;
mod ids;
mod memory;
mod numeric;
mod output;
mod parallel;
mod per_trait;
mod phrases;
mod pipeline;
mod plan;
mod prior;
mod published;
mod remote;
mod report;
mod resource;
mod results;
mod run;
mod sensitivity;
mod source;
mod spec;
mod sums;
mod text;

pub use calibrate::{Calibration, SelectedOn};
pub use diagnostic::{Diagnostic, ErrorKind, Result};
pub use genome::{Alleles, Chromosome, Reference, Region, Variant};
pub use ids::{LocusId, PairId};
pub use per_trait::{PerTrait, Trait};
pub use pipeline::{BuildOptions, Built, Rebuilder, build, build_shard, merge};
pub use pipeline::{BundleOptions, Bundled, bundle};
pub use pipeline::{CalibrateOptions, calibrate};
pub use pipeline::{Checked, Draft, check, init};
pub use pipeline::{Computed, compute};
pub use pipeline::{FetchOptions, Fetched, fetch};
pub use pipeline::{Registration, Verified, VerifyOptions, amend, lock, log, verify};
pub use pipeline::{Revision, diff};
pub use prior::{Prior, Priors};
pub use remote::{OnTransfer, Transferred};
pub use report::{FigureFormat, Format};
pub use results::{Comparison, Counts, Locus, Note, Outcome, Side, Withholding};
pub use results::{Conclusion, Direction, Effect, Finding, SharedSignal};
pub use run::Shard;
pub use sensitivity::{Hypothesis, Ranged, Rule, Sensitivity, Verdict};
pub use spec::Analysis;
pub use sums::Evidence;
