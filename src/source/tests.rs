//! A sample of each format against values that were taken from it by other means.

use std::path::{Path, PathBuf};

use super::{Extent, FileSource, LocusData, Source, Statistics, Store};
use crate::genome::{Chromosome, Region, Variant};
use crate::spec::{Analysis, Data};

/// Every chromosome of a file.
fn read_whole(file: &Path) -> Vec<std::sync::Arc<LocusData>> {
    let folder = tempfile::tempdir().unwrap();
    let spec = folder.path().join("analysis.yaml");
    let sources = format!("sources: {{a: {{file: {file:?}}}, b: {{file: {file:?}}}}}");
    std::fs::write(&spec, sources + "\nloci: [name: all]\npriors: {}").unwrap();
    let (analysis, _) = Analysis::load_despite_priors(&spec).unwrap();
    let Data::Table(table) = &analysis.sources[0].data else { unreachable!() };
    let source = FileSource::open(&analysis.sources[0], table).unwrap();
    let whole = |number: u8| Region::whole(Chromosome::parse(&number.to_string()).unwrap());
    let extents: Vec<Extent> = if source.description().has_sites {
        (1..=23).map(whole).map(Extent::Region).collect()
    } else {
        vec![Extent::Everything]
    };
    let store = Store::new(folder.path().to_owned());
    let reading = source.read(extents.clone(), false, &store).unwrap();
    (0..extents.len()).map(|extent| reading.fetch(extent).unwrap()).collect()
}

/// The feature, variant, z and se of each row.
fn rows(data: &LocusData) -> impl Iterator<Item = (&str, &Variant, f64, Option<f64>)> {
    data.features.iter().flat_map(move |feature| {
        feature.variants.iter().enumerate().map(move |(row, &variant)| {
            let se = if let Statistics::Estimates { se } = &feature.statistics {
                Some(se[row])
            } else {
                None
            };
            let z = feature.z.as_ref().map_or(0.0, |z| z[row]);
            (feature.name.as_str(), &data.variants[variant as usize], z, se)
        })
    })
}

#[test]
#[cfg_attr(not(test_data), ignore = "needs COLOC_REPORT_TEST_DATA")]
fn every_sample_gives_its_strongest_variant() {
    let root = PathBuf::from(std::env::var("COLOC_REPORT_TEST_DATA").unwrap());
    let folder = std::path::absolute(root.join("data/formats")).unwrap();
    let table =
        super::read_whole(&folder.join("expected.tsv").into(), None, &|name| name == "file");
    let table = table.unwrap();
    assert_eq!(table.row_count(), 21);
    for row in 0..table.row_count() {
        let [file, count, feature, id, chromosome, position, effect, other, beta, se, z] =
            std::array::from_fn(|column| table.text(row, column));
        let data = read_whole(&folder.join(file));
        assert_eq!(data.iter().flat_map(|it| rows(it)).count().to_string(), count, "{file}");
        if z.is_empty() {
            continue;
        }
        let (own_feature, variant, own_z, own_se) = data
            .iter()
            .flat_map(|it| rows(it))
            .max_by(|a, b| a.2.abs().total_cmp(&b.2.abs()))
            .unwrap();
        let site = variant.site().map(|(chromosome, at)| (chromosome.to_string(), at.to_string()));
        assert!(variant.has_id(id), "{file}: {variant:?}");
        assert!(feature.is_empty() || own_feature == feature, "{file}: {own_feature}");
        assert_eq!(
            site.unwrap_or_default(),
            (chromosome.to_owned(), position.to_owned()),
            "{file}"
        );
        assert_eq!(
            [variant.alleles.effect.as_str(), &variant.alleles.other],
            [effect, other],
            "{file}"
        );
        assert!(data.iter().all(|data| data.is_signed), "{file}");
        let estimate = own_se.map(|own_se| [(own_z * own_se, beta), (own_se, se)]);
        for (got, expected) in estimate.into_iter().flatten().chain([(own_z, z)]) {
            let ratio = got / expected.parse::<f64>().unwrap();
            assert!((ratio - 1.0).abs() < 1e-6, "{file}: {got} is not {expected}");
        }
    }
}
