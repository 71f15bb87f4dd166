//! What a build can be asked to write.

use serde::{Deserialize, Serialize};
use strum::{Display, EnumMessage, EnumString, IntoStaticStr, VariantArray};

/// A kind of output.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[derive(Display, EnumMessage, EnumString, IntoStaticStr, VariantArray)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum Format {
    /// report.html, one file that works offline
    Html,
    /// report.md, with figures/*.svg
    Md,
    /// results.tsv
    Tsv,
    /// results.json
    Json,
    /// results.xlsx
    Xlsx,
    /// report.pdf, printed by Chrome, Chromium or Edge
    Pdf,
    /// report.docx, for Word
    Docx,
}

/// A file type in which figures are exported.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[derive(Display, EnumMessage, EnumString, IntoStaticStr, VariantArray)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum FigureFormat {
    /// Vector graphics
    Svg,
    /// 300 dots an inch
    Png,
    /// Vector graphics with the font embedded
    Pdf,
}

/// The name of each chosen format once, in a fixed order.
pub fn format_names<T: VariantArray + PartialEq + ToString>(chosen: &[T]) -> Vec<String> {
    T::VARIANTS.iter().filter(|format| chosen.contains(format)).map(T::to_string).collect()
}
