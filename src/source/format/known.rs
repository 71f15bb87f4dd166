//! The formats known by name. Each is a signature, and where it departs from the common names.

use std::sync::LazyLock;

use foldhash::HashSet;

use super::chromosome_codes::{Codes, GWAS_SSF_CODES, PLINK_CODES};
use crate::spec::Role::{self, *};

#[derive(Debug)]
pub struct KnownFormat {
    pub name: &'static str,
    /// Normalised names that must all be in the header.
    signature: &'static str,
    /// For each role, the first of these names that is there. An empty text leaves the role unfilled.
    pub columns: &'static [(Role, &'static str)],
    /// Whether the format settles which allele its effects count.
    pub is_signed: bool,
    /// The build of the published files. A copy may have been lifted, so only `init` uses this.
    pub usual_build: Option<&'static str>,
    pub scale: Scale,
    pub chromosome_codes: Codes,
    /// Whether the statistics that are read are conditional on other variants or traits.
    pub is_conditional: bool,
}

/// What a format's makers say of its effects. Only `init` and `check` use this, to advise.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scale {
    Unstated,
    /// Each trait was transformed to a standard normal.
    Standardised,
    /// From a linear model, even where the trait is binary.
    Linear,
}

const fn format(
    name: &'static str,
    signature: &'static str,
    columns: &'static [(Role, &'static str)],
) -> KnownFormat {
    KnownFormat {
        name,
        signature,
        columns,
        is_signed: true,
        usual_build: None,
        scale: Scale::Unstated,
        chromosome_codes: &[],
        is_conditional: false,
    }
}

impl KnownFormat {
    const fn on(self, build: &'static str) -> Self {
        Self { usual_build: Some(build), ..self }
    }

    const fn standardised(self) -> Self {
        Self { scale: Scale::Standardised, ..self }
    }

    const fn linear(self) -> Self {
        Self { scale: Scale::Linear, ..self }
    }

    const fn numbered(self, chromosome_codes: Codes) -> Self {
        Self { chromosome_codes, ..self }
    }

    const fn conditional(self) -> Self {
        Self { is_conditional: true, ..self }
    }

    const fn unsigned(self) -> Self {
        Self { is_signed: false, ..self }
    }

    /// The names that this format gives a role, if it departs from the common ones.
    pub fn names_for(&self, role: Role) -> Option<&'static str> {
        self.columns.iter().find(|(own, _)| *own == role).map(|(_, names)| *names)
    }
}

/// Any table that is in no known format.
pub const PLAIN_TABLE: &KnownFormat = &format("table", "", &[]).unsigned();

