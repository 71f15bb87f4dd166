//! How one file is to be read: its columns, and the route from them to Bayes factors.

use indexmap::IndexMap;

use super::assign::Assigner;
use super::cells::holds_rsid;
use super::chromosome_codes::ChromosomeCodes;
use super::frequencies::EffectFrequency;
use super::known::{self, PLAIN_TABLE, Scale};
use super::unread::{remark_on_unread_columns, suggest_columns};
use super::{Columns, Header, Route, normalised};
use crate::diagnostic::{Diagnostic, Result};
use crate::genome::Build;
use crate::results::SourceRemark;
use crate::spec::Role::{self, *};
use crate::text::MOST_TITLE_LINES;

#[derive(Clone, Debug)]
pub struct Layout {
    pub header: Header,
    pub format: &'static str,
    pub columns: Columns,
    pub route: Route,
    /// The build that the file states.
    pub build: Option<Build>,
    /// The build on which files of this format are published.
    pub usual_build: Option<Build>,
    pub scale: Scale,
    /// Whether the file settles which allele its effects count.
    pub is_signed: bool,
    pub effect_frequency: Option<EffectFrequency>,
    pub chromosome_codes: ChromosomeCodes,
    /// How the columns were understood.
    pub remarks: Vec<SourceRemark>,
    /// Whether the feature column could instead be each variant's nearest gene.
    pub may_be_annotation: bool,
    /// Whether the tissue column could instead describe each variant, as a `context` may.
    pub tissue_may_be_annotation: bool,
    /// Some tools' `log10p` is negative, as its name says, and others' is not.
    pub log10_p_sign: f64,
    /// The value of the `test` column on the variant's own rows.
    pub additive_test: String,
    /// The roles that the spec names a column for.
    pub mapped: Vec<Role>,
    /// Roles that were left unfilled because the header is in doubt, and what to say if one is needed.
    pub undecided: Vec<(Role, Diagnostic)>,
}

impl Layout {
    pub fn new(
        header: Header,
        map: &IndexMap<Role, String>,
        declared_build: Option<&Build>,
    ) -> Result<Self> {
        let mut assigner = Assigner::new(&header, map)?;
        let format = known::recognise(&assigner.names).find(|it| !assigner.departs_from(it));
        let format = format.unwrap_or(PLAIN_TABLE);
        assigner.follow(format);
        let counts = assigner.take_counted_frequencies();
        assigner.strip_shared_affix()?;
        let builds = assigner.strip_builds(declared_build);
        // Positions come first, since they show which ids change with the variant.
        assigner.choose_by_name(Position);
        assigner.choose_ids();
        for &role in Role::ALL {
            assigner.choose_by_name(role);
        }
        assigner.take_interval_as_position();
        assigner.take_panel_frequency();
        assigner.complete_alleles();
        assigner.vet()?;
        let on_statistics = assigner.vet_statistics();
        assigner.choose_symbol();
        let tissue_may_be_annotation = assigner.choose_vague_tissue();
        let additive_test = assigner.choose_test();
        let route = checked_route(&assigner)?;
        if matches!(route, Route::Signals(_)) {
            assigner.settle(FittedRegion, assigner.free_called("region"));
        }

        let columns = assigner.columns.clone();
        let id_build = assigner.build_of_ids();
        let placing = columns.get(Position).or(columns.get(Locator));
        let named_build =
            builds.into_iter().find(|(column, _)| Some(*column) == placing).map(|(_, it)| it);
        let log_ps = || columns.get(NegLog10P).into_iter().flat_map(|at| header.numbers(at));
        let log_p_is_negative = 2 * log_ps().filter(|&log| log < 0.0).count() > log_ps().count();
        let contradiction = assigner.contradiction_of_signs();
        let is_signed = columns.has_any(&[Z, Beta, OddsRatio])
            && contradiction.is_none()
            && (assigner.names_effect_allele() || format.is_signed || id_build.is_some());
        let build = named_build.or(id_build).or_else(|| header.build.clone());
        let mapped = Vec::from_iter(map.keys().copied());
        let mut remarks = Vec::new();
        if format.is_conditional {
            remarks.push(SourceRemark::ConditionalStatistics);
        }
        remarks.extend(contradiction);
        remarks.extend(on_statistics);
        remarks.extend(remark_on_unread_columns(&header, &columns, &mapped));
        let mut layout = Self {
            effect_frequency: assigner.effect_frequency(),
            chromosome_codes: ChromosomeCodes::new(
                format.chromosome_codes,
                declared_build.or(build.as_ref()),
            ),
            remarks,
            format: format.name,
            build,
            usual_build: format.usual_build.map(Build::new),
            scale: format.scale,
            is_signed,
            may_be_annotation: assigner.may_be_annotation(),
            tissue_may_be_annotation,
            log10_p_sign: if log_p_is_negative { 1.0 } else { -1.0 },
            additive_test,
            mapped,
            undecided: assigner.undecided,
            route,
            columns,
            header,
        };
        if let Some((cases, controls)) = counts {
            (layout.header.cases, layout.header.n) = (Some(cases), Some(cases + controls));
        }
        Ok(layout)
    }

