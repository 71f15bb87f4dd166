//! Which column fills which role.

use crate::spec::Role;

/// The column, counted from 0, that fills each role.
#[derive(Clone, Debug)]
pub struct Columns([Option<usize>; Role::ALL.len()]);

impl Columns {
    pub(super) const NONE: Self = Self([None; Role::ALL.len()]);

    #[inline]
    pub fn get(&self, role: Role) -> Option<usize> {
        self.0[role as usize]
    }

    #[inline]
    pub fn has(&self, role: Role) -> bool {
        self.get(role).is_some()
    }

    pub fn has_any(&self, roles: &[Role]) -> bool {
        roles.iter().any(|&role| self.has(role))
    }

    /// Whether a column fills any role.
    pub fn reads(&self, column: usize) -> bool {
        self.0.contains(&Some(column))
    }

    pub fn set(&mut self, role: Role, column: Option<usize>) {
        self.0[role as usize] = column;
    }

    pub fn iter(&self) -> impl Iterator<Item = (Role, usize)> {
        Role::ALL.iter().filter_map(|&role| Some((role, self.get(role)?)))
    }
}
