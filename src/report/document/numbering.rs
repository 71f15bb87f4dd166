//! Gives sections their levels, figures and tables their numbers, and references their labels.

use foldhash::HashMap;

use super::{Block, Span, Text};
use crate::phrases::phrase;

/// Each holds the id of a figure or a table.
pub enum Misnumbered {
    Unknown(String),
    Repeated(String),
}

pub fn number(blocks: &mut [Block], prefix: &str) -> Result<(), Misnumbered> {
    let mut outcome = make_ids_unique(blocks);
    let mut labels: HashMap<String, String> = HashMap::default();
    let (mut figures, mut tables) = (0, 0);
    walk(blocks, |block, depth| match block {
        Block::Section(section) => section.level = (depth + 2).min(6),
        Block::Figure(figure) => {
            figures += 1;
            figure.label = phrase!("page.figure", number = format!("{prefix}{figures}"));
            figure.stem = format!(
                "figures/{prefix}{figures}{}",
                figure.id["fig".len()..].trim_end_matches('-')
            );
            labels.insert(figure.id.clone(), figure.label.clone());
        }
        Block::Table(table) if !table.caption.is_empty() => {
            tables += 1;
            table.label = phrase!("page.table", number = format!("{prefix}{tables}"));
            labels.insert(table.id.clone(), table.label.clone());
        }
        _ => {}
    });
    walk_spans(blocks, &mut |span| {
        let Span::Reference { id, label } = span else { return };
        match labels.get(id) {
            Some(known) => label.clone_from(known),
            None if outcome.is_ok() => outcome = Err(Misnumbered::Unknown(id.clone())),
            None => {}
        }
    });
    outcome
}

/// The program's own sections claim their ids first, so that their links never lead into a narrative.
fn make_ids_unique(blocks: &mut [Block]) -> Result<(), Misnumbered> {
    let mut copies: HashMap<String, usize> = HashMap::default();
    let mut outcome = Ok(());
    for is_narratives_turn in [false, true] {
        let mut narrative_depth = None;
        walk(blocks, |block, depth| {
            narrative_depth = narrative_depth.filter(|&opened| depth > opened);
            let (id, is_named) = match block {
                Block::Section(section) => {
                    narrative_depth = narrative_depth.or(section.is_narrative.then_some(depth));
                    (&mut section.id, false)
                }
                Block::Figure(super::Figure { id, .. }) | Block::Table(super::Table { id, .. }) => {
                    let is_named = !id.ends_with('-');
                    (id, is_named)
                }
                _ => return,
            };
            if narrative_depth.is_some() != is_narratives_turn {
                return;
            }
            while let Some(copies) = copies.get_mut(id) {
                if is_named && is_narratives_turn {
                    outcome = Err(Misnumbered::Repeated(id.clone()));
                }
                *copies += 1;
                *id = format!("{}-{copies}", id.trim_end_matches('-'));
            }
            copies.insert(id.clone(), 1);
        });
    }
    outcome
}

pub fn walk(blocks: &mut [Block], mut visit: impl FnMut(&mut Block, usize)) {
    for block in blocks {
        block.walk(0, &mut visit);
    }
}

/// The ids of the figures, tables and sections that these blocks refer or link to.
pub fn cited_ids(blocks: &mut [Block]) -> Vec<String> {
    let mut ids = Vec::new();
    walk_spans(blocks, &mut |span| match span {
        Span::Reference { id, .. } => ids.push(id.clone()),
        Span::Link { to, .. } => ids.extend(to.strip_prefix('#').map(str::to_owned)),
        _ => {}
    });
    ids
}

fn walk_spans(blocks: &mut [Block], visit: &mut dyn FnMut(&mut Span)) {
    walk(blocks, |block, _| {
        for text in texts(block) {
            text.walk(visit);
        }
    });
}

fn texts(block: &mut Block) -> Vec<&mut Text> {
    match block {
        Block::Section(section) => vec![&mut section.title],
        Block::Paragraph { text } | Block::Lead { text } | Block::Caution { text } => vec![text],
        Block::Figure(figure) => vec![&mut figure.caption],
        Block::Table(table) => {
            let titles = table.columns.iter_mut().map(|column| &mut column.title);
            let cells = table.rows.iter_mut().flatten().map(|cell| &mut cell.text);
            titles.chain(cells).chain([&mut table.caption]).collect()
        }
        _ => Vec::new(),
    }
}