    /// A remedy that names the unread columns which might fill these roles, with a map to paste.
    pub fn suggest_columns(&self, roles: &[Role]) -> Option<String> {
        suggest_columns(&self.header, &self.columns, roles, false)
    }

    /// Whether rows have a chromosome and a position.
    pub fn has_sites(&self) -> bool {
        self.columns.has(Locator) || (self.columns.has(Chromosome) && self.columns.has(Position))
    }

    /// As [`Self::has_sites`], where a `{chr}` path may give the chromosome.
    #[inline]
    pub fn has_sites_with(&self, from_path: Option<&crate::genome::Chromosome>) -> bool {
        self.has_sites() || (from_path.is_some() && self.columns.has(Position))
    }

    /// Whether the first rows have rsIDs, or a column that is kept for them.
    pub fn has_rsids(&self) -> bool {
        self.columns.get(Id).is_some_and(|column| {
            self.header.values(column).any(holds_rsid)
                || normalised(self.name(column)).starts_with("rs")
                    && !self.header.has_values(column)
        })
    }

    /// The column that holds both ends of the interval, as in `1.30,1.34`.
    pub fn joint_interval(&self) -> Option<usize> {
        self.columns.get(CiLower).filter(|&column| self.columns.get(CiUpper) == Some(column))
    }

    pub fn has_frequencies(&self) -> bool {
        self.columns.has_any(&[Frequency, ControlFrequency])
    }

    pub fn has_sample_sizes(&self) -> bool {
        self.columns.has_any(&[N, AlleleNumber])
            || self.has_case_counts() && self.columns.has(Controls)
    }

    pub fn has_case_counts(&self) -> bool {
        self.columns.has(Cases)
    }

    /// Whether the effects are given as odds ratios, and not also as betas.
    pub fn has_only_odds_ratios(&self) -> bool {
        let is_filled = |role| self.columns.get(role).is_some_and(|at| self.header.has_values(at));
        is_filled(OddsRatio) && !is_filled(Beta)
    }

    /// The file's own name for a column.
    pub fn name(&self, column: usize) -> &str {
        &self.header.names[column]
    }
}

/// The route, if the header says without doubt which variant a row is about and how strong it is.
fn checked_route(assigner: &Assigner<'_>) -> Result<Route> {
    let route = assigner.route();
    let matters = |role| route.as_ref().unwrap_or(&Route::Scores).depends_on(role);
    if let Some((_, doubt)) = assigner.undecided.iter().find(|(role, _)| matters(*role)) {
        return Err(doubt.clone());
    }
    if !assigner.columns.has_any(&[Id, Locator, Position]) {
        let example = "{id: …} or {chromosome: …, position: …}";
        let what = "says which variant a row is about";
        return Err(unrecognised(assigner, what, &[Id, Chromosome, Position], example));
    }
    route.ok_or_else(|| {
        let what =
            "holds an effect with its standard error, a p-value, a z-score or a Bayes factor";
        unrecognised(assigner, what, &[Beta, Se, P], "{beta: …, se: …} or {p: …}")
    })
}

fn unrecognised(assigner: &Assigner<'_>, what: &str, roles: &[Role], example: &str) -> Diagnostic {
    let header = assigner.header;
    if header.names.iter().filter(|name| header.number(name).is_some()).count() >= 2 {
        return Diagnostic::new("the table has no header line").remedy(format!(
            "put a line of column names above its first row, such as `feature id chromosome \
             position beta se`; the limit for titles and comments above that line is \
             {MOST_TITLE_LINES} lines"
        ));
    }
    let shown: Vec<String> = header
        .names
        .iter()
        .take(40)
        .map(|name| name.chars().take(40).filter(|c| !c.is_control()).collect())
        .collect();
    let remedy = suggest_columns(header, &assigner.columns, roles, false).unwrap_or_else(|| {
        format!(
            "name the columns in the spec, as `columns: {example}`, and keep the header \
             within the limit of {MOST_TITLE_LINES} lines from the top"
        )
    });
    Diagnostic::new(format!("no column is recognised as one that {what}"))
        .remedy(format!("the header reads `{}`; {remedy}", shown.join("`, `")))
}
