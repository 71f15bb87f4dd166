//! The extracts of LD matrices, each with its list of variants.

use std::io::Write;
use std::path::Path;

use crate::diagnostic::Result;
use crate::genome::Variant;
use crate::plan::LdFiles;
use crate::resource::{Coverage, Extract, Resource};
use crate::source::ld::MatrixCut;
use crate::spec::InputPath;

/// Cuts a matrix to the variants that these traits have.
pub fn cut(
    file: InputPath,
    variants: Option<InputPath>,
    traits: &[Vec<Variant>],
    folder: &Path,
) -> Result<Vec<(InputPath, Extract)>> {
    let parts = LdFiles::Matrix { file, variants }.matrix_parts();
    let from = parts
        .iter()
        .map(|(path, purpose)| path.full.for_purpose(purpose))
        .collect::<Result<Vec<_>>>()?;
    let is_from_an_extract = parts.iter().any(|(path, _)| path.full.whole().is_none());
    let write = |cut: &MatrixCut<'_>| -> Result<(Vec<Extract>, bool)> {
        let names = traits.iter().flatten().map(|variant| variant.name().into());
        let covers = if cut.is_whole() && !is_from_an_extract {
            Coverage::of_everything()
        } else {
            Coverage::of_ids(names, None)
        };
        let extract =
            |nth: usize, covers, contents: &mut dyn FnMut(&mut dyn Write) -> Result<()>| {
                let (path, purpose) = &parts[nth];
                Extract::write(folder, &path.shown, purpose.clone(), covers, Some("gz"), contents)
            };
        let mut has_negative = false;
        let mut extracts = vec![extract(0, covers, &mut |out| {
            has_negative = cut.write_matrix(out)?;
            Ok(())
        })?];
        // The matrix's coverage speaks for its list of variants too.
        if parts.len() > 1 {
            extracts.push(extract(1, Coverage::default(), &mut |out| cut.write_variants(out))?);
        }
        Ok((extracts, has_negative))
    };
    let cut = MatrixCut::new(&from[0], from.get(1), traits)?;
    let (mut extracts, has_negative) = write(&cut)?;
    // A part without a negative value would be taken for r², and one with fewer names may be
    // matched in another way. The whole matrix is kept then.
    let written = Vec::from_iter(extracts.iter().map(|it| Resource::from(folder.join(&it.file))));
    let is_faithful = || {
        let read_back = MatrixCut::new(&written[0], written.get(1), traits);
        has_negative && read_back.is_ok_and(|it| cut.is_aligned_like(&it, traits))
    };
    if !cut.is_whole() && !is_faithful() {
        extracts = write(&cut.whole())?.0;
    }
    Ok(parts.into_iter().map(|(path, _)| path).zip(extracts).collect())
}
