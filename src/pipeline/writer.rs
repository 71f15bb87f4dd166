//! The one fold from runs to staged files, for a whole build and for merged shards alike.

use crate::audit::{FindingPicker, FindingRecorder, PickedFinding, RecordedFindings, Trail};
use crate::diagnostic::{Diagnostic, Result};
use crate::output::{StagedFile, Staging};
use crate::plan::Plan;
use crate::report::tables::{
    Row, association_files, encode_findings, encode_rows, findings_header, json_closing,
    json_opening, tsv_header,
};
use crate::report::{self, FigureFormat, Format, Request};
use crate::results::Results;
use crate::run::{ComparisonBatch, Digest, Digester, Fold};
use crate::spec::Analysis;

/// Which files a build writes.
#[derive(Clone, Copy)]
pub(super) struct Outputs<'a> {
    pub formats: &'a [Format],
    pub figures: &'a [FigureFormat],
    /// Without this, the other files are the same but `report.pdf` is left out.
    pub prints_pdf: bool,
}

impl Outputs<'_> {
    pub fn has_report(self) -> bool {
        !self.figures.is_empty()
            || self.formats.iter().any(|format| ![Format::Tsv, Format::Json].contains(format))
    }
}

/// Encodes runs, on any thread.
pub(super) struct Encoder<'a> {
    plan: &'a Plan<'a>,
    outputs: Outputs<'a>,
    digester: Digester,
    picker: &'a FindingPicker<'a>,
}

pub(super) struct Encoded {
    tsv: Vec<u8>,
    json: Vec<u8>,
    findings: Vec<u8>,
    picked: Vec<PickedFinding>,
    digest: Digest,
}

/// Writes encoded runs, in order, and then the report.
pub(super) struct Writer<'a> {
    plan: &'a Plan<'a>,
    outputs: Outputs<'a>,
    tsv: Option<StagedFile>,
    json: Option<StagedFile>,
    findings: Option<StagedFile>,
    has_rows: bool,
    fold: Fold,
    picker: &'a FindingPicker<'a>,
    recorder: FindingRecorder,
}

pub(super) fn begin<'a>(
    plan: &'a Plan<'a>,
    outputs: Outputs<'a>,
    picker: &'a FindingPicker<'a>,
    staging: &Staging,
) -> Result<(Encoder<'a>, Writer<'a>)> {
    let analysis = plan.analysis;
    let open = |is_wanted: bool, name, opening: &dyn Fn() -> Vec<u8>| {
        let opened =
            || staging.create(name).and_then(|mut file| file.write(&opening()).map(|()| file));
        is_wanted.then(opened).transpose()
    };
    let has_narrative =
        analysis.narrative.is_some() || analysis.loci.iter().any(|entry| entry.narrative.is_some());
    let (digester, fold) = Fold::new(
        outputs.has_report().then_some(analysis.details.count),
        outputs.has_report() && (has_narrative || outputs.formats.contains(&Format::Xlsx)),
    );
    let tsv = open(outputs.formats.contains(&Format::Tsv), "results.tsv", &tsv_header)?;
    let findings = open(outputs.has_report(), "findings.tsv", &findings_header)?;
    let json =
        open(outputs.formats.contains(&Format::Json), "results.json", &|| json_opening(analysis))?;
    let recorder = FindingRecorder::default();
    Ok((
        Encoder { plan, outputs, digester, picker },
        Writer { plan, outputs, tsv, json, findings, has_rows: false, fold, picker, recorder },
    ))
}

impl Encoder<'_> {
    pub fn encode(&self, batch: ComparisonBatch) -> Encoded {
        let row = Row::new(self.plan.analysis, &self.plan.loci);
        let [tsv, json] = encode_rows(row, &batch.comparisons, self.outputs.formats);
        let mut findings = Vec::new();
        if self.outputs.has_report() {
            findings = encode_findings(self.plan.analysis, &self.plan.loci, &batch.findings);
        }
        let picked = self.picker.pick(&batch);
        Encoded { tsv, json, findings, picked, digest: self.digester.digest(batch) }
    }
}

impl Writer<'_> {
    pub fn write(&mut self, encoded: Encoded) -> Result<()> {
        let json = if self.has_rows {
            &encoded.json[..]
        } else {
            encoded.json.strip_prefix(b",").unwrap_or_default()
        };
        self.has_rows |= !json.is_empty();
        self.tsv.iter_mut().try_for_each(|file| file.write(&encoded.tsv))?;
        self.json.iter_mut().try_for_each(|file| file.write(json))?;
        self.findings.iter_mut().try_for_each(|file| file.write(&encoded.findings))?;
        self.recorder.add(encoded.picked, self.picker);
        self.fold.add(encoded.digest);
        if self.outputs.formats.contains(&Format::Xlsx) {
            report::check_workbook_room(self.fold.count())?;
        }
        Ok(())
    }

    /// Closes the tables. `described` has what `SourcesRead::into_results` gives.
    pub fn finish(
        mut self,
        described: Results,
        staging: &mut Staging,
    ) -> Result<(Results, RecordedFindings)> {
        let results = self.fold.finish(described);
        self.json.iter_mut().try_for_each(|file| file.write(&json_closing(&results)))?;
        [self.tsv, self.json, self.findings]
            .into_iter()
            .flatten()
            .for_each(|file| staging.finish(file));
        if self.outputs.has_report() {
            association_files(self.plan.analysis, &self.plan.cohorts)
                .try_for_each(|(name, bytes)| staging.add(&name, &bytes))?;
        }
        Ok((results, self.recorder.finish(self.plan)))
    }
}

/// Stages the report, if one is asked for, and returns its warnings.
pub(super) fn render(
    analysis: &Analysis,
    results: &Results,
    trail: &Trail,
    outputs: Outputs<'_>,
    staging: &mut Staging,
) -> Result<Vec<Diagnostic>> {
    if !outputs.has_report() {
        return Ok(Vec::new());
    }
    let Outputs { formats, figures, prints_pdf } = outputs;
    let request = Request {
        analysis,
        results,
        trail,
        formats,
        figures,
        prints_pdf,
        scratch: staging.scratch(),
    };
    let variants = || -> Result<Option<StagedFile>> {
        if !request.has_companions() {
            return Ok(None);
        }
        let mut file = staging.create("variants.tsv")?;
        report::write_variants(&request, |bytes| file.write(bytes))?;
        Ok(Some(file))
    };
    let (rendered, variants) = rayon::join(|| report::render(&request), variants);
    let rendered = rendered?;
    if let Some(file) = variants? {
        staging.finish(file);
    }
    rendered.files.iter().try_for_each(|(name, bytes)| staging.add(name, bytes))?;
    Ok(rendered.warnings)
}
