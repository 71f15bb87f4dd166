//! What a reader sees: the pages, their figures, the narrative and the other formats.

mod browser;
mod chromium;
mod findings;
mod firefox;
mod formats;
mod genes;
mod hiding;
mod locus_figure;
mod narrative;
mod reading;
mod snapshots;
mod studies;
mod text;
mod watch;
mod word;
