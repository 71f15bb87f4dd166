//! The models against the reference results for 1,940 mice.

pub mod reference;

use std::collections::BTreeMap;
use std::sync::LazyLock;

use faer::Mat;

use super::*;
use crate::numeric::{Rotation, beside, column};
use crate::source::genotypes::{Genotypes, Marker};
use reference::{ReferenceRow, ReferenceTable, is_close, path};

struct Mice {
    markers: Vec<Marker>,
    by_chromosome: BTreeMap<String, KinshipSum>,
    total: KinshipSum,
}

static MICE: LazyLock<Mice> = LazyLock::new(|| {
    let markers = read_markers("mouse");
    let everyone: Vec<usize> = (0..1940).collect();
    let (mut total, mut by_chromosome) = (KinshipSum::empty(1940), BTreeMap::new());
    for run in markers.chunk_by(|a, b| a.variant.chromosome == b.variant.chromosome) {
        let mut sum = KinshipSum::empty(1940);
        KinshipSum::add_to_each(vec![&mut total, &mut sum], centred(run, &everyone).as_ref());
        by_chromosome.insert(format!("chr{}", run[0].variant.chromosome.as_ref().unwrap()), sum);
    }
    Mice { markers, by_chromosome, total }
});

pub fn read_markers(prefix: &str) -> Vec<Marker> {
    let genotypes = Genotypes::open(&path("mouse").join(prefix).into()).unwrap();
    let mut markers = genotypes.read(|_| true).unwrap();
    let mean = |marker: &Marker| impute(&mut marker.dosages.iter().collect::<Vec<_>>()).0;
    markers.retain(|marker| (0.02..=1.98).contains(&mean(marker)));
    markers
}

fn centred(markers: &[Marker], mice: &[usize]) -> Mat<f64> {
    let mut z = Mat::from_fn(mice.len(), markers.len(), |i, j| markers[j].dosages.get(mice[i]));
    for j in 0..markers.len() {
        impute(z.col_as_slice_mut(j));
    }
    z
}

/// The mice that have a trait, and their phenotype. The tables are in the order of the `.fam`.
pub fn phenotype(name: &str, covariates: &str) -> (Vec<usize>, Phenotype) {
    let values = ReferenceTable::read("mouse/phenotypes.tsv").numbers(name);
    let mice: Vec<usize> = (0..values.len()).filter(|&i| !values[i].is_nan()).collect();
    let of_mice = |all: &[f64]| mice.iter().map(|&i| all[i]).collect::<Vec<_>>();
    let sex =
        (covariates == "sex").then(|| ReferenceTable::read("mouse/covariates.tsv").numbers("sex"));
    let phenotype = Phenotype::new(&of_mice(&values), sex.map(|sex| of_mice(&sex)).as_slice());
    (mice, phenotype.unwrap())
}

fn rotation(without: &str, mice: &[usize]) -> Rotation {
    let kinship = MICE.total.kinship(MICE.by_chromosome.get(without), mice).unwrap();
    Rotation::new(kinship.0, Mat::zeros(mice.len(), 0).as_ref())
}

#[test]
#[cfg_attr(not(test_data), ignore = "needs COLOC_REPORT_TEST_DATA")]
fn kinship_matches() {
    let kinship = MICE.total.kinship(None, &(0..1940).collect::<Vec<_>>()).unwrap().0;
    let expected = ReferenceTable::read("mouse/expected/kinship_first10.tsv");
    for (i, row) in expected.rows().enumerate() {
        for j in 0..=i {
            row.expect(&expected.names()[j], kinship.matrix()[(i, j)], 1e-8);
        }
    }
}

#[test]
#[cfg_attr(not(test_data), ignore = "needs COLOC_REPORT_TEST_DATA")]
fn null_models_and_their_markers_match() {
    let mut compared = 0;
    for row in ReferenceTable::read("mouse/expected/null_models.tsv").rows() {
        let (mice, phenotype) = phenotype(row.text("trait"), row.text("covariates"));
        let chromosome = row.text("kinship").trim_start_matches("without_");
        let rotation = rotation(chromosome, &mice);
        let fit = Heritability::fit(&phenotype, &rotation);
        for (name, got) in [
            ("sd_y", phenotype.sd),
            ("tau", fit.tau),
            ("lambda", fit.lambda),
            ("vg", fit.genetic_variance),
            ("ve", fit.residual_variance),
            ("h2", fit.h2.value),
            ("se_h2", fit.h2.se.unwrap()),
            ("reml_loglik", fit.ln_likelihood),
            ("lrt_vg0", fit.lrt),
        ] {
            row.expect(name, got, 1e-5);
        }
        compared += compare_markers(row, chromosome, &rotation);
    }
    assert_eq!(compared, 1288);
}

