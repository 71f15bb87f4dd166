//! Checks `published`, which names a table of posteriors in place of sources, loci and pairs.

use std::sync::Arc;

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;

use super::paths::{InputPath, existing};
use super::published_column::PublishedColumn;
use super::published_table::PublishedTable;
use super::shapes::{Number, OneOrMany};
use super::yaml::Place;
use crate::diagnostic::Result;
use crate::per_trait::PerTrait;
use crate::resource::Resource;

/// A table of posteriors that somebody has already computed.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "`{file: table.xlsx, priors: {p1: …, p2: …, p12: …}}`")]
#[schemars(rename = "Published")]
pub struct RawPublished {
    /// The table, with a row for each comparison and a column for H4 at least.
    file: String,
    /// The worksheet of a workbook that holds more than one table.
    #[schemars(extend("type" = ["string", "number", "null"]))]
    sheet: Option<String>,
    /// The priors that the table was computed under. Required, unless the table has them.
    priors: Option<RawPublishedPriors>,
    /// The table's own name for each column that is not recognised. Several columns may make one name.
    columns: Option<IndexMap<PublishedColumn, OneOrMany>>,
    /// What to call the two traits, where no column names them.
    traits: Option<[String; 2]>,
    /// A citation.
    origin: Option<String>,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "three numbers, as in `{p1: 1e-4, p2: 1e-4, p12: 1e-5}`")]
#[schemars(rename = "PublishedPriors")]
struct RawPublishedPriors {
    p1: Option<Number>,
    p2: Option<Number>,
    p12: Option<Number>,
}

#[derive(Clone, Debug)]
pub struct Published {
    pub file: InputPath,
    pub sheet: Option<String>,
    /// The p1, p2 and p12 that the table was computed under, where the spec gives them.
    pub priors: [Option<f64>; 3],
    pub columns: IndexMap<PublishedColumn, Vec<String>>,
    pub traits: Option<PerTrait<String>>,
    pub origin: Option<String>,
    pub place: Place,
    /// Empty until `published::with_rows` has read the file.
    pub table: Arc<PublishedTable>,
}

impl Published {
    /// A table of which nothing is known but its path.
    pub fn of_file(file: InputPath, place: Place) -> Self {
        let (columns, table) = Default::default();
        Self {
            file,
            sheet: None,
            priors: [None; 3],
            columns,
            traits: None,
            origin: None,
            place,
            table,
        }
    }
}

pub(super) fn resolve(raw: RawPublished, folder: &Resource, place: Place) -> Result<Published> {
    let RawPublishedPriors { p1, p2, p12 } = raw.priors.unwrap_or_default();
    let priors = [p1, p2, p12].map(|prior| prior.map(|Number(value)| value));
    for (name, prior) in PublishedColumn::PRIORS.into_iter().zip(priors) {
        if prior.is_some_and(|value| !(value > 0.0 && value < 1.0)) {
            let error =
                place.at("priors").at(name).error(format!("{name} must lie between 0 and 1"));
            return Err(error.remedy("give the prior that the table's authors used, such as 1e-4"));
        }
    }
    let mut columns = IndexMap::new();
    for (column, OneOrMany(headers)) in raw.columns.unwrap_or_default() {
        if headers.is_empty() || (headers.len() > 1 && !column.is_name()) {
            let error = place.at("columns").at(column).error(format!("`{column}` is one column"));
            return Err(error.remedy("give its header, as the table spells it"));
        }
        columns.insert(column, headers);
    }
    Ok(Published {
        file: existing(folder, &raw.file, &place.at("file"))?,
        sheet: raw.sheet,
        priors,
        columns,
        traits: raw.traits,
        origin: raw.origin,
        place,
        table: Arc::default(),
    })
}
