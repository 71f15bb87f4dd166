//! Panel c: H4 for each comparison, with its range over the declared priors.

use crate::per_trait::Trait;
use crate::report::figures::style::{GRID, Mark, Stroke, THRESHOLD};
use crate::report::figures::{Area, Axis, Canvas, Label};
use crate::report::subject::Subject;

const HEADING: f64 = 24.0;
const LINE: f64 = 14.0;
const BAR: f64 = 20.0;
const LEFT: f64 = 26.0;

/// The trait that all of several comparisons have.
fn common_trait(links: &[Subject<'_>]) -> Option<String> {
    let mut names = Trait::BOTH.map(|side| links[0].trait_name(side)).into_iter();
    let is_in = |link: &Subject<'_>, name: &String| {
        Trait::BOTH.into_iter().any(|side| link.trait_name(side) == *name)
    };
    names.find(|name| links.iter().all(|link| is_in(link, name)))
}

pub fn height(links: &[Subject<'_>]) -> f64 {
    HEADING
        + LINE * lines(links).iter().map(Vec::len).sum::<usize>() as f64
        + BAR * links.len() as f64
        + 42.0
}

/// The lines of text above each bar. A single comparison needs no names, unless it is of signals.
fn lines(links: &[Subject<'_>]) -> Vec<Vec<(String, Label)>> {
    let common = common_trait(links);
    let of_link = |(nth, link): (usize, &Subject<'_>)| {
        let mut names = Trait::BOTH.map(|side| link.trait_name(side));
        if common.as_ref() == Some(&names[Trait::Two]) {
            names.reverse();
        }
        let [first, second] = names;
        let mut lines = Vec::new();
        if links.len() > 1 || link.names.iter().any(|name| name.signal.is_some()) {
            if common.is_none() || nth == 0 {
                lines.push((first, Label::SMALL));
            }
            lines.push((format!("with {second}"), Label::SMALL));
        }
        let value =
            link.h4_with_range().map_or("H4 is withheld".to_owned(), |h4| format!("H4 {h4}"));
        lines.push((value, if links.len() > 1 { Label::TICK } else { Label::SMALL }));
        lines
    };
    links.iter().enumerate().map(of_link).collect()
}

pub fn draw(canvas: &Canvas<'_>, top: f64, letter: &str, links: &[Subject<'_>]) {
    canvas.letter(top + 12.0, letter);
    canvas.text((LEFT, top + 12.0), "Probability of a shared variant", Label::BOLD);
    let bottom = top + height(links) - 42.0;
    let area = Area { left: LEFT, top: bottom, right: canvas.width - 16.0, bottom };
    let plot = canvas.plot(
        area,
        Axis::probability("H4 and its range over the priors"),
        Axis::bare([0.0, 1.0]),
    );
    plot.axes();
    let x = |probability: f64| plot.pixel((probability, 0.0)).0;
    let mut y = top + HEADING;
    for (link, lines) in links.iter().zip(lines(links)) {
        let last = lines.len() - 1;
        for (nth, (line, label)) in lines.into_iter().enumerate() {
            // A name may be cut short, but a range never.
            let line = if nth == last { line } else { label.fit(&line, canvas.width - LEFT - 2.0) };
            canvas.text((LEFT, y + LINE / 2.0), &line, label);
            y += LINE;
        }
        let level = y + 8.0;
        y += BAR;
        let Some(sensitivity) = link.sensitivity() else { continue };
        let (h4, mark) = (sensitivity.h4(), Mark::of(sensitivity.verdict_as_finding()));
        canvas.line([(x(0.0), level), (x(1.0), level)], Stroke::solid(GRID, 5.0));
        if let Some(threshold) = link.choice.rule().h4_threshold() {
            canvas.line([(x(threshold), level - 7.0), (x(threshold), level + 7.0)], THRESHOLD);
        }
        canvas.line([(x(h4.min), level), (x(h4.max), level)], Stroke::solid(mark.colour, 3.5));
        canvas.marks(&[(x(h4.value), level)], Mark { radius: mark.radius.max(4.0), ..mark });
    }
}
