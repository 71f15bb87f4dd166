//! The sizes of cohort that the mixed model takes, and the memory that it needs for them.

use super::markers::BLOCK;
use crate::diagnostic::{Diagnostic, Result};
use crate::{memory, parallel};

/// Time grows with the cube of this, and memory with its square.
const MOST_INDIVIDUALS: usize = 20_000;
const MOST_COMPONENTS: usize = 100;
/// Up to this much memory is spent only to save time, where the computer has it to spare.
const SPARE_BYTES: usize = 400 << 20;

/// One half of a symmetric matrix with a row for each individual.
pub fn triangle_bytes(individuals: usize) -> usize {
    4 * individuals * individuals
}

/// One kinship while it is decomposed. Beside it is first the sum over the chromosome that is left
/// out, and later a few copies of a block of markers or of a locus.
fn task_bytes(individuals: usize) -> usize {
    let (triangle, block) = (triangle_bytes(individuals), 8 * individuals * BLOCK);
    2 * triangle + (triangle + block).max(6 * block)
}

pub fn tasks_at_once(individuals: usize) -> usize {
    let wanted = parallel::threads().max(SPARE_BYTES / triangle_bytes(individuals));
    wanted.min(memory::free_bytes() / task_bytes(individuals)).max(1)
}

/// Whether `count` sums of a chromosome may be kept, to save computing them again.
pub fn can_spare(individuals: usize, count: usize) -> bool {
    let triangle = triangle_bytes(individuals);
    count * triangle <= SPARE_BYTES && memory::free_bytes() / 2 > task_bytes(individuals) + triangle
}

/// Makes sure that the model can still be fitted once this many more `triangles` are held.
pub fn check_size(individuals: usize, triangles: usize) -> Result<()> {
    const OTHER_WAYS: &str = "write `model: linear` for unrelated individuals, or give summary \
                              statistics from REGENIE or BOLT-LMM as `file`";
    if individuals > MOST_INDIVIDUALS {
        return Err(Diagnostic::new(format!(
            "{individuals} individuals are more than the mixed model's limit of {MOST_INDIVIDUALS}"
        ))
        .remedy(OTHER_WAYS));
    }
    let bytes = triangles * triangle_bytes(individuals) + task_bytes(individuals);
    memory::require(bytes, &format!("the mixed model of {individuals} individuals"))
        .map_err(|error| error.remedy(format!("allow more memory, {OTHER_WAYS}")))
}

/// A partition holds every chromosome's kinship, and up to five square matrices.
pub fn check_partition(individuals: usize, chromosomes: usize) -> Result<()> {
    if chromosomes > MOST_COMPONENTS {
        return Err(Diagnostic::new(format!(
            "{chromosomes} chromosomes are more than the partition's limit of {MOST_COMPONENTS}"
        ))
        .remedy("give unplaced scaffolds the chromosome 0"));
    }
    let job = format!("the partition of {individuals} individuals by {chromosomes} chromosomes");
    memory::require((chromosomes + 10) * triangle_bytes(individuals), &job)
        .map_err(|error| error.remedy("allow more memory, or remove `partition`"))
}
