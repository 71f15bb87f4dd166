//! A narrative's file, and the only way in which a narrative reaches the disk.

use std::io::Read;
use std::ops::Range;
use std::path::{Path, PathBuf};

use crate::diagnostic::{Diagnostic, Result};
use crate::report::fingerprint;
use crate::resource::Purpose;
use crate::results::Input;
use crate::spec::{Analysis, InputPath, Place};

const LARGEST_NARRATIVE: u64 = 1 << 20;

pub struct NarrativeFile {
    pub text: String,
    pub input: Input,
    pub path: InputPath,
    /// The folder of the spec.
    pub root: PathBuf,
}

impl NarrativeFile {
    pub fn read(analysis: &Analysis, path: &InputPath, place: &Place) -> Result<Self> {
        let root = Path::new(".").join(analysis.folder());
        let bytes =
            read_inside(&root, path, LARGEST_NARRATIVE).map_err(|error| place.locate(error))?;
        let mut text = String::new();
        let mut decoder = encoding_rs_io::DecodeReaderBytesBuilder::new()
            .utf8_passthru(true)
            .strip_bom(true)
            .build(&*bytes);
        decoder.read_to_string(&mut text).map_err(|error| {
            Diagnostic::io("read", &path.full, &error).remedy("save it as UTF-8")
        })?;
        Ok(Self {
            text: text.replace("\r\n", "\n"),
            input: fingerprint(&path.shown, &bytes),
            path: path.clone(),
            root,
        })
    }

    /// Points an error at some bytes of the text.
    pub fn locate(&self, error: Diagnostic, culprit: Range<usize>) -> Diagnostic {
        let before = &self.text[..culprit.start];
        let start = before.rfind('\n').map_or(0, |at| at + 1);
        let line = self.text[start..].lines().next().unwrap_or_default();
        let number = before.matches('\n').count() as u64 + 1;
        error
            .in_file(&self.path.full)
            .at_line(number)
            .quoting(line, culprit.start - start..culprit.end - start)
    }

    /// Points an error at a whole line, counted from 1.
    pub fn locate_line(&self, error: Diagnostic, line: usize) -> Diagnostic {
        let start: usize =
            self.text.split_inclusive('\n').take(line.saturating_sub(1)).map(str::len).sum();
        self.locate(error, start..self.text.len())
    }

    /// Points an error at where a text first stands, unless an expression produced it.
    pub fn locate_text(&self, error: Diagnostic, culprit: &str) -> Diagnostic {
        match self.text.find(culprit) {
            Some(at) => self.locate(error, at..at + culprit.len()),
            None => error.in_file(&self.path.full),
        }
    }
}

/// Reads a plain file that lies under `root` once every link is followed.
pub fn read_inside(root: &Path, path: &InputPath, largest: u64) -> Result<Vec<u8>> {
    let unreadable = |error| {
        let error = Diagnostic::io("read", Path::new(&path.shown), &error);
        error.remedy("check the path and its permissions; an image's is relative to the narrative")
    };
    if let Some(recording) = path.full.recording() {
        recording.add_document(&path.shown);
    }
    let real = path.full.for_purpose(&Purpose::Whole)?.canonicalize().map_err(unreadable)?;
    if !real.starts_with(root.canonicalize().map_err(unreadable)?) {
        return Err(Diagnostic::new(format!("`{}` is outside the folder of the spec", path.shown))
            .remedy(
                "copy it into that folder; a report takes no text or image from elsewhere, even \
                 through a link",
            ));
    }
    let metadata = real.metadata().map_err(unreadable)?;
    if !metadata.is_file() || metadata.len() > largest {
        return Err(Diagnostic::new(format!(
            "`{}` is not a file of at most {} MiB",
            path.shown,
            largest >> 20
        ))
        .remedy("name a smaller, ordinary file"));
    }
    path.full.read().map_err(unreadable)
}
