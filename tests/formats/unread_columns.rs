//! No column that matters is passed over in silence.

use crate::formats::study::{HEADER, QUANTITATIVE, VARIANTS, assert_is, project, table, table_of};

/// The study's statistics under the last two of `names`, after other statistics under the two before.
fn with_two_models(names: &str) -> String {
    table_of(names, |index| {
        let (id, position, effect, other, beta, se) = VARIANTS[index];
        format!("{id} 1 {position} {other} {effect} 0.2 0.01 0.07 {beta} {se}")
    })
}

#[test]
fn conditional_statistics_of_a_known_format_are_read() {
    for (names, marginal) in [
        ("SNP Chr bp A2 A1 freq b se bC bC_se", "{beta: b}"),
        ("MarkerID CHR POS Allele1 Allele2 AF_Allele2 BETA SE BETA_c SE_c", "{beta: BETA}"),
    ] {
        let conditional = project(with_two_models(names), QUANTITATIVE);
        assert_is(&conditional.results()[0], 0..6);
        assert!(conditional.succeed("check analysis.yaml").contains("conditional on other"));
        let mapped =
            project(with_two_models(names), &format!("{QUANTITATIVE}, columns: {marginal}"));
        assert!(crate::common::number(&mapped.results()[0], "ln_L1") < 1.0, "{names}");
    }
}

/// The first `columns` map in a message.
fn map_in(message: &str) -> &str {
    let start = message.find("columns: {").unwrap_or_else(|| panic!("{message}"));
    message[start..].split('`').next().unwrap()
}

#[test]
fn the_map_that_a_refusal_prints_gives_the_right_answer() {
    for text in [
        with_two_models("SNP CHR BP NEA EA eaf beta se beta_cond se_cond"),
        with_two_models("SNP Chr bp A2 A1 freq b se bJ bJ_se"),
        table().replace("BETA\tSE", "Effect (per allele)\tRobustError"),
    ] {
        let message = project(&text, QUANTITATIVE).refuse("build analysis.yaml");
        let mended = project(&text, &format!("{QUANTITATIVE}, {}", map_in(&message)));
        assert_is(&mended.results()[0], 0..6);
    }
}

#[test]
fn a_column_that_might_fill_a_missing_role_is_named() {
    let text = table().replace('\n', "\t0.2\t900\n").replacen("0.2\t900", "Freq_in_cohort\tN", 1);
    let message = project(text, "type: quantitative").refuse("build analysis.yaml");
    assert!(message.contains("{frequency: Freq_in_cohort}"), "{message}");
    let text = table().replace("\tEA\tNEA", "\tallele_tested\tallele_not_tested");
    let said = project(text, QUANTITATIVE).succeed("check analysis.yaml");
    assert!(said.contains("effect_allele: allele_tested"), "{said}");
}

#[test]
fn a_column_of_misspelt_numbers_is_refused() {
    let text = table_of(&format!("{}\tP", HEADER.replace("BETA", "Effect")), |index| {
        let (id, position, effect, other, beta, se) = VARIANTS[index];
        format!("{id}\t1\t{position}\t{effect}\t{other}\t{beta}*\t{se}\t0.5")
    });
    let message = project(text, QUANTITATIVE).refuse("build analysis.yaml");
    assert!(message.contains("holds `0.05*`"), "{message}");
}

#[test]
fn no_control_character_of_a_file_reaches_the_terminal() {
    let named = "\u{1b}[2J\u{202e}x\u{9b}";
    let text = table().replace('\n', &format!("\t{named}\n")).replacen(named, "gene_id", 1);
    let (sound, bad) =
        (project(&text, QUANTITATIVE), project(text.replace("0.09", named), QUANTITATIVE));
    for said in [sound.succeed("check analysis.yaml"), bad.refuse("build analysis.yaml")] {
        assert!(
            said.contains("[2J") && !said.contains(['\u{1b}', '\u{202e}', '\u{9b}']),
            "{said:?}"
        );
    }
}

#[test]
fn a_refusal_at_a_limit_names_it() {
    for (text, limit) in [
        (table().replacen('\n', &("\tx".repeat(30_000) + "\n"), 1), "limit of 20000"),
        (table().replace("100300", "5000000000"), "limit of 4,294,967,295"),
        ("A title\n".repeat(300) + &table(), "limit of 200 lines"),
    ] {
        let message = project(text, QUANTITATIVE).refuse("build analysis.yaml");
        assert!(message.contains(limit), "{message}");
    }
}