/// Checks the plain and LOCO rows that go with one null model, and counts them.
fn compare_markers(null: ReferenceRow, chromosome: &str, rotation: &Rotation) -> usize {
    let (mice, phenotype) = phenotype(null.text("trait"), null.text("covariates"));
    let linear = NullModel::linear(&phenotype);
    let mixed = NullModel::mixed(&phenotype, rotation, null.number("lambda"));
    let with_gaps = read_markers("chr17_missing");
    let (table, ppa) = (
        ReferenceTable::read("mouse/expected/markers.tsv"),
        ReferenceTable::read("regression/expected/ppa.tsv"),
    );
    let agree = |a: &ReferenceRow, b: &ReferenceRow, keys: &[&str]| {
        keys.iter().all(|key| a.text(key) == b.text(key))
    };
    let rows: Vec<ReferenceRow> = (table.rows())
        .filter(|row| agree(row, &null, &["trait", "covariates"]))
        .filter(|row| row.text("locus").split('_').next() == Some(chromosome))
        .collect();
    for row in &rows {
        let is_complete = row.text("genotypes") == "mouse";
        let markers = if is_complete { &MICE.markers } else { &with_gaps };
        let at = markers.iter().position(|own| own.variant.has_id(row.text("marker"))).unwrap();
        let mut x = centred(&markers[at..=at], &mice);
        let model = if row.text("model") == "loco" { &mixed } else { &linear };
        if row.text("model") == "loco" {
            rotation.apply(&mut x);
        }
        let test = model.test(&x)[0].unwrap();
        row.expect("beta", test.beta(), 1e-8);
        row.expect("se", test.se(), 1e-8);
        row.expect("lrt", test.lrt(), 1e-8);
        row.expect("lnbf", test.ln_bayes_factor(0.15), 1e-8);
        row.expect("lnbf_fixed", test.ln_bayes_factor_at_fixed_variance(0.15), 1e-8);
        let [below, peak, above] =
            [0.999, 1.0, 1.001].map(|by| test.ln_bayes_factor(by * test.likeliest_effect_sd()));
        assert!(peak >= below.max(above));
        assert!(is_close(test.ln_p(), row.number("p_lrt").ln(), 1e-8));
        if is_complete
            && row.text("covariates") == "none"
            && let Some(own) = ppa.rows().find(|own| agree(own, row, &["trait", "model", "marker"]))
        {
            own.expect("ppa_0.0001", test.posterior_probability(0.15, 1e-4), 1e-8);
            own.expect("ppa_0.01", test.posterior_probability(0.15, 0.01), 1e-8);
        }
    }
    rows.len()
}

#[test]
#[cfg_attr(not(test_data), ignore = "needs COLOC_REPORT_TEST_DATA")]
fn partitions_match_even_on_the_boundary() {
    let table = ReferenceTable::read("mouse/expected/partition.tsv");
    let rows: Vec<ReferenceRow> = table.rows().collect();
    for rows in rows.split_inclusive(|row| row.text("component") == "residual") {
        let (mice, phenotype) = phenotype(rows[0].text("trait"), "none");
        let kinship = |row: &ReferenceRow| match row.text("component") {
            "residual" => None,
            "rest" => MICE.total.kinship(MICE.by_chromosome.get("chr17"), &mice),
            chromosome => MICE.by_chromosome[chromosome].kinship(None, &mice),
        };
        let kinships: Vec<_> = rows.iter().filter_map(kinship).map(Kinship::pack).collect();
        let fit = Partition::fit(&phenotype, &kinships).unwrap();
        for ((row, share), variance) in rows.iter().zip(fit.shares).zip(fit.variances) {
            row.expect("variance", variance, 1e-4);
            row.expect("share", share.value, 1e-4);
            row.expect("reml_loglik", fit.ln_likelihood, 1e-8);
            match share.se {
                Some(se) => row.expect("se_share", se, 1e-4),
                None => assert_eq!((share.value, row.number("share")), (0.0, 0.0)),
            }
        }
    }
}

