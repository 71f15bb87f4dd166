//! The column names in common use, whatever tool wrote them.

use std::sync::LazyLock;

use foldhash::HashMap;

use crate::spec::Role::{self, *};

/// A name without its case and punctuation: `#CHROM` is `chrom`, and `p.value` is `pvalue`.
pub fn normalised(name: &str) -> String {
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// For each role, groups of names, the most trusted first. Two columns from one group are ambiguous.
#[rustfmt::skip]
const COMMON: &[(Role, &[&str])] = &[
    (Feature, &[
        "feature featureid moleculartraitid phenotypeid pheid",
        "probeid probe probename proteinid seqid somamerid traitid cpg cpgid peakid",
        GENE_IDS,
        "phenotype pheno trait",
        ANNOTATIONS,
    ]),
    (Tissue, &["tissue tissuename tissuelabel tissueid tissuesitedetailid celltype cellline biosample"]),
    (Id, &[
        "id rsid rsids rs rsnumber rsnum snp snps snpid snpname snprsid rsidukbb marker markername markerid
         variant variantid varid variantname dbsnp dbsnpid dbsnprsid cptid uniqid uniqueid
         chrposid chrposrefalt chrposa1a2 predictor sid vid",
        "name locus",
    ]),
    (Locator, &["locator"]),
    (Chromosome, &[
        "snpchr snpchrom snpchromosome chrsnp varchr variantchr variantchrom variantchromosome",
        "chromosome chr chrom chrm chromo chrid chrname chrnum chrc chromosomename chromsome",
        "contig seqnames",
    ]),
    (Position, &[
        "snppos snpbp snpposition snpchrpos possnp variantpos varpos variantposition varfrom",
        "position pos bp basepairlocation basepairposition basepair bppos posbp positionbp
         physpos physicalposition ps",
        "genpos coordinate chrpos chrompos chrbp chrposition",
    ]),
    (EffectAllele, &[
        "effectallele ea effallele testedallele testallele codedallele coded assessedallele alleleassessed
         countedallele incallele alleleeffect snpeffectallele a1effect effectalleleea",
        "riskallele refa",
        "a1 allele1 alleleb",
    ]),
    (OtherAllele, &[
        "otherallele oa nea noneffectallele noneffallele noncodedallele noncoded nontestedallele decallele
         nonriskallele baselineallele alleleother a2other otheralleleoa",
        "a2 allele2 a0 allele0 allelea",
    ]),
    (ReferenceAllele, &["ref refallele referenceallele reference"]),
    (AlternativeAllele, &["alt altallele alternativeallele alternateallele alternate"]),
    (Alleles, &["alleles snpalleles snptype allelepair refalt a1a2"]),
    (Beta, &[
        "beta effectbeta betaeffect b effect effects effectsize es est estimate slope logor lnor logodds logoddsratio
         loghr regressionslope betahat coef coefficient effecta1 alteffsize effectalt betafixed",
        "stdbeta",
    ]),
    (OddsRatio, &["oddsratio or ora1 hazardratio hr orfixed"]),
    (Se, &[
        "se stderr stderror standarderror sebeta betase slopese seslope effectse seeffect effectsizese
         logorse selogor lnorse selnor logoddsse stderrlogor stderrbeta estse sefixed",
        "sedgc segc effectsizesd",
    ]),
    (Variance, &["varbeta betavar"]),
    (CiLower, &[
        "cilower l95 lci lci95 lower95 lowerci ci95l or95l orlower orl95 beta95l lower95ci ci95lower
         cilow 95cilower",
    ]),
    (CiUpper, &[
        "ciupper u95 uci uci95 upper95 upperci ci95u or95u orupper oru95 beta95u upper95ci ci95upper
         cihigh 95ciupper",
    ]),
    (Z, &["z zscore zstat zvalue zval zstatistic overallzscore", TEST_STATISTICS]),
    (ChiSquared, &["chisquared chisq chi2 chisquare"]),
    (P, &[
        "p pval pvalue pvalues pvalnominal nominalp nompval nominalpvalue pvaluenominal pfixed",
        "pwald waldp pboltlmminf pdgc gcpvalue pvaluegc pvalueassociation",
        "prt prz plrt pscore scorepval pboltlmm",
    ]),
    (NegLog10P, &[
        "neglog10p neglog10pvalue neglog10pval log10p log10pvalue log10pval mlogp mlog10p minuslog10p
         minuslog10pval minuslog10pvalue nlog10p neglogp neglogpvalue pvalueneglog10 lp",
    ]),
    (Frequency, &[
        "frequency eaf effectallelefrequency effectallelefreq effectaf a1freq freq1 freqa1 a1frq frqa1
         af1 afallele2 altfreq altaf afalt altallelefreq pooledaltaf codedallelefreq freqtestedallele
         freqeffectallele codedaf afcodedall snpeffectallelefreq",
        "af freq frq allelefrequency allelefreq refallelefrequency raf",
        SECOND_ALLELE_FREQUENCIES,
        "maf minoraf minorallelefrequency minorallelefreq impmaf",
    ]),
    (CaseFrequency, &["casefrequency fa fcas afcase afcases caseaf afaltcases"]),
    (ControlFrequency, &["controlfrequency fu fcon afctrl afcontrols controlaf afaltcontrols"]),
    (N, &[
        "n samplesize nsamples nsample ntotal totaln totalsamplesize obsct nobs nanalyzed numsamples
         nrsamples ncompletesamples ninformative",
    ]),
    (Cases, &["cases ncase ncases nca ncas casen numcases nscase"]),
    (Controls, &["controls ncontrol ncontrols nctrl nco ncon controln numcontrols nsctrl"]),
    (Bf, &["bf bayesfactor abf"]),
    (LnBf, &["lnbf lbf labf lnbayesfactor"]),
    (Log10Bf, &["log10bf log10bayesfactor log10abf"]),
    (Weight, &["weight priorweight"]),
    (Test, &["test"]),
    (TestStatus, &["teststatus"]),
    (FittedRegion, &["fittedregion"]),
];

/// Usually a Wald statistic, but some tools put a chi-squared or a raw score under these names.
pub const TEST_STATISTICS: &str = "tstat t tvalue tstatistic torzstat stat statistic";

/// A table that gives the second allele's frequency may well count that allele too.
pub const SECOND_ALLELE_FREQUENCIES: &str = "a2freq freqa2 a2frq frqa2 freq2 af2";

/// Openings of a frequency's name, after which comes its panel, as in `Freq.A1.1000G.EUR`.
pub const PANEL_FREQUENCIES: &str = "eaf freqa1 freq1 freqallele1 freqtestedallele effectallelefreq freqeur freq1000 freq1kg freqhapmap";

/// These name a row's molecular trait in a QTL file, but merely the nearest gene in a GWAS.
pub const ANNOTATIONS: &str = "transcriptid protein gene genename genesymbol symbol hgncsymbol";
/// Beside a column of features these give its gene symbol, the most trusted first.
pub const SYMBOLS: &str =
    "symbol genesymbol hgncsymbol mgisymbol externalgenename genename hgncname hgnc genesym gene";
/// Beside a column of features these may name a tissue, or may only describe the variant.
pub const VAGUE_TISSUES: &str = "qtlgroup context dataset datasetid condition cell cluster";
/// These are seldom an annotation.
pub const GENE_IDS: &str = "geneid ensemblid ensg ensemblgeneid";

/// Affixes of statistics that were adjusted for other variants, as in `beta_cond`.
pub const CONDITIONAL: &str = "c cond conditional conditioned cojo j joint";

/// Only a QTL file has these.
pub const QTL_MARKS: &str =
    "tssdistance startdistance tss slope pvalnominal genechr genepos genestart tissue celltype";

pub fn is_in(group: &str, name: &str) -> bool {
    group.split_ascii_whitespace().any(|member| member == name)
}

/// The role that a normalised name usually has, and the number of its group.
pub fn rank(name: &str) -> Option<(Role, usize)> {
    static RANKS: LazyLock<HashMap<&str, (Role, usize)>> = LazyLock::new(|| {
        let groups = COMMON.iter().flat_map(|&(role, groups)| {
            groups.iter().enumerate().map(move |(number, group)| (group, (role, number)))
        });
        groups
            .flat_map(|(group, rank)| group.split_ascii_whitespace().map(move |name| (name, rank)))
            .collect()
    });
    RANKS.get(name).copied()
}

pub fn usual_role(name: &str) -> Option<Role> {
    rank(name).map(|(role, _)| role)
}

/// As [`usual_role`], for a name as a file writes it.
pub fn role_of_name(name: &str) -> Option<Role> {
    usual_role(&normalised(name))
}

/// The number of a SuSiE `lbf_variable` column, from its normalised name.
pub fn signal_number(name: &str) -> Option<u16> {
    name.strip_prefix("lbfvariable")?.parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_name_has_two_roles() {
        for &(role, groups) in COMMON {
            for name in groups.iter().flat_map(|group| group.split_ascii_whitespace()) {
                assert_eq!(usual_role(name), Some(role), "{name}");
            }
        }
    }

    #[test]
    fn keys_of_the_map_are_headers_too() {
        // The first three are too vague to take unasked, and a `symbol` alone is the feature.
        let vague = [Variance, AlleleNumber, AlleleCount, Symbol];
        for &role in Role::ALL.iter().filter(|role| !vague.contains(role)) {
            assert_eq!(usual_role(&normalised(role.key())), Some(role));
        }
    }
}
