//! A Parquet file records the least and the greatest value of each column in each row group.
//! Those show which groups cannot hold a locus, and such groups are never decoded.

use std::ops::RangeInclusive;

use parquet::arrow::arrow_reader::ArrowReaderMetadata;
use parquet::file::metadata::RowGroupMetaData;
use parquet::file::statistics::Statistics;

use crate::genome::{Chromosome, Locator, Region};
use crate::source::format::Route;
use crate::source::rows::Task;
use crate::spec::Role;

pub(super) struct RowGroupFilter<'a> {
    task: Task<'a>,
    /// The regions on each chromosome, with every way in which the file might write its name.
    wanted: Vec<(Vec<String>, &'a [Region])>,
    /// The stored columns, which differ from the table's where some are nested.
    chromosome: Option<usize>,
    position: Option<usize>,
    locator: Option<usize>,
}

/// The least and the greatest value of a column in a row group.
enum ValueRange<'a> {
    Numbers(RangeInclusive<f64>),
    Text(RangeInclusive<&'a str>),
}

impl<'a> RowGroupFilter<'a> {
    /// `None` if any row may be wanted.
    pub fn new(task: Task<'a>, metadata: &ArrowReaderMetadata) -> Option<Self> {
        // A chain moves rows, and a fitted region reaches past the locus.
        if task.chain.is_some() || matches!(task.layout.route, Route::Signals(_)) {
            return None;
        }
        let stored = |role: Role| {
            let (column, schema) = (task.layout.columns.get(role)?, metadata.parquet_schema());
            let stored_as = metadata.schema().field(column).data_type();
            let is_plain =
                stored_as.is_integer() || stored_as.is_floating() || stored_as.is_string();
            (0..schema.num_columns())
                .find(|&leaf| is_plain && schema.get_column_root_idx(leaf) == column)
        };
        let codes = ["25", "26"].into_iter().filter_map(Chromosome::parse);
        let mut wanted = Vec::new();
        for regions in task.selection.bounds()?.chunk_by(|a, b| a.chromosome() == b.chromosome()) {
            let chromosome = regions[0].chromosome();
            let mut spellings = chromosome.spellings();
            for code in
                codes.clone().filter(|it| task.chromosome_meant_by(it.clone()) == *chromosome)
            {
                spellings.extend(code.spellings());
            }
            wanted.push((spellings, regions));
        }
        let has_columns = task.layout.columns.has_any(&[Role::Chromosome, Role::Position]);
        let [chromosome, position, locator] =
            [Role::Chromosome, Role::Position, Role::Locator].map(stored);
        Some(Self { task, wanted, chromosome, position, locator: locator.filter(|_| !has_columns) })
    }

    pub fn may_hold_rows(&self, group: &RowGroupMetaData) -> bool {
        let statistics = |column: Option<usize>| group.column(column?).statistics();
        if let Some(ValueRange::Text(ids)) = statistics(self.locator).and_then(ValueRange::of) {
            return self.may_hold_ids(&ids).unwrap_or(true);
        }
        let columns = [self.chromosome, self.position].map(statistics);
        // Rows without a place are counted, so their groups are read.
        if columns.iter().flatten().any(|column| column.null_count_opt().is_some_and(|it| it > 0)) {
            return true;
        }
        let [chromosomes, positions] = columns.map(|column| ValueRange::of(column?));
        let positions = match positions {
            Some(ValueRange::Numbers(positions)) if *positions.start() < 1.0 => return true,
            Some(ValueRange::Numbers(positions)) => positions,
            _ => 0.0..=f64::INFINITY,
        };
        let overlaps = |region: &Region| {
            f64::from(region.start()) <= *positions.end()
                && *positions.start() <= f64::from(region.end())
        };
        self.wanted.iter().any(|(spellings, regions)| {
            chromosomes.as_ref().is_none_or(|values| values.may_hold_chromosome(spellings))
                && regions.iter().any(overlaps)
        })
    }

    /// For ids such as `chr1_500_A_G`, which sort as text. `None` if their range tells nothing.
    fn may_hold_ids(&self, ids: &RangeInclusive<&str>) -> Option<bool> {
        let (first, last) = (*ids.start(), *ids.end());
        let written = Locator::parse(first)?.chromosome;
        let prefix = first
            .get(..=written.len())
            .filter(|it| it.starts_with(written) && last.starts_with(it))?;
        let chromosome = self.task.chromosome_meant_by(Chromosome::parse(written)?);
        let regions = self.wanted.iter().flat_map(|(_, regions)| *regions);
        // Among positions with the same number of digits, the order of text is that of numbers.
        Some(regions.filter(|region| *region.chromosome() == chromosome).any(|region| {
            (0..10).any(|power| {
                let start = u64::from(region.start()).max(10_u64.pow(power));
                let end = u64::from(region.end()).min(10_u64.pow(power + 1) - 1);
                start <= end
                    && *format!("{prefix}{start}") <= *last
                    && *first <= *format!("{prefix}{end}~")
            })
        }))
    }
}

impl<'a> ValueRange<'a> {
    fn of(statistics: &'a Statistics) -> Option<Self> {
        let numbers = |least: f64, greatest: f64| {
            (least <= greatest).then_some(Self::Numbers(least..=greatest))
        };
        match statistics {
            Statistics::Int32(it) => numbers((*it.min_opt()?).into(), (*it.max_opt()?).into()),
            Statistics::Int64(it) => numbers(*it.min_opt()? as f64, *it.max_opt()? as f64),
            Statistics::Double(it) => numbers(*it.min_opt()?, *it.max_opt()?),
            // Old writers compared the bytes of text as signed numbers.
            Statistics::ByteArray(it) if !statistics.is_min_max_deprecated() => {
                Some(Self::Text(it.min_opt()?.as_utf8().ok()?..=it.max_opt()?.as_utf8().ok()?))
            }
            _ => None,
        }
    }

    fn may_hold_chromosome(&self, spellings: &[String]) -> bool {
        match self {
            Self::Numbers(range) => {
                *range.start() < 1.0
                    || spellings.iter().any(|it| it.parse().is_ok_and(|it| range.contains(&it)))
            }
            Self::Text(range) => {
                // A file that writes its chromosomes in some rare way is read whole.
                let is_usual = |name: &str| {
                    let bare = name.strip_prefix("chr").unwrap_or(name);
                    matches!(bare.parse::<u8>(), Ok(1..)) || ["X", "Y", "M", "MT"].contains(&bare)
                };
                let is_foreseen = spellings.iter().any(|it| is_usual(it));
                !(is_foreseen && is_usual(range.start()) && is_usual(range.end()))
                    || spellings.iter().any(|it| range.contains(&it.as_str()))
            }
        }
    }
}