/// The first that fits is taken, so a format stands before any whose signature is part of its own.
#[rustfmt::skip]
const KNOWN: &[KnownFormat] = &[
    format("GWAS-VCF", "chrom pos ref alt es se lp ez", &[(Feature, "sample"), (Z, "ez"), (N, "ss"), (Cases, "nc")]),
    format("GWAS Catalog, harmonised", "hmchrom hmpos hmeffectallele", &[
        (Id, "hmrsid"), (Locator, ""), (Chromosome, "hmchrom"), (Position, "hmpos"),
        (EffectAllele, "hmeffectallele"), (OtherAllele, "hmotherallele"), (ReferenceAllele, ""), (AlternativeAllele, ""),
        (Beta, "hmbeta"), (OddsRatio, "hmoddsratio"), (CiLower, "hmcilower"), (CiUpper, "hmciupper"),
        (Se, "standarderror"), (P, "pvalue"), (Frequency, "hmeffectallelefrequency"), (Z, ""),
    ]).on("GRCh38").numbered(GWAS_SSF_CODES),
    format("GWAS-SSF, harmonised", "chromosome basepairlocation effectallele otherallele hmcode", GWAS_SSF).on("GRCh38").numbered(GWAS_SSF_CODES),
    format("GWAS-SSF", "chromosome basepairlocation effectallele otherallele standarderror", GWAS_SSF).numbered(GWAS_SSF_CODES),
    format("FinnGen SuSiE", "trait region v allele1 allele2", &[
        (Feature, "trait"), (FittedRegion, "region"),
        (ReferenceAllele, "allele1"), (AlternativeAllele, "allele2"), (EffectAllele, ""), (OtherAllele, ""),
    ]).on("GRCh38"),
    format("eQTL Catalogue SuSiE", "moleculartraitid region lbfvariable1", &[(FittedRegion, "region")]).on("GRCh38"),
    format("eQTL Catalogue", "moleculartraitid ref alt ac an", &[(AlleleNumber, "an"), (AlleleCount, "ac")]).on("GRCh38").standardised(),
    format("tensorQTL", "phenotypeid variantid pvalnominal slope", &[]),
    format("GTEx (FastQTL)", "geneid variantid pvalnominal slope", &[
        (Feature, "geneid"), (Id, "rsid rsiddbsnp155grch38p13 rsiddbsnp151grch38p7 rsiddbsnp147grch37p13"),
    ]).standardised(),
    format("QTLtools", "pheid varid varchr varfrom", &[]).unsigned(),
    format("PLINK 2", "chrom id a1 obsct", &[(OtherAllele, "omitted ax"), (AlternativeAllele, "alt alt1")]),
    format("PLINK 1", "chr snp bp nmiss", &[(N, "nmiss")]).numbered(PLINK_CODES),
    format("PLINK 1", "chr snp bp a1 fa fu", &[]).numbered(PLINK_CODES),
    // Its N counts studies.
    format("PLINK 1 meta-analysis", "snp n p pr q i", &[(N, "")]).numbered(PLINK_CODES),
    format("REGENIE (also UKB-PPP)", "chrom genpos allele0 allele1 log10p", &[(Position, "genpos")]),
    format("SAIGE, conditional", "allele1 allele2 afallele2 betac sec", SAIGE_CONDITIONAL).conditional(),
    format("SAIGE, conditional", "allele1 allele2 afallele2 betacond second", SAIGE_CONDITIONAL).conditional(),
    format("SAIGE", "allele1 allele2 afallele2", SAIGE),
    format("SAIGE", "allele1 allele2 acallele2", SAIGE),
    format("BOLT-LMM", "allele1 allele0 pboltlmminf", BOLT_LMM).linear(),
    format("BOLT-LMM", "allele1 allele0 plinreg", BOLT_LMM).linear(),
    format("GEMMA", "rs ps allele1 allele0", &[(P, "pwald plrt pscore")]).linear(),
    format("METAL", "markername allele1 allele2 direction", METAL),
    format("METAL", "markername allele1 allele2 stderr", METAL),
    format("METAL", "markername allele1 allele2 zscore", METAL),
    format("METAL", "allele1 allele2 effect stderr", METAL),
    format("METAL", "allele1 allele2 freq1 direction", METAL),
    // Beside its own results it repeats the Z of the study that went in.
    format("MTAG", "mtagbeta mtagse", &[(Beta, "mtagbeta"), (Se, "mtagse"), (Z, "mtagz"), (P, "mtagpval"), (Frequency, "frq metafreq")]),
    // Its `all_meta_N` counts studies.
    format("COVID-19 HGI", "allinvvarmetabeta allinvvarmetasebeta", &[
        (Beta, "allinvvarmetabeta"), (Se, "allinvvarmetasebeta"), (P, "allinvvarmetap"), (Frequency, "allmetaaf"),
        (N, "allmetasamplen"), (Cases, "allinvvarmetacases"), (Controls, "allinvvarmetacontrols"),
    ]),
    format("FinnGen", "chrom pos ref alt sebeta afalt", &[]).on("GRCh38"),
    // The T of fastGWA-GLMM is a score.
    format("fastGWA", "chr snp pos a1 a2 af1", &[(Z, "")]).numbered(PLINK_CODES),
    format("Pan-UKB", "chr pos ref alt betametahq", &[
        (Beta, "betametahq"), (Se, "semetahq"), (NegLog10P, "neglog10pvalmetahq"),
        (Frequency, "afmetahq"), (CaseFrequency, "afcasesmetahq"), (ControlFrequency, "afcontrolsmetahq"),
    ]).on("GRCh37"),
    format("Pan-UKB", "chr pos ref alt betameta semeta lowconfidenceeur", &[
        (Beta, "betameta"), (Se, "semeta"), (NegLog10P, "neglog10pvalmeta"),
        (Frequency, "afmeta"), (CaseFrequency, "afcasesmeta"), (ControlFrequency, "afcontrolsmeta"),
    ]).on("GRCh37"),
    format("Pan-UKB", "chr pos ref alt lowconfidenceeur", &[]).on("GRCh37"),
    format("Neale lab", "variant minorallele ncompletesamples", &[]).on("GRCh37").linear(),
    format("deCODE", "chrom pos name effectallele otherallele impmaf", &[]).on("GRCh38"),
    format("eQTLGen", "snpchr snppos assessedallele zscore gene", &[(Feature, "gene")]).on("GRCh37"),
    format("MetaBrain", "gene snpeffectallele metabeta metase", &[
        (Feature, "gene"), (Beta, "metabeta"), (Se, "metase"), (P, "metap"), (N, "metapn"),
    ]),
    // Rounds after the first are conditional on its lead variants.
    format("OneK1K", "a1 a2 a2freqonek1k spearmansrho", &[
        (Feature, "geneid gene"), (EffectAllele, "a2"), (OtherAllele, "a1"), (Frequency, "a2freqonek1k"), (Test, "round"),
    ]).on("GRCh37"),
    format("SNPTEST", "allelea alleleb frequentistaddse1", &[
        (Beta, "frequentistaddbeta1"), (Se, "frequentistaddse1"),
        (P, "frequentistaddpvalue frequentistaddwaldpvalue1 frequentistaddlrtpvalue"),
        (Frequency, "allmaf"), (N, "alltotal"), (Cases, "casestotal"), (Controls, "controlstotal"),
    ]),
    format("GWAMA", "rsnumber referenceallele otherallele nstudies", &[(EffectAllele, "referenceallele")]),
    format("RAREMETAL", "chrom pos ref alt pooledaltaf effectsize", &[]),
    format("RVTESTS", "chrom pos ref alt ustat alteffsize", &[]),
    format("EPACTS", "chrom end markerid ns callrate", &[(Position, "begin beg"), (N, "ns")]),
    // Its `weight` is a burden test's.
    format("GENESIS", "variantid chr pos nobs scorese", &[(Weight, "")]),
    format("Matrix eQTL", "snp gene tstat pvalue", &[(Feature, "gene")]).unsigned(),
    format("SMR", "snp probe probechr probebp b se", &[(Feature, "probe")]),
    // Its Bayes factors are for inclusion in a model of several variants.
    format("FINEMAP", "rsid allele1 allele2 beta se prob log10bf", &[(Log10Bf, "")]).unsigned(),
    // mtCOJO, which adjusts for other traits, names its columns in the same way.
    format("GCTA-COJO, conditional", "snp b se bc bcse", &[(Beta, "bc"), (Se, "bcse"), (P, "pc bcpval")]).conditional().numbered(PLINK_CODES),
    format("GCTA-COJO", "snp a1 a2 freq b se p n", &[]),
    format("LDSC", "snp a1 a2 z n", &[]),
];

