use super::Chunk;
use crate::diagnostic::Result;
use crate::parallel;

/// This many chunks are parsed while as many more are read.
const BATCH: usize = 16;

/// Parses chunks side by side, and hands the results to `take` in the order of the file.
/// Unlike [`parallel::in_order`], this holds no lock meanwhile, so `take` may use threads too.
pub fn parse_in_parallel<T: Send>(
    chunks: &mut (dyn Iterator<Item = Result<Chunk>> + Send),
    parse: &(dyn Fn(&Chunk) -> Result<T> + Sync),
    take: &mut dyn FnMut(T) -> Result<()>,
) -> Result<()> {
    let mut next_batch = || chunks.take(BATCH).collect::<Result<Vec<Chunk>>>();
    let mut batch = next_batch()?;
    while !batch.is_empty() {
        let (next, parsed) = parallel::join(&mut next_batch, || parallel::map(&batch, parse));
        for result in parsed {
            take(result?)?;
        }
        batch = next?;
    }
    Ok(())
}
