//! Steps that need individuals' genotypes or phenotypes. A bundle holds their results instead.

use std::io::{self, BufReader, BufWriter};

use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::extracts::ExtractKind;
use super::input_resource::Resource;
use super::recording::StepResult;
use crate::checksum::sha256;
use crate::diagnostic::{Diagnostic, Result};

/// One such step.
pub struct PrivateStep<'a> {
    /// The files of individuals' data that it reads.
    pub files: &'a [Resource],
    /// A noun phrase, such as "the fine-mapping at the locus `2q24`".
    pub name: &'a str,
    /// Everything else that its result depends on, as text.
    pub depends_on: &'a dyn Fn() -> String,
}

impl PrivateStep<'_> {
    /// Computes the result or, in a bundle, reads it. It must hold no individual's data.
    pub fn run<T: Serialize + DeserializeOwned>(
        &self,
        compute: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        self.run_if_possible(compute)?.ok_or_else(|| {
            let cause = format!(
                "this spec changes {}, which needs individuals' data that the bundle does not hold",
                self.name
            );
            Diagnostic::new(cause).remedy(ExtractKind::Bundle.remedy())
        })
    }

    /// As [`Self::run`], but `None` where a bundle lacks the result.
    pub fn run_if_possible<T: Serialize + DeserializeOwned>(
        &self,
        compute: impl FnOnce() -> Result<T>,
    ) -> Result<Option<T>> {
        let Some(first) = self.files.first() else { return compute().map(Some) };
        let key = || sha256((self.depends_on)().as_bytes());
        let lacks_files = self.files.iter().any(|file| file.whole().is_none());
        let bundle = first.stand_ins().filter(|it| it.list.kind == ExtractKind::Bundle);
        let result = match bundle {
            Some(bundle) if lacks_files => {
                let Some(stored) = bundle.list.derived.get(&key()) else { return Ok(None) };
                bundle.take_on_trust(&stored.step);
                decode(&first.related(bundle.folder.join(&stored.file)))?
            }
            _ => compute()?,
        };
        if let Some(recording) = first.recording() {
            let bytes = encode(&result).map_err(|error| Diagnostic::new(error.to_string()))?;
            recording.add_result(key(), StepResult { step: self.name.to_owned(), bytes });
        }
        Ok(Some(result))
    }
}

/// CBOR names its fields as JSON does, and also has the infinities and NaN.
fn encode(result: &impl Serialize) -> io::Result<Vec<u8>> {
    let mut writer = BufWriter::new(GzEncoder::new(Vec::new(), Compression::default()));
    ciborium::into_writer(result, &mut writer).map_err(io::Error::other)?;
    writer.into_inner()?.finish()
}

fn decode<T: DeserializeOwned>(file: &Resource) -> Result<T> {
    let bytes = file.open().map_err(|error| Diagnostic::io("read", file, &error))?;
    ciborium::from_reader(BufReader::new(GzDecoder::new(bytes))).map_err(|error| {
        Diagnostic::new(format!("cannot read this stored result: {error}"))
            .in_file(file)
            .remedy("use the version of coloc-report that the bundle's README names")
    })
}
