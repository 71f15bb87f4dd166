//! GWAS-VCF: statistics sit in each study's sample column, in the order that FORMAT gives.

use crate::diagnostic::Result;
use crate::genome::{Build, Chromosome};
use crate::source::format::Header;
use crate::spec::TraitType;
use crate::text::{Head, lines};

const ALT: usize = 4;
const FORMAT: usize = 8;
/// The columns of the table that a VCF is read as. From `ES` to `NC` they are FORMAT keys.
const COLUMNS: [&str; 13] =
    ["CHROM", "POS", "ID", "REF", "ALT", "ES", "SE", "LP", "AF", "EZ", "SS", "NC", "sample"];
const SAMPLE: usize = COLUMNS.len() - 1;

pub(super) struct Vcf {
    samples: Vec<String>,
}

impl Vcf {
    pub fn recognise(head: &Head) -> Option<Self> {
        let is_vcf = head.names.len() > FORMAT + 1
            && head.names[..=ALT] == COLUMNS[..=ALT]
            && head.names[FORMAT] == "FORMAT";
        // A VCF of genotypes is no table of statistics.
        let mut keys =
            head.sample.iter().filter_map(|row| row.get(FORMAT)).flat_map(|keys| keys.split(':'));
        (is_vcf && keys.any(|key| ["ES", "EZ", "LP"].contains(&key)))
            .then(|| Self { samples: head.names[FORMAT + 1..].to_vec() })
    }

    /// Several studies in one file are its features.
    pub fn header(&self, head: &Head, top: &[u8]) -> Header {
        let width = if self.samples.len() > 1 { COLUMNS.len() } else { SAMPLE };
        let mut header = Header {
            names: COLUMNS[..width].iter().map(ToString::to_string).collect(),
            ..Header::default()
        };
        for row in &head.sample {
            let _ = self.for_each_record(
                |column| row.get(column).map_or(&[], String::as_bytes),
                |values| {
                    header.sample.push(values.iter().map(|value| String::from_utf8_lossy(value)));
                    Ok(())
                },
            );
        }
        for line in
            lines(top).take_while(|line| line.starts_with(b"##")).map(String::from_utf8_lossy)
        {
            let value =
                |key: &str| line.split(['<', ',', '>']).find_map(|part| part.strip_prefix(key));
            if line.starts_with("##contig=") {
                let by_length = || {
                    let length = value("length=")?.parse().ok()?;
                    Build::with_length(&Chromosome::parse(value("ID=")?)?, length)
                };
                header.build =
                    by_length().or(header.build).or_else(|| Build::human(value("assembly=")?));
            } else if line.starts_with("##SAMPLE=") && self.samples.len() == 1 {
                let total = |key: &str| value(key)?.parse::<f64>().ok();
                header.kind = match value("StudyType=") {
                    Some("Continuous") => Some(TraitType::Quantitative),
                    Some("CaseControl") => Some(TraitType::CaseControl),
                    _ => None,
                };
                header.cases = total("TotalCases=").filter(|&cases| cases > 0.0);
                header.n = total("TotalControls=")
                    .map(|controls| controls + header.cases.unwrap_or(0.0))
                    .filter(|&n| n > 0.0);
            }
        }
        header
    }

    /// One record for each study and each ALT allele of a line.
    pub fn for_each_record<'a>(
        &'a self,
        field: impl Fn(usize) -> &'a [u8],
        mut visit: impl FnMut(&[&'a [u8]]) -> Result<()>,
    ) -> Result<()> {
        let by_comma = |text: &'a [u8]| text.split(|&byte| byte == b',');
        for (nth, sample) in self.samples.iter().enumerate() {
            for (allele_number, allele) in by_comma(field(ALT)).enumerate() {
                let mut values: [&[u8]; COLUMNS.len()] =
                    std::array::from_fn(|column| if column < ALT { field(column) } else { &[] });
                (values[ALT], values[SAMPLE]) = (allele, sample.as_bytes());
                let [keys, entries] = [FORMAT, FORMAT + 1 + nth]
                    .map(|column| field(column).split(|&byte| byte == b':'));
                for (key, entry) in keys.zip(entries) {
                    // bcftools writes the sample size as NS.
                    let key = if key == b"NS" { b"SS" } else { key };
                    if let Some(column) =
                        (ALT + 1..SAMPLE).find(|&column| COLUMNS[column].as_bytes() == key)
                    {
                        values[column] = by_comma(entry).nth(allele_number).unwrap_or_default();
                    }
                }
                visit(&values)?;
            }
        }
        Ok(())
    }
}
