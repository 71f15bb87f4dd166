//! Stretches of one chromosome, which may overlap, and which of them hold a position.

use std::ops::Range;

/// Both ends are included.
#[derive(Debug)]
pub struct Interval<T> {
    pub start: u32,
    pub end: u32,
    pub value: T,
}

/// Sorted by start, each with the furthest end of itself and all before it.
#[derive(Debug)]
pub struct Intervals<T>(Vec<(Interval<T>, u32)>);

impl<T> Intervals<T> {
    pub fn new(mut intervals: Vec<Interval<T>>) -> Self {
        intervals.sort_by_key(|interval| interval.start);
        let mut reach = 0;
        let with_reach = |interval: Interval<T>| {
            reach = interval.end.max(reach);
            (interval, reach)
        };
        Self(intervals.into_iter().map(with_reach).collect())
    }

    /// Those that share a position with `[start, end]`, the one that starts last first.
    #[inline]
    pub fn overlapping(&self, [start, end]: [u32; 2]) -> impl Iterator<Item = &Interval<T>> {
        let begun = self.0[..self.begun_by(end)].iter().rev();
        let near = begun.take_while(move |(_, reach)| *reach >= start);
        near.map(|(interval, _)| interval).filter(move |interval| interval.end >= start)
    }

    /// The last to start by this position, and the first to start after it.
    pub fn beside(&self, position: u32) -> impl Iterator<Item = &Interval<T>> {
        let from = self.begun_by(position).saturating_sub(1);
        self.0[from..].iter().take(2).map(|(interval, _)| interval)
    }

    /// Positions from this one on that lie in just the same intervals.
    pub fn unchanged_from(&self, position: u32) -> Range<u32> {
        let ends = self.overlapping([position; 2]).map(|interval| interval.end.saturating_add(1));
        let next = self.0.get(self.begun_by(position)).map(|(interval, _)| interval.start);
        position..ends.chain(next).min().unwrap_or(u32::MAX)
    }

    #[inline]
    fn begun_by(&self, position: u32) -> usize {
        self.0.partition_point(|(interval, _)| interval.start <= position)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_search_finds_what_a_walk_through_all_of_them_finds() {
        let mut random = fastrand::Rng::with_seed(1);
        let ends = [(); 30].map(|()| (random.u32(1..200), random.u32(..7).pow(2)));
        let ends = ends.map(|(start, length)| start..=start + length);
        let interval =
            |value: usize| Interval { start: *ends[value].start(), end: *ends[value].end(), value };
        let intervals = Intervals::new((0..ends.len()).map(interval).collect());
        let holding =
            |position| Vec::from_iter((0..ends.len()).filter(|&it| ends[it].contains(&position)));
        for position in 0..250 {
            let mut found = Vec::from_iter(intervals.overlapping([position; 2]).map(|it| it.value));
            found.sort_unstable();
            assert_eq!(found, holding(position));
            let change = (position..300).find(|&later| holding(later) != found);
            assert_eq!(intervals.unchanged_from(position), position..change.unwrap_or(u32::MAX));
        }
    }
}
