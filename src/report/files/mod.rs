//! The files other than the two pages: tables for scripts, the workbook, the PDF, the Word file
//! and figures.

pub mod companions;
pub mod figures;
pub mod pdf;
mod rasteriser;
pub mod word;
pub mod workbook;
