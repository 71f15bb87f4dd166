//! A line of text as Word's runs, each of which has one format.

use docx_rs::{
    BreakType, Hyperlink, HyperlinkData, HyperlinkType, Paragraph, ParagraphChild, Run,
    RunProperty, VertAlignType,
};

use super::patches::Patches;
use super::{equation, styles};
use crate::checksum::sha256;
use crate::report::document::{Span, Style, Text};
use crate::report::numbers::tag_superscripts;

const LINK_COLOUR: &str = "075C96";

/// It numbers paragraphs and links itself, since docx-rs's counters go on from one file to the next.
#[derive(Default)]
pub struct RunWriter {
    pub patches: Patches,
    /// The ids of the sections, figures and tables so far.
    pub bookmarked: Vec<String>,
    link_count: usize,
    paragraph_count: usize,
}

impl RunWriter {
    pub fn paragraph(&mut self, text: &Text, style: &str) -> Paragraph {
        let mut paragraph = self.empty_paragraph(style);
        self.add_text(&mut paragraph.children, text, &RunProperty::new());
        paragraph
    }

    pub fn empty_paragraph(&mut self, style: &str) -> Paragraph {
        self.paragraph_count += 1;
        Paragraph::new().id(format!("{:08x}", self.paragraph_count)).style(style)
    }

    /// Makes a paragraph the place that links to `#id` lead to.
    pub fn bookmark(&mut self, paragraph: Paragraph, id: &str) -> Paragraph {
        self.bookmarked.push(id.to_owned());
        let number = self.bookmarked.len();
        let mut marked = paragraph.add_bookmark_start(number, bookmark_name(id));
        marked.children.rotate_right(1);
        marked.add_bookmark_end(number)
    }

    fn add_text(&mut self, runs: &mut Vec<ParagraphChild>, text: &Text, format: &RunProperty) {
        for (nth, span) in text.0.iter().enumerate() {
            match span {
                Span::Plain(words) => add_words(runs, words, format),
                Span::Code(code) => add_code(runs, code, format),
                Span::Styled(style, inside) => {
                    if *style == Style::Aside {
                        runs.push(child(Run::new().add_break(BreakType::TextWrapping)));
                    }
                    self.add_text(runs, inside, &with_style(format.clone(), *style));
                    // On the page a badge's outline sets it apart from the sentence after it.
                    let ends_line = matches!(
                        text.0.get(nth + 1),
                        None | Some(Span::Break | Span::Styled(Style::Aside, _))
                    );
                    if matches!(style, Style::Badge(_)) && !ends_line {
                        add_words(runs, ":", format);
                    }
                }
                Span::Link { to, text } => self.add_link(runs, to, text, format),
                Span::Reference { id, label } => {
                    self.add_link(
                        runs,
                        &format!("#{id}"),
                        &label.replace(' ', "\u{a0}").into(),
                        format,
                    );
                }
                Span::Math { tex, mathml, .. } => match equation::from_mathml(mathml) {
                    Some(xml) => runs.push(child(self.patches.add_equation(xml))),
                    None => add_code(runs, tex, format),
                },
                Span::Footnote(number) => {
                    let raised = Text::styled(Style::Superscript, number.to_string());
                    self.add_link(runs, &format!("#note-{number}"), &raised, format);
                }
                Span::Break => runs.push(child(Run::new().add_break(BreakType::TextWrapping))),
            }
        }
    }

    fn add_link(
        &mut self,
        runs: &mut Vec<ParagraphChild>,
        to: &str,
        text: &Text,
        format: &RunProperty,
    ) {
        let mut link = match to.strip_prefix('#') {
            Some(id) => Hyperlink::new(bookmark_name(id), HyperlinkType::Anchor),
            None => Hyperlink::new(to, HyperlinkType::External),
        };
        if let HyperlinkData::External { rid, .. } = &mut link.link {
            self.link_count += 1;
            *rid = format!("rIdLink{}", self.link_count);
        }
        let mut inside = Vec::new();
        self.add_text(&mut inside, text, &format.clone().color(LINK_COLOUR));
        // Word has no link within a link, so an inner one gives up its runs.
        for part in inside {
            match part {
                ParagraphChild::Hyperlink(inner) => link.children.extend(inner.children),
                run => link.children.push(run),
            }
        }
        runs.push(ParagraphChild::Hyperlink(link));
    }
}

/// Word allows a bookmark 40 letters and digits, and hides one that starts with an underscore.
fn bookmark_name(id: &str) -> String {
    format!("_Ref{}", &sha256(id.as_bytes())[..16])
}

fn with_style(format: RunProperty, style: Style) -> RunProperty {
    match style {
        Style::Strong | Style::Badge(_) => format.bold(),
        Style::Emphasis => format.italic(),
        Style::Struck => format.strike(),
        Style::Subscript => format.vert_align(VertAlignType::SubScript),
        Style::Superscript => format.vert_align(VertAlignType::SuperScript),
        Style::Aside => format.color(styles::MUTED),
    }
}

fn child(run: Run) -> ParagraphChild {
    ParagraphChild::Run(Box::new(run))
}

fn add_run(runs: &mut Vec<ParagraphChild>, words: &str, run_property: RunProperty) {
    if !words.is_empty() {
        runs.push(child(Run { run_property, ..Run::new() }.add_text(words)));
    }
}

fn add_code(runs: &mut Vec<ParagraphChild>, code: &str, format: &RunProperty) {
    add_run(runs, code, format.clone().fonts(styles::monospace()));
}

/// A number is never broken across lines, and an exponent is raised by Word itself.
fn add_words(runs: &mut Vec<ParagraphChild>, words: &str, format: &RunProperty) {
    let joined = words
        .replace(" × 10", "\u{a0}×\u{a0}10")
        .replace("> 99", ">\u{a0}99")
        .replace("< 0.", "<\u{a0}0.");
    // A `Text` holds no line break, so one can mark where each exponent starts and ends.
    let mut marked = String::new();
    tag_superscripts(&joined, ["\n"; 2], &mut marked);
    for (nth, piece) in marked.split('\n').enumerate() {
        let is_raised = nth % 2 == 1;
        let format = format.clone();
        add_run(
            runs,
            piece,
            if is_raised { with_style(format, Style::Superscript) } else { format },
        );
    }
}
