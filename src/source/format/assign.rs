//! Gives each role its column: by the spec's map, then by a known format, then by common names.

use indexmap::IndexMap;

use super::known::{KnownFormat, PLAIN_TABLE};
use super::names::{self, normalised};
use super::unread::columns_map;
use super::{Columns, Header};
use crate::diagnostic::{Diagnostic, Result, suggest};
use crate::genome::Chromosome;
use crate::spec::Role;

/// In a `columns` map, this says that a role has no column.
const NO_COLUMN: &str = "none";

/// A column that is mapped to the first role is not to be overruled by one found for the second.
const RIVALS: [(Role, Role); 5] = [
    (Role::Beta, Role::OddsRatio),
    (Role::OddsRatio, Role::Beta),
    (Role::Variance, Role::Se),
    (Role::P, Role::NegLog10P),
    (Role::NegLog10P, Role::P),
];

pub(super) struct Assigner<'a> {
    pub header: &'a Header,
    pub map: &'a IndexMap<Role, String>,
    pub format: &'static KnownFormat,
    /// Normalised, and in time without their affixes. One that is not to be read is emptied.
    pub names: Vec<String>,
    pub columns: Columns,
    /// Roles that the header leaves in doubt. That is an error only if the role is needed.
    pub undecided: Vec<(Role, Diagnostic)>,
    settled: Vec<Role>,
}

impl<'a> Assigner<'a> {
    /// Starts from the spec's map.
    pub fn new(header: &'a Header, map: &'a IndexMap<Role, String>) -> Result<Self> {
        let mut assigner = Self {
            header,
            map,
            format: PLAIN_TABLE,
            names: header.names.iter().map(|name| normalised(name)).collect(),
            columns: Columns::NONE,
            undecided: Vec::new(),
            settled: Vec::new(),
        };
        for (&role, name) in map {
            assigner.settle(role, assigner.mapped_column(role, name)?);
        }
        for (mapped, rival) in RIVALS {
            if assigner.columns.has(mapped) {
                assigner.settle(rival, None);
            }
        }
        Ok(assigner)
    }

    /// The first decision about a role stands.
    pub fn settle(&mut self, role: Role, column: Option<usize>) {
        if !self.settled.contains(&role) {
            self.columns.set(role, column);
            self.settled.push(role);
        }
    }

    /// Takes back a column that a known format gave to a role.
    pub fn reopen(&mut self, role: Role) {
        if self.unmapped(role).is_some() {
            self.columns.set(role, None);
            self.settled.retain(|&own| own != role);
        }
    }

    /// The columns that fill no role yet.
    pub fn free(&self) -> impl Iterator<Item = usize> {
        (0..self.names.len()).filter(|&column| !self.columns.reads(column))
    }

    /// The first free column with one of these names.
    pub fn free_called(&self, wanted: &str) -> Option<usize> {
        // SNPTEST appends its coding to a name, after a colon.
        let is_called = |column: usize, name: &str| match self.header.names[column].split_once(':')
        {
            Some((before, _)) => normalised(before) == name,
            None => self.names[column] == name,
        };
        wanted
            .split_ascii_whitespace()
            .find_map(|name| self.free().find(|&column| is_called(column, name)))
    }

    /// The column of a role, unless its first rows are empty.
    pub fn filled(&self, role: Role) -> Option<usize> {
        self.columns.get(role).filter(|&column| self.header.has_values(column))
    }

    /// The column that the spec maps to a role.
    pub fn mapped(&self, role: Role) -> Option<usize> {
        self.columns.get(role).filter(|_| self.map.contains_key(&role))
    }

    /// The column of a role that the spec did not map.
    pub fn unmapped(&self, role: Role) -> Option<usize> {
        self.columns.get(role).filter(|_| !self.map.contains_key(&role))
    }

    pub fn is_called(&self, role: Role, group: &str) -> bool {
        self.unmapped(role).is_some_and(|column| names::is_in(group, &self.names[column]))
    }

    pub fn effect(&self) -> Option<usize> {
        self.columns.get(Role::Beta).or(self.columns.get(Role::OddsRatio))
    }

