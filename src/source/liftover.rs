//! Carries positions to another build, by a chain file in UCSC's format.

use foldhash::HashMap;

use super::chain_file::{ChainBlock, ChainFile, ChainTarget, Destination};
use crate::diagnostic::Result;
use crate::genome::{Build, Chromosome, Intervals, Reference, Variant};
use crate::resource::Resource;
use crate::spec::SourceSpec;

/// A variant this close to a mapped block is taken to belong to the same locus.
const NEARBY: u32 = 100_000;

#[derive(Debug)]
pub struct Chain {
    /// Chromosome 23 is kept apart from X, and 24 from Y, in case the chain has both.
    blocks: HashMap<(Chromosome, bool), Intervals<Destination>>,
    targets: Vec<ChainTarget>,
    /// The builds that it leads from and to, where the lengths of their chromosomes tell.
    from: Option<Build>,
    pub to: Option<Build>,
}

/// Where a position lies on the other build.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lifted<'a> {
    pub chromosome: &'a Chromosome,
    pub position: u32,
    /// False for a position in a gap, which is only placed near its neighbours.
    pub is_exact: bool,
    is_reverse: bool,
}

impl Lifted<'_> {
    /// A variant that does not map loses its position but stays in its locus, so that
    /// its evidence counts as lost and is not silently forgotten.
    fn apply(lifted: Option<Self>, mut variant: Variant) -> Variant {
        let exact = lifted.filter(|lifted| lifted.is_exact);
        if exact.is_none() && variant.ids().next().is_none() {
            variant.add_id(&variant.name());
        }
        variant.chromosome = exact.map(|lifted| lifted.chromosome.clone());
        variant.position = exact.map(|lifted| lifted.position);
        if let Some(lifted) = exact.filter(|lifted| lifted.is_reverse) {
            variant.alleles = variant.alleles.on_other_strand();
            // The first base of the reference allele has become its last.
            let [effect, other] = variant.alleles.lengths();
            let length = match variant.alleles.reference {
                Some(Reference::Effect) => effect,
                Some(Reference::Other) => other,
                None => effect.min(other),
            };
            variant.position = lifted.position.checked_sub(length.saturating_sub(1) as u32);
        }
        variant
    }
}

impl Chain {
    /// The chain that a source's `liftover` names.
    pub fn of(source: &SourceSpec) -> Result<Option<Self>> {
        Self::starting_from(source, source.build.as_ref())
    }

    /// As [`Self::of`], for a source that is known to be on `build`.
    pub fn starting_from(source: &SourceSpec, build: Option<&Build>) -> Result<Option<Self>> {
        let Some(file) = &source.liftover else { return Ok(None) };
        let chain = Self::read(&file.full)?;
        if let Some((own, from)) = build.zip(chain.from.as_ref())
            && own.is_human()
            && own != from
        {
            let cause = format!(
                "the chain {} starts from build {from}, but `{}` is on {own}",
                file.shown, source.name
            );
            return Err(source.place.at("liftover").error(cause).remedy(format!(
                "give a chain that leads from {own} to the other sources' build, or correct `build`"
            )));
        }
        Ok(Some(chain))
    }

    fn read(path: &Resource) -> Result<Self> {
        let ChainFile { blocks, targets, from, to, .. } = ChainFile::read(path)?;
        let blocks = blocks.into_iter().map(|(on, blocks)| (on, Intervals::new(blocks))).collect();
        Ok(Self { blocks, targets, from, to })
    }

    /// A variant on the other build, with the site that decides which loci hold it.
    pub fn carry(&self, variant: Variant) -> (Variant, Option<(Chromosome, u32)>) {
        let lifted =
            variant.site().and_then(|(chromosome, position)| self.lift(chromosome, position));
        (Lifted::apply(lifted, variant), lifted.map(|it| (it.chromosome.clone(), it.position)))
    }

    /// Where chains overlap, the one with the best score decides.
    pub fn lift(&self, chromosome: &Chromosome, position: u32) -> Option<Lifted<'_>> {
        let spelled = |is_lettered| self.blocks.get(&(chromosome.clone(), is_lettered));
        let blocks =
            spelled(chromosome.is_lettered()).or_else(|| spelled(!chromosome.is_lettered()))?;
        let score = |block: &ChainBlock| self.targets[block.value.target].score;
        let exact = blocks.overlapping([position; 2]).max_by(|a, b| score(a).total_cmp(&score(b)));
        let nearest_in = |block: &ChainBlock| position.clamp(block.start, block.end);
        let distance = |block: &&ChainBlock| nearest_in(block).abs_diff(position);
        let beside =
            || blocks.beside(position).min_by_key(distance).filter(|it| distance(it) <= NEARBY);
        let block = exact.or_else(beside)?;
        let target = &self.targets[block.value.target];
        let along = block.value.start + (nearest_in(block) - block.start);
        // On the reverse strand, the file counts from the chromosome's other end.
        let position = if target.is_reverse {
            target.length.checked_sub(along)?
        } else {
            along.checked_add(1)?
        };
        Some(Lifted {
            chromosome: &target.chromosome,
            position,
            is_exact: exact.is_some(),
            is_reverse: target.is_reverse,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn gaps_and_reverse_strands() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let text = "chain 9 chr1 900 + 100 130 chr1 1000 + 200 225 1\n10 10 5\n10\n\nchain 9 chr2 \
                    900 + 0 10 chr5 1000 - 20 30 2\n10\n";
        std::fs::write(file.path(), text).unwrap();
        let chain = Chain::read(&file.path().into()).unwrap();
        let lift = |name, position| {
            chain
                .lift(&Chromosome::parse(name).unwrap(), position)
                .filter(|lifted| lifted.is_exact)
                .map(|lifted| lifted.position)
        };
        assert_eq!(
            [100, 101, 110, 111, 121].map(|position| lift("1", position)),
            [None, Some(201), Some(210), None, Some(216)]
        );
        assert_eq!([1, 10].map(|position| lift("2", position)), [Some(980), Some(971)]);
    }
}
