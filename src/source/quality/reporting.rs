/// How one file writes its statistics, as far as its first rows tell.
#[derive(Clone, Copy, Debug, Default)]
pub struct Reporting {
    /// Whether p comes from beta and se. A mixed model's p may come from a second test.
    pub has_one_test: bool,
    /// Whether effects and standard errors are both cut to a few decimals.
    pub is_rounded: bool,
    /// Whether each row's z is read from a z or chi-squared column, and so may have been capped.
    pub has_stated_z: bool,
    /// Whether the standard errors are the file's own, and do not come from p or z.
    pub has_own_se: bool,
}