    /// Whether the map takes its effects from other columns than the format does,
    /// in which case the format's standard errors and alleles would not belong to them.
    pub fn departs_from(&self, format: &KnownFormat) -> bool {
        let is_its_own = |column: usize| {
            let own = [Role::Beta, Role::OddsRatio].map(|role| format.names_for(role));
            own.iter().flatten().any(|names| names::is_in(names, &self.names[column]))
        };
        format.names_for(Role::Beta).is_some() && self.effect().is_some_and(|at| !is_its_own(at))
    }

    pub fn follow(&mut self, format: &'static KnownFormat) {
        self.format = format;
        for &(role, wanted) in format.columns {
            let column = self.free_called(wanted);
            // Ids are better told by what they hold.
            if column.is_some() || role != Role::Id {
                self.settle(role, column);
            }
        }
    }

    pub fn choose_by_name(&mut self, role: Role) {
        if self.settled.contains(&role) {
            return;
        }
        let group = |column: usize| {
            let (own, group) = names::rank(&self.names[column])?;
            (own == role && self.could_hold(role, column)).then_some((group, column))
        };
        let mut found: Vec<(usize, usize)> = self.free().filter_map(group).collect();
        // An empty column yields to any that has values.
        if found.iter().any(|&(_, column)| self.header.has_values(column)) {
            found.retain(|&(_, column)| self.header.has_values(column));
        }
        let Some(&(best, first)) = found.iter().min() else { return };
        let rivals: Vec<usize> =
            found.iter().filter(|(group, _)| *group == best).map(|(_, column)| *column).collect();
        let is_label = matches!(role, Role::Feature | Role::Tissue);
        if is_label || rivals[1..].iter().all(|&at| self.are_copies(role, first, at)) {
            self.settle(role, Some(first));
        } else {
            self.undecided.push((role, self.ambiguous(role, &rivals)));
            self.settle(role, None);
        }
    }

    pub fn ambiguous(&self, role: Role, columns: &[usize]) -> Diagnostic {
        let names: Vec<String> =
            columns.iter().map(|&column| format!("`{}`", self.header.names[column])).collect();
        let cause = format!(
            "the header is ambiguous: {} could each be the `{role}` column",
            names.join(" and ")
        );
        let first = &self.header.names[columns[0]];
        if columns.iter().all(|&at| self.header.names[at] == *first) {
            return Diagnostic::new(cause).remedy("rename one of those columns");
        }
        let map = columns_map(self.header, &[(role, columns[0])]);
        Diagnostic::new(cause).remedy(format!("say which, as {map}"))
    }

    fn are_copies(&self, role: Role, first: usize, second: usize) -> bool {
        let header = self.header;
        let agree = |(a, b): (&str, &str)| match (role, header.number(a).zip(header.number(b))) {
            (Role::Chromosome, _) => Chromosome::parse(a) == Chromosome::parse(b),
            // Only f(1 - f) is ever used.
            (Role::Frequency, Some((a, b))) => (a - b).abs().min((a + b - 1.0).abs()) < 1e-3,
            (_, Some((a, b))) => a == b,
            (_, None) => a.eq_ignore_ascii_case(b),
        };
        header.cells(first).zip(header.cells(second)).all(agree)
    }

    fn mapped_column(&self, role: Role, name: &str) -> Result<Option<usize>> {
        let matching = |names: &[String], wanted: &str| -> Vec<usize> {
            (0..names.len()).filter(|&column| names[column] == wanted).collect()
        };
        let mut found = matching(&self.header.names, name.trim_start_matches('#'));
        if found.is_empty() {
            found = matching(&self.names, &normalised(name));
        }
        match found[..] {
            [column] => Ok(Some(column)),
            [] if name == NO_COLUMN => Ok(None),
            [] => Err(Diagnostic::new(format!(
                "`columns` maps `{role}` to `{name}`, which is not in the header"
            ))
            .remedy(suggest(name, &self.header.names))),
            _ => Err(Diagnostic::new(format!("the header has `{name}` more than once"))
                .remedy("rename one of those columns")),
        }
    }
}
