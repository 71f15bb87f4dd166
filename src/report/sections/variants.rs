//! A comparison variant by variant: the locus, the shared variant, and where every row went.

use crate::per_trait::Trait;
use crate::report::Request;
use crate::report::document::{Block, Table, Text, text};
use crate::report::figures::locus;
use crate::report::numbers::{count, counted, percent, significant};
use crate::report::sentences::capitalised;
use crate::report::subject::Subject;
use crate::results::{Detail, Direction, MatchedBy, Method, Note, SharedVariant};

const MOST_TABULATED: usize = 5;

pub fn blocks(request: &Request<'_>, subject: &Subject<'_>, detail: &Detail) -> Vec<Block> {
    let mut blocks = Vec::from_iter(figure(request, subject));
    let mut credible: Vec<&SharedVariant> =
        detail.shared.iter().filter(|shared| shared.is_credible).collect();
    credible.sort_by(|a, b| b.given_h4.total_cmp(&a.given_h4));
    if let Some(likeliest) = credible.first() {
        blocks.push(Block::paragraph(shared_variant(detail, likeliest, credible.len())));
        // Where the rule fails, a table of candidates would only invite misreading.
        blocks.extend((subject.rank() < 2).then(|| credible_set(subject, detail, &credible)));
    }

    blocks
}

fn figure(request: &Request<'_>, subject: &Subject<'_>) -> Option<Block> {
    let figure = locus::draw(request, &[*subject])?;
    let caption = format!("Association with {} at {}.", subject.title(), subject.locus_name());
    let alt = format!("The traits along the locus, with {} marked.", figure.index_variant);
    Some(Block::figure(&subject.id("locus"), figure.drawing, caption, &alt))
}

fn shared_variant(detail: &Detail, likeliest: &SharedVariant, credible: usize) -> Text {
    let direction = match detail.direction {
        Direction::Same => {
            "There the two traits move in the same direction: the allele that raises one raises \
             the other."
        }
        Direction::Opposite => {
            "There the two traits move in opposite directions: the allele that raises one lowers \
             the other."
        }
        Direction::UnknownNoEffect => {
            "The direction is unknown, since a trait shows no effect there."
        }
        Direction::UnknownPalindromic => {
            "The direction of effect cannot be known, because its alleles read the same on both \
             strands."
        }
        Direction::UnknownContradicted => {
            "The direction of effect is not given, because the two sources' allele frequencies \
             show that one of them has its alleles the wrong way round."
        }
        Direction::UnknownUnsigned => {
            "The direction of effect cannot be known, because a source gives no signs or no \
             alleles."
        }
    };
    text![
        Text::strong("If"),
        format!(
            " the traits share a variant, the likeliest is {} ({} given H4), in a 95% credible \
             set of {}. This says which variant, and nothing about whether there is one. \
             {direction}",
            detail.traits[0].points[likeliest.points[0]].variant.name(),
            percent(likeliest.given_h4),
            counted(credible, "variant"),
        ),
    ]
}

fn credible_set(subject: &Subject<'_>, detail: &Detail, credible: &[&SharedVariant]) -> Block {
    let or_dash = |text: Option<String>| text.unwrap_or_else(|| "–".to_owned());
    let rows = credible.iter().take(MOST_TABULATED).map(|shared| {
        let [first, second] =
            Trait::BOTH.map(|side| &detail.traits[side].points[shared.points[side]]);
        [
            first.variant.name(),
            or_dash(first.variant.position.or(second.variant.position).map(count)),
            significant(first.ln_bf / std::f64::consts::LN_10, 3),
            significant(second.ln_bf / std::f64::consts::LN_10, 3),
            percent(shared.given_h4),
        ]
    });
    let which =
        if credible.len() > MOST_TABULATED { "The likeliest variants of the" } else { "The" };
    let caption = text![
        format!(
            "{which} 95% credible set given H4. No prior on sharing enters these probabilities, \
             and none of them is H4. "
        ),
        Text::code("variants.tsv"),
        " has every variant.",
    ];
    Table::new(&subject.id("credible"), caption)
        .column("Variant")
        .numbers("Position")
        .numbers("log10 BF, trait 1")
        .numbers("log10 BF, trait 2")
        .numbers("Probability given H4")
        .rows(rows)
}

pub fn accounting(subject: &Subject<'_>, detail: &Detail) -> Block {
    let accounts = detail.traits.each_ref().map(|it| &it.accounting);
    let row = |name: &str, of: &dyn Fn(Trait) -> String| {
        [name.to_owned(), of(Trait::One), of(Trait::Two)]
    };
    let mut rows = vec![row("Rows in the locus", &|side| count(accounts[side].rows))];
    let mut reasons: Vec<&String> = Vec::new();
    for (reason, _) in accounts.iter().flat_map(|account| &account.dropped) {
        if !reasons.contains(&reason) {
            reasons.push(reason);
            let dropped = |side: Trait| {
                accounts[side]
                    .dropped
                    .iter()
                    .filter(|it| it.0 == *reason)
                    .map(|it| it.1)
                    .sum::<usize>()
            };
            rows.push(row(&format!("Dropped: {reason}"), &|side| count(dropped(side))));
        }
    }
    rows.push(row("Matched", &|side| count(accounts[side].matched)));
    let among = [
        ("Matched with the other allele counted", accounts.map(|it| it.swapped)),
        ("Matched on the other strand", accounts.map(|it| it.other_strand)),
    ];
    rows.extend(
        among
            .iter()
            .filter(|(_, counts)| *counts != [0, 0])
            .map(|(name, counts)| row(name, &|side| count(counts[side]))),
    );
    rows.push(row("Share of its evidence in the matched variants", &|side| match subject
        .comparison
        .sides[side]
        .kept
    {
        _ if accounts[side].matched == 0 => "none".to_owned(),
        _ if accounts[side].matched == detail.traits[side].points.len() => "all".to_owned(),
        kept => percent(kept),
    }));
    rows.push(row("Has a signal of its own", &|side| {
        if detail.traits[side].has_signal { "yes" } else { "no" }.to_owned()
    }));
    let estimated = |side: Trait| match detail.traits[side].method {
        Method::Estimates { sd: Some(sd), sd_is_estimated: true, .. } => Some(significant(sd, 4)),
        _ => None,
    };
    if Trait::BOTH.into_iter().any(|side| estimated(side).is_some()) {
        rows.push(row("Estimated trait SD", &|side| {
            estimated(side).unwrap_or_else(|| "–".to_owned())
        }));
    }
    Table::new(&subject.id("accounting"), accounting_caption(subject, detail))
        .column("Variants")
        .numbers("Trait 1")
        .numbers("Trait 2")
        .rows(rows)
}

fn accounting_caption(subject: &Subject<'_>, detail: &Detail) -> String {
    let by = match detail.matched_by {
        MatchedBy::Position => "by position, and by alleles where both sources have them",
        MatchedBy::Id => "by id, and by alleles where both sources have them",
        MatchedBy::IdAcrossBuilds => "by rsID, because the sources are on different genome builds",
        MatchedBy::Order => "in the order given",
    };
    let borrowed =
        subject.notes().iter().filter(|note| matches!(note, Note::BorrowedFrequencies { .. }));
    let borrowed: String =
        borrowed.map(|note| format!(" {}", capitalised(&note.to_string()))).collect();
    format!("Where every row went. Variants were matched {by}.{borrowed}")
}
