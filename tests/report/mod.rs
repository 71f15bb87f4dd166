//! What a reader sees: the pages, their figures, the narrative and the other formats.

mod browser;
mod chromium;
mod formats;
mod genes;
mod hiding;
mod narrative;
mod snapshots;
mod studies;
mod text;
mod watch;
mod word;
