//! Which files hold a source's LD at a locus.

use crate::diagnostic::Result;
use crate::genome::Variant;
use crate::resource::{Coverage, Purpose, Resource};
use crate::results::Locus;
use crate::source::genotypes::{Genotypes, Panels};
use crate::source::ld::LocusLd;
use crate::spec::{Analysis, InputPath, Ld, Place, SourceSpec};

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub enum LdFiles {
    Matrix { file: InputPath, variants: Option<InputPath> },
    Genotypes(InputPath),
}

impl LdFiles {
    /// Fills in the placeholders of a source's `ld`.
    pub fn at(analysis: &Analysis, source: &SourceSpec, ld: &Ld, locus: &Locus) -> Result<Self> {
        let own_name = source.name.strip_prefix(&format!("{}/", source.key));
        Self::resolve(analysis, own_name, &source.place, ld, locus)
    }

    /// The LD that colours the figures, if the spec gives any and this locus's files are there.
    pub fn of_figures(analysis: &Analysis, locus: &Locus) -> Option<Self> {
        Self::of_figures_or_why_not(analysis, analysis.figure_ld.as_ref()?, locus).ok()
    }

    /// Only the loci with findings need LD for their figures, but some locus must have it.
    pub(super) fn check_some_figure_has_ld(analysis: &Analysis, loci: &[Locus]) -> Result<()> {
        let (Some(ld), Some(first)) = (&analysis.figure_ld, loci.first()) else { return Ok(()) };
        if loci.iter().any(|locus| Self::of_figures(analysis, locus).is_some()) {
            return Ok(());
        }
        Self::of_figures_or_why_not(analysis, ld, first).map(drop)
    }

    fn of_figures_or_why_not(analysis: &Analysis, ld: &Ld, locus: &Locus) -> Result<Self> {
        let place = analysis.place.at("figures");
        let files = Self::resolve(analysis, None, &place, ld, locus)?;
        files.check_exist(&place, locus).map(|()| files)
    }

    /// `place` is that of the map which has the key `ld`.
    fn resolve(
        analysis: &Analysis,
        own_name: Option<&str>,
        place: &Place,
        ld: &Ld,
        locus: &Locus,
    ) -> Result<Self> {
        let path = |typed: &String| {
            let chromosome = locus.region.as_ref().map(|region| region.chromosome().to_string());
            let mut shown = typed.clone();
            for (placeholder, value, remedy) in [
                ("{name}", own_name, "use it only where the source's `file` has it too"),
                ("{chr}", chromosome.as_deref(), "give the locus a `region`"),
                ("{locus}", Some(&*locus.name), ""),
            ] {
                if value.is_none() && shown.contains(placeholder) {
                    let cause =
                        format!("`{placeholder}` stands for nothing at the locus `{}`", locus.name);
                    return Err(place.at("ld").error(cause).remedy(remedy));
                }
                shown = shown.replace(placeholder, value.unwrap_or_default());
            }
            Ok(InputPath::new(analysis.folder(), &shown))
        };
        Ok(match ld {
            Ld::Genotypes(prefix) => Self::Genotypes(path(prefix)?),
            Ld::Matrix { file, variants } => Self::Matrix {
                file: path(file)?,
                variants: variants.as_ref().map(path).transpose()?,
            },
        })
    }

    /// Refuses files that are not there, in the words of the spec.
    pub(super) fn check_exist(&self, place: &Place, locus: &Locus) -> Result<()> {
        let (file, variants) = match self {
            Self::Matrix { file, variants } => (file, variants),
            Self::Genotypes(typed) => return Genotypes::check_exist(&typed.full),
        };
        std::iter::once(file).chain(variants).try_for_each(|it| it.full.check_address())?;
        let Some(missing) = std::iter::once(file).chain(variants).find(|it| !it.full.exists())
        else {
            return Ok(());
        };
        let cause = format!("cannot find {}, the LD for the locus `{}`", missing.shown, locus.name);
        let remedy = "check the path; paths in a spec are relative to the spec's folder";
        Err(place.at("ld").error(cause).remedy(remedy))
    }

    /// The file that names the variants.
    pub fn variant_list(&self) -> &InputPath {
        let (Self::Matrix { variants: Some(path), .. }
        | Self::Matrix { file: path, .. }
        | Self::Genotypes(path)) = self;
        path
    }

    /// Refuses variants that a matrix's extract was not cut for, and tells any recording of them.
    pub fn ask_for(&self, traits: &[&[Variant]]) -> Result<()> {
        let Self::Matrix { file, variants } = self else { return Ok(()) };
        if let Some(recording) = file.full.recording() {
            recording.add_ld_read(&file.shown, variants.as_ref().map(|it| &*it.shown), traits);
        }
        let names = || traits.iter().copied().flatten().map(|variant| variant.name().into());
        file.full.ask(&self.matrix_parts()[0].1, || Coverage::of_ids(names(), None))
    }

    pub fn read(&self, traits: &[&[Variant]], panels: &Panels) -> Result<LocusLd> {
        self.ask_for(traits)?;
        match self {
            Self::Matrix { .. } => {
                let parts = self.matrix_parts();
                let opened = parts.iter().map(|(path, purpose)| path.full.for_purpose(purpose));
                let opened = opened.collect::<Result<Vec<_>>>()?;
                LocusLd::from_matrix(&opened[0], opened.get(1), traits)
            }
            Self::Genotypes(path) => LocusLd::from_genotypes(&path.full, traits, panels),
        }
    }

    /// A matrix and then any list of its variants, each with the purpose of its extract.
    pub fn matrix_parts(&self) -> Vec<(InputPath, Purpose)> {
        let Self::Matrix { file, variants } = self else { return Vec::new() };
        let of_matrix =
            Purpose::LdMatrix { variants: variants.as_ref().map(|it| it.shown.clone()) };
        let list =
            variants.clone().map(|list| (list, Purpose::LdVariants { matrix: file.shown.clone() }));
        [(file.clone(), of_matrix)].into_iter().chain(list).collect()
    }

    /// The files that hold individuals' genotypes. Exact LD from few people can give those away,
    /// so whatever reads them is a [`PrivateStep`](crate::resource::PrivateStep).
    pub fn genotype_files(&self) -> Vec<Resource> {
        match self {
            Self::Matrix { .. } => Vec::new(),
            Self::Genotypes(path) => Genotypes::files_at(&path.full),
        }
    }
}