/// Its `ref_allele` holds `EA` or `OA`.
const GWAS_SSF: &[(Role, &str)] =
    &[(Position, "basepairlocation"), (ReferenceAllele, "refallele"), (AlternativeAllele, "")];

/// `Tstat` is a score.
const SAIGE: &[(Role, &str)] =
    &[(EffectAllele, "allele2"), (OtherAllele, "allele1"), (Z, ""), (P, "pvalue")];

const SAIGE_CONDITIONAL: &[(Role, &str)] = &[
    (EffectAllele, "allele2"),
    (OtherAllele, "allele1"),
    (Z, ""),
    (Beta, "betac betacond"),
    (Se, "sec second"),
    (P, "pvaluec pvaluecond"),
];

/// `GENPOS` is a map distance, and the effects go with the infinitesimal model's p.
const BOLT_LMM: &[(Role, &str)] = &[(Position, "bp pos"), (P, "pboltlmminf plinreg")];

/// `Weight` is a sample size, and `log(P)` is to base 10.
const METAL: &[(Role, &str)] = &[
    (EffectAllele, "allele1"),
    (OtherAllele, "allele2"),
    (NegLog10P, "logp log10p"),
    (N, "totalsamplesize ntotal totaln n weight"),
    (Weight, ""),
];

/// The formats that fit a header's normalised names, the closest first.
pub fn recognise(names: &[String]) -> impl Iterator<Item = &'static KnownFormat> {
    KNOWN.iter().filter(|format| {
        format.signature.split(' ').all(|needed| names.iter().any(|name| name == needed))
    })
}

/// Whether any format uses this normalised name.
pub fn mentions(name: &str) -> bool {
    static NAMES: LazyLock<HashSet<&str>> = LazyLock::new(|| {
        let lists = KNOWN.iter().flat_map(|format| {
            format.columns.iter().map(|(_, names)| *names).chain([format.signature])
        });
        lists.flat_map(str::split_ascii_whitespace).collect()
    });
    NAMES.contains(name)
}