#[test]
fn a_trait_with_no_heritability_gets_the_linear_model() {
    // Twins differ as much as they can, so kinship explains less than nothing.
    let values: Vec<f64> = (0..40).map(|i| f64::from((i / 2 + 1) * (i % 2 * 2 - 1))).collect();
    let phenotype = Phenotype::new(&values, &[]).unwrap();
    let twins = Kinship::from_fn(&(0..40).collect::<Vec<_>>(), |a, b| f64::from(a / 2 == b / 2));
    let fit = Heritability::fit(&phenotype, &Rotation::new(twins.0, phenotype.absorbed()));
    assert_eq!((fit.h2, fit.lrt), (Share { value: 0.0, se: None }, 0.0));
    assert!(is_close(fit.residual_variance, phenotype.sd.powi(2), 1e-12));
}

#[test]
fn redundant_covariates_and_variants_are_left_out() {
    let batch: Vec<f64> = (0..30).map(|i| f64::from(i % 3)).collect();
    let values: Vec<f64> = (0..30).map(|i| f64::from(i * i % 11)).collect();
    let phenotype =
        Phenotype::new(&values, &[batch.clone(), vec![0.1; 30], batch.clone()]).unwrap();
    assert_eq!((phenotype.fixed_effects(), &*phenotype.redundant), (2, &[1, 2][..]));
    assert_eq!(NullModel::linear(&phenotype).test(&column(&batch).to_owned()), [None]);
    assert!(Phenotype::new(&batch, std::slice::from_ref(&batch)).is_err());
}

/// The textbook formulas, with H = λK + I inverted outright, against each form of the rotation.
#[test]
fn every_band_and_absorbed_covariates_give_the_textbook_statistics() {
    use faer::linalg::solvers::DenseSolveCore;

    let (n, lambda) = (253, 1.7);
    let mut random = fastrand::Rng::with_seed(5);
    let mut draw = |columns| Mat::from_fn(n, columns, |_, _| f64::from(random.u8(..3)) - 1.0);
    let (w, x, y) = (draw(70), draw(1), draw(1));
    let covariates: Vec<Vec<f64>> = (0..70).map(|j| w.col_as_slice(j).to_vec()).collect();
    let phenotype = Phenotype::new(y.col_as_slice(0), &covariates).unwrap();
    let w = beside(&[Mat::full(n, 1, 1.0).as_ref(), w.as_ref()]);
    // The second kinship has a lower rank than the band is wide.
    for z in [draw(400), draw(20)] {
        let k = &z * z.transpose() / z.ncols() as f64;
        let inverse = (&k * lambda + Mat::<f64>::identity(n, n)).partial_piv_lu().inverse();
        let weighted = &inverse * &w;
        let fixed = (w.transpose() * &weighted).partial_piv_lu().inverse();
        let p = &inverse - &weighted * fixed * weighted.transpose();
        let form = |a: &Mat<f64>, b: &Mat<f64>| (a.transpose() * &p * b)[(0, 0)];
        let (xx, xy, yy) = (form(&x, &x), form(&x, &y), form(&y, &y));

        let mut likelihoods = Vec::new();
        for (width, absorbed) in [(1, 0), (1, 71), (48, 0), (48, 71)] {
            let kinship = Kinship::from_fn(&Vec::from_iter(0..n), |a, b| k[(a, b)]);
            let absorbed = phenotype.columns().get(.., ..absorbed);
            let rotation = Rotation::with_width(kinship.0, absorbed, width);
            let mut rotated = x.clone();
            rotation.apply(&mut rotated);
            let test = NullModel::mixed(&phenotype, &rotation, lambda).test(&rotated)[0].unwrap();
            assert!(is_close(test.beta(), xy / xx, 1e-10));
            assert!(is_close(test.lrt(), n as f64 * (yy / (yy - xy * xy / xx)).ln(), 1e-10));
            likelihoods.push(Heritability::fit(&phenotype, &rotation).ln_likelihood);
        }
        assert!(likelihoods.iter().all(|own| is_close(*own, likelihoods[0], 1e-10)));
    }
}
