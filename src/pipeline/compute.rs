//! An analysis's results as values, for programs that use the library.

use crate::diagnostic::Result;
use crate::plan;
use crate::results::{Comparison, Finding, Locus};
use crate::run::{ComparisonBatch, RunOptions, run};
use crate::spec::Analysis;

/// Everything that an analysis found, in the order of its spec.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Computed {
    /// Index these by a comparison's `locus`.
    pub loci: Vec<Locus>,
    /// The rows of `results.tsv`.
    pub comparisons: Vec<Comparison>,
    /// The rows of `findings.tsv`.
    pub findings: Vec<Finding>,
}

/// Computes every comparison and finding, and keeps them in memory. It writes no report, and
/// neither reads nor adds to the ledger, so use [`build`](crate::build) for results to publish.
///
/// ```
/// use coloc_report::{Analysis, Conclusion, compute};
///
/// let spec = "
/// sources:
///   disease: {bayes_factors: [9e7, 40, 1], variants: [rs1, rs2, rs3]}
///   expression: {bayes_factors: [3e5, 8, 0.5], variants: [rs1, rs2, rs3]}
/// loci: [{name: example}]
/// priors:
///   p1: {value: 1e-4, justification: One variant in 10000 affects the disease.}
///   p2: {value: 1e-4, justification: One variant in 10000 affects expression.}
///   p12: {value: 5e-6, range: [1e-6, 1e-5], justification: A few in 100 of those affect both.}
/// ";
/// let computed = compute(&Analysis::from_yaml(spec, "analysis.yaml")?)?;
///
/// let finding = &computed.findings[0];
/// assert_eq!(computed.loci[finding.comparison.locus].name, "example");
/// assert_eq!(finding.conclusion, Conclusion::Shared);
/// assert_eq!(finding.shared.as_ref().unwrap().variant.name(), "rs1");
/// assert!(finding.comparison.sensitivity().unwrap().h4().min > 0.99);
/// # Ok::<(), coloc_report::Diagnostic>(())
/// ```
pub fn compute(analysis: &Analysis) -> Result<Computed> {
    let plan = plan::plan(analysis)?;
    let mut computed = Computed { loci: plan.loci.clone(), ..Computed::default() };
    let options = RunOptions { makes_findings: true, ..RunOptions::default() };
    let keep = |batch: ComparisonBatch| {
        computed.comparisons.extend(batch.comparisons);
        computed.findings.extend(batch.findings);
        Ok(())
    };
    let (sources_read, _) = run(&plan, &options, Ok, keep)?;
    sources_read.check(analysis, &plan.loci)?;
    Ok(computed)
}
