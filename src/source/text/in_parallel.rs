use rayon::prelude::*;

use super::Chunk;
use crate::diagnostic::Result;

/// This many chunks are parsed while as many more are read.
const BATCH: usize = 16;

/// Parses chunks side by side, and hands the results to `take` in the order of the file.
pub fn parse_in_parallel<T: Send>(
    chunks: &mut (dyn Iterator<Item = Result<Chunk>> + Send),
    parse: &(dyn Fn(&Chunk) -> Result<T> + Sync),
    take: &mut dyn FnMut(T) -> Result<()>,
) -> Result<()> {
    let mut next_batch = || chunks.take(BATCH).collect::<Result<Vec<Chunk>>>();
    let mut batch = next_batch()?;
    while !batch.is_empty() {
        let (next, parsed): (_, Vec<Result<T>>) =
            rayon::join(&mut next_batch, || batch.par_iter().map(parse).collect());
        for result in parsed {
            take(result?)?;
        }
        batch = next?;
    }
    Ok(())
}
