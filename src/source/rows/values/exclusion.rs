//! Rows that carry no evidence on their variant, whatever numbers they hold.

use super::Values;
use crate::source::data::Unusable;
use crate::source::format::marks_failure;
use crate::source::rows::Record;
use crate::spec::Role;

impl<R: Record> Values<'_, R> {
    #[inline]
    pub fn exclusion(&self) -> Option<Unusable> {
        let layout = self.layout;
        if let Some(column) = layout.columns.get(Role::Test)
            && !self.record.text(column).eq_ignore_ascii_case(layout.additive_test.as_bytes())
        {
            return Some(Unusable::OtherTest);
        }
        let column = layout.columns.get(Role::TestStatus)?;
        marks_failure(layout.name(column), self.record.text(column)).then_some(Unusable::FailedTest)
    }
}
