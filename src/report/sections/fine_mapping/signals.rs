//! Which signals two traits have, and how each pair of them compares.

use super::family::Family;
use crate::diagnostic::listed;
use crate::per_trait::Trait;
use crate::report::Request;
use crate::report::document::{Block, Table, Text, text};
use crate::report::figures::signals::{pairs, sets};
use crate::report::numbers::{count, counted, percent, with_range};
use crate::report::subject::Subject;
use crate::results::{CredibleSet, Note};

pub fn blocks(request: &Request<'_>, family: &Family<'_>) -> Vec<Block> {
    let members = request.results.listed.iter().filter(|comparison| family.includes(comparison));
    let is_finest = |subject: &Subject<'_>| {
        Trait::BOTH.into_iter().all(|side| {
            subject.comparison.sides[side].signal.is_some()
                || family.detail.traits[side].sets.is_empty()
        })
    };
    let (cells, coarser): (Vec<_>, Vec<_>) =
        members.map(|it| request.subject(it)).partition(is_finest);
    let single =
        coarser.iter().find(|it| it.comparison.sides.iter().all(|side| side.signal.is_none()));
    let mut blocks = vec![Block::paragraph(introduction(family, &cells, single))];
    let sides: Vec<Trait> = Trait::BOTH.into_iter().filter(|&side| family.has_sets(side)).collect();
    if !sides.is_empty() {
        blocks.extend([table(family, &sides), sets_figure(family, &sides)]);
    }
    if cells.len() > 1 && cells.iter().any(|it| it.sensitivity().is_some()) {
        blocks.push(grid(family, &cells));
    }
    blocks
}

fn introduction(family: &Family<'_>, cells: &[Subject<'_>], single: Option<&Subject<'_>>) -> Text {
    let mut text = Text::from("");
    for side in Trait::BOTH {
        let (name, signals) = (family.name(side), family.detail.traits[side].sets.len());
        text.push(match family.fit(side) {
            Some(fit) if fit.withheld.is_some() => format!("The signals of {name} are withheld. "),
            Some(_) if signals == 0 => format!("Fine-mapping found no credible set for {name}. "),
            Some(_) => format!("Fine-mapping found {} for {name}. ", counted(signals, "signal")),
            None if signals == 0 => {
                format!("{name} is not fine-mapped, so only its strongest signal is tested. ")
            }
            None => format!(
                "The supplied fine-mapping of {name} gives {} to compare. ",
                counted(signals, "effect")
            ),
        });
    }
    let tally = |tone: &str| {
        let number = cells.iter().filter(|it| it.tone() == tone).count();
        (number > 0).then(|| format!("“{tone}” for {}", count(number)))
    };
    let tallies: Vec<String> =
        ["holds", "prior-sensitive", "fails", "withheld"].into_iter().filter_map(tally).collect();
    if cells.len() > 1 {
        text.push(format!("Of their comparisons, the verdict is {}. ", listed(&tallies)));
    }
    if let Some((single, answer)) = single.and_then(|it| Some((it, it.sensitivity()?))) {
        let h4 = with_range(answer.h4(), percent);
        text.push(text![
            format!("With one signal a trait, H4 is {h4} and the verdict is "),
            Text::strong(single.comparison.verdict_word()),
            "."
        ]);
        if single.notes().iter().any(|note| matches!(note, Note::ModelsDisagree { .. })) {
            text.push(text![
                " ",
                Text::strong("The two models disagree."),
                " Where a trait has several signals, the single-signal model's assumption does \
                 not hold."
            ]);
        }
    }
    text
}

fn table(family: &Family<'_>, sides: &[Trait]) -> Block {
    let row = |side: Trait, set: &CredibleSet| {
        let purity =
            family.fit(side).and_then(|fit| fit.purities.iter().find(|it| it.0 == set.signal));
        [
            family.name(side),
            set.signal.to_string(),
            set.lead.clone(),
            percent(set.lead_share),
            count(set.size) + if set.is_diffuse() { " (diffuse)" } else { "" },
            purity.map_or("–".to_owned(), |(_, purity)| format!("{purity:.2}")),
        ]
    };
    let rows = sides
        .iter()
        .flat_map(|&side| family.detail.traits[side].sets.iter().map(move |set| row(side, set)));
    let caption = "Each signal's 95% credible set. The lead's share is its probability of being \
                   that signal's causal variant. Purity is the smallest |r| within the set, where \
                   the LD is known.";
    Table::new(&family.id("sets"), caption)
        .column("Trait")
        .numbers("Signal")
        .column("Lead variant")
        .numbers("Lead's share")
        .numbers("Variants")
        .numbers("Purity")
        .rows(rows)
}

fn sets_figure(family: &Family<'_>, sides: &[Trait]) -> Block {
    let traits: Vec<(Trait, String)> =
        sides.iter().map(|&side| (side, family.name(side))).collect();
    let locus = &family.first.locus.name;
    let mut caption =
        format!("The 95% credible set of each signal at {locus}, numbered at its lead variant.");
    if sides.iter().flat_map(|&side| &family.detail.traits[side].sets).any(CredibleSet::is_diffuse)
    {
        caption += " Of a diffuse set, only the likeliest variants are marked.";
    }
    let alt = "The credible sets along the locus, as listed in the table above.";
    Block::figure(&family.id("credible-sets"), sets::draw(family.detail, &traits), caption, alt)
}

fn grid(family: &Family<'_>, cells: &[Subject<'_>]) -> Block {
    let margins = Trait::BOTH.map(|side| {
        let of = &family.detail.traits[side];
        let mut signals: Vec<_> =
            of.sets.iter().map(|set| (Some(set.signal), set.lead.clone())).collect();
        if signals.is_empty() {
            signals.push((
                None,
                of.lead.map(|lead| of.points[lead].variant.name()).unwrap_or_default(),
            ));
        }
        pairs::Margin { name: family.name(side), signals }
    });
    let mut caption =
        "H4 for each pair of signals, at the declared priors and over their ranges.".to_owned();
    if cells.len() < margins[0].signals.len() * margins[1].signals.len() {
        caption += " The pairs that are left blank are in results.tsv.";
    }
    let met = cells.iter().filter(|it| it.rank() < 2).count();
    let alt = format!(
        "A grid of H4 and its range. The rule is met for some prior in {met} of {}.",
        counted(cells.len(), "pair")
    );
    Block::figure(&family.id("signal-pairs"), pairs::draw(margins, cells), caption, &alt)
}
