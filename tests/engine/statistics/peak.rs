//! A simulated peak whose rows a test can spoil. The other trait's causal variant is the peak's lead
//! or its close neighbour, so losing the lead turns distinct variants into a shared one.

use std::collections::BTreeMap;
use std::f64::consts::{LN_10, PI, SQRT_2};

use crate::common::{PRIORS, Project, Row};

pub const LEAD: usize = 60;
pub const NEIGHBOUR: usize = 61;
pub const N: f64 = 50_000.0;
pub const STANDARDISED: &str = "type: quantitative, sd: 1";
const VARIANTS: usize = 120;

/// Every column that a file might have. Variant `i` is `rs{i}`.
#[derive(Clone)]
pub struct Peak {
    pub rows: Vec<BTreeMap<&'static str, String>>,
}

impl Peak {
    /// Neighbours have r = 0.85, and the noise is correlated to match.
    pub fn at(causal: usize, height: f64, n: f64) -> Self {
        let mut random = fastrand::Rng::with_seed(n as u64);
        let mut noise = 0.0;
        let row = |index: usize| {
            let normal = (-2.0 * random.f64().ln()).sqrt() * (2.0 * PI * random.f64()).cos();
            noise = 0.85 * noise + 0.527 * normal;
            let r = 0.85_f64.powi(index.abs_diff(causal) as i32);
            let z = height * r + noise * (1.0 - r);
            let frequency = 0.15 + (index * 37 % 70) as f64 / 100.0;
            let se = (2.0 * n * frequency * (1.0 - frequency)).sqrt().recip();
            BTreeMap::from([
                ("id", format!("rs{index}")),
                ("chr", "2".to_owned()),
                ("pos", (1_000_000 + 1000 * index).to_string()),
                ("ea", "A".to_owned()),
                ("oa", "G".to_owned()),
                ("beta", (z * se).to_string()),
                ("se", se.to_string()),
                ("z", z.to_string()),
                ("p", p_text(ln_p(z))),
                ("log10p", (-ln_p(z) / LN_10).to_string()),
                ("eaf", frequency.to_string()),
                ("n", n.to_string()),
            ])
        };
        Self { rows: (0..VARIANTS).map(row).collect() }
    }

    pub fn gwas(height: f64) -> Self {
        Self::at(LEAD, height, N)
    }

    pub fn set(mut self, index: usize, cells: &[(&'static str, &str)]) -> Self {
        self.rows[index].extend(cells.iter().map(|&(column, text)| (column, text.to_owned())));
        self
    }

    /// Writes a column from each row's true z and standard error.
    pub fn derive(mut self, column: &'static str, text: impl Fn(f64, f64) -> String) -> Self {
        for row in &mut self.rows {
            let frequency: f64 = row["eaf"].parse().unwrap();
            let information =
                2.0 * row["n"].parse::<f64>().unwrap() * frequency * (1.0 - frequency);
            row.insert(column, text(row["z"].parse().unwrap(), information.sqrt().recip()));
        }
        self
    }

    pub fn only_beyond(mut self, z: f64) -> Self {
        self.rows.retain(|row| row["z"].parse::<f64>().unwrap().abs() > z);
        self
    }

    /// The variants' places and alleles, and these columns.
    pub fn table(&self, columns: &str) -> String {
        self.bare_table(&format!("id chr pos ea oa {columns}"))
    }

    pub fn bare_table(&self, columns: &str) -> String {
        let mut text = columns.replace(' ', "\t") + "\n";
        for row in &self.rows {
            let cell = |name| row.get(name).map_or("NA", String::as_str);
            text += &(columns.split(' ').map(cell).collect::<Vec<_>>().join("\t") + "\n");
        }
        text
    }
}

/// The normal distribution's two-sided p, with Mills' ratio where erfc underflows.
pub fn ln_p(z: f64) -> f64 {
    let z = z.abs();
    if z < 35.0 {
        return libm::erfc(z / SQRT_2).ln();
    }
    -z * z / 2.0 - (z * (PI / 2.0).sqrt()).ln() + (-z.powi(-2) + 3.0 * z.powi(-4)).ln_1p()
}

/// Student's two-sided p, as the integral of cos θ to the power df − 1 from atan(t/√df) to π/2.
pub fn ln_p_of_t(t: f64, df: f64) -> f64 {
    let integral = |from: f64| {
        let step = (PI / 2.0 - from) / 4000.0;
        (0..4000)
            .map(|at| step * (from + step * (f64::from(at) + 0.5)).cos().powf(df - 1.0))
            .sum::<f64>()
    };
    (integral((t.abs() / df.sqrt()).atan()) / integral(0.0)).ln().min(0.0)
}

pub fn p_text(ln_p: f64) -> String {
    let exponent = (ln_p / LN_10).floor();
    format!("{:.9}e{exponent}", (ln_p - exponent * LN_10).exp())
}

/// The table `gwas` against a sound QTL whose causal variant is `causal`.
pub fn study(gwas: &str, keys: &str, causal: usize) -> Project {
    let project = Project::with_spec(&format!(
        "sources:\n  gwas: {{file: gwas.tsv, {keys}}}\n  qtl: {{file: qtl.tsv, {STANDARDISED}}}\n\
         loci: [{{name: peak, region: '2:900000-1200000'}}]{PRIORS}"
    ));
    project
        .write("gwas.tsv", gwas)
        .write("qtl.tsv", Peak::at(causal, 12.0, 2000.0).table("beta se"));
    project
}

#[track_caller]
pub fn result(gwas: &str, causal: usize) -> Row {
    study(gwas, STANDARDISED, causal).results().remove(0)
}

#[track_caller]
pub fn assert_verdict(row: &Row, verdict: &str, note: &str) {
    assert!(row["verdict"] == verdict && row["notes"].contains(note), "{row:?}");
}

/// That `build` withholds for this cause, and that `check` foretells it with this remedy.
#[track_caller]
pub fn assert_withheld(project: &Project, cause: &str, remedy: &str) {
    assert_verdict(&project.results()[0], "withheld", cause);
    let shown =
        project.succeed("check analysis.yaml").split_whitespace().collect::<Vec<_>>().join(" ");
    assert!(shown.contains(cause) && shown.contains(remedy) && !shown.contains("widen"), "{shown}");
}
