//! The paragraph styles. They have Word's own names, so that a journal's template can restyle them.

use docx_rs::{Docx, LineSpacing, RunFonts, Style, StyleType};

use crate::spec::presentation::{Font, Theme};

pub const TITLE: &str = "Title";
pub const SUBTITLE: &str = "Subtitle";
pub const BODY: &str = "BodyText";
pub const LEAD: &str = "Finding";
pub const QUOTE: &str = "Quote";
pub const CODE: &str = "SourceCode";
pub const CAPTION: &str = "Caption";
pub const CELL: &str = "TableText";
pub const MUTED: &str = "59636E";

pub fn heading(level: usize) -> String {
    format!("Heading{level}")
}

pub fn monospace() -> RunFonts {
    font("Courier New")
}

fn font(name: &str) -> RunFonts {
    RunFonts::new().ascii(name).hi_ansi(name).cs(name)
}

pub fn add_to(docx: Docx, theme: &Theme) -> Docx {
    // Sizes are in half points, and spaces in twips.
    let style = |id: &str, name: &str, size: usize, [before, after]: [u32; 2]| {
        let spacing = LineSpacing::new().before(before).after(after);
        Style::new(id, StyleType::Paragraph).name(name).size(size).line_spacing(spacing)
    };
    let mut styles = vec![
        style(TITLE, "Title", 34, [0, 120]).bold(),
        style(SUBTITLE, "Subtitle", 20, [0, 120]).color(MUTED),
        style(BODY, "Body Text", 20, [60, 100]),
        style(LEAD, "Finding", 22, [60, 120]),
        style(QUOTE, "Quote", 19, [60, 100]).indent(Some(360), None, None, None),
        style(CODE, "Source Code", 16, [0, 0]).fonts(monospace()),
        style(CAPTION, "caption", 17, [120, 120]),
        style(CELL, "Table Text", 16, [20, 20]),
    ];
    for (level, size) in (1..).zip([28, 24, 21, 20, 20]) {
        let own = style(&heading(level), &format!("heading {level}"), size, [280, 100]);
        styles.push(own.bold().outline_lvl(level - 1).next(BODY));
    }
    let family = match theme.font {
        Font::Sans => "Arial",
        Font::Serif => "Times New Roman",
    };
    styles.into_iter().fold(docx, Docx::add_style).default_fonts(font(family)).default_size(20)
}
