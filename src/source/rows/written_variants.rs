//! Variants as a file writes them. A QTL file repeats each one for every gene, and building it
//! once a locus is most of what makes reading one fast.

use serde::{Deserialize, Serialize};

use super::identity::{NAMING_ROLES, Naming};
use super::interner::{Interner, Keys, unpack};
use super::placer::RowPlacer;
use super::record::Record;
use crate::genome::{Chromosome, Variant};
use crate::source::format::{EffectFrequency, Layout};
use crate::source::liftover::Chain;
use crate::spec::Role;

/// A variant may be written more than once.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct WrittenVariants {
    contexts: Vec<Context>,
    /// A key's number holds the index of its context, and then its position or 0.
    keys: Keys,
    /// For each key, the effect allele's frequency or NaN. Empty if the file does not give it.
    frequencies: Vec<f32>,
}

/// What many keys have in common.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Context {
    chromosome: Option<Chromosome>,
    /// Which of [`NAMING_ROLES`] a key has a field for.
    roles: [bool; NAMING_ROLES.len()],
}

impl Context {
    fn is_same(&self, other: &Self) -> bool {
        let is_lettered = |context: &Self| context.chromosome.as_ref().map(Chromosome::is_lettered);
        (&self.chromosome, is_lettered(self), self.roles)
            == (&other.chromosome, is_lettered(other), other.roles)
    }
}

fn number(context: usize, position: u32) -> u64 {
    (context as u64) << 32 | u64::from(position)
}

impl WrittenVariants {
    /// Before any liftover.
    pub fn chromosomes(&self) -> impl Iterator<Item = &Chromosome> {
        self.contexts.iter().filter_map(|context| context.chromosome.as_ref())
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.contexts) + self.keys.bytes() + size_of_val(&*self.frequencies)
    }

    pub fn variants(&self, chain: Option<&Chain>) -> Vec<Variant> {
        (0..self.keys.len()).map(|index| self.variant(index, chain)).collect()
    }

    /// The variants of all the lists, and each list's indices of them. Where repeats are usual, a
    /// variant is built only once for each way of writing it.
    pub fn of_all(
        lists: &[&Self],
        layout: &Layout,
        chain: Option<&Chain>,
    ) -> (Vec<Variant>, Vec<Vec<u32>>) {
        let (mut contexts, mut known) = (Vec::<&Context>::new(), Interner::default());
        let (mut firsts, mut indices) = (Vec::new(), Vec::new());
        let has_repeats = repeats_variants(layout);
        for &list in lists {
            let mut joined = Vec::new();
            for own in &list.contexts {
                let place = contexts.iter().rposition(|other| own.is_same(other));
                joined.push(place.unwrap_or(contexts.len()));
                if place.is_none() {
                    contexts.push(own);
                }
            }
            let mut of_list = Vec::with_capacity(list.keys.len());
            for index in 0..list.keys.len() {
                let mut found = firsts.len();
                if has_repeats {
                    let (own, fields) = list.keys.get(index);
                    let number = number(joined[(own >> 32) as usize], own as u32);
                    found = known.index_of(number, std::iter::once(fields), []);
                }
                if found == firsts.len() {
                    firsts.push((list, index));
                }
                of_list.push(found as u32);
            }
            indices.push(of_list);
        }
        (firsts.iter().map(|(list, index)| list.variant(*index, chain)).collect(), indices)
    }

    #[inline]
    fn variant(&self, index: usize, chain: Option<&Chain>) -> Variant {
        let (number, mut packed) = self.keys.get(index);
        let Context { chromosome, roles } = &self.contexts[(number >> 32) as usize];
        let mut fields: [&[u8]; NAMING_ROLES.len()] = Default::default();
        for (field, _) in fields.iter_mut().zip(roles).filter(|(_, is_there)| **is_there) {
            *field = unpack(&mut packed).unwrap_or_default();
        }
        let position = Some(number as u32).filter(|&position| position > 0);
        let mut variant = Naming(fields).variant(chromosome.clone(), position);
        variant.effect_frequency =
            self.frequencies.get(index).copied().filter(|it| (0.0..=1.0).contains(it));
        match chain {
            Some(chain) => chain.carry(variant).0,
            None => variant,
        }
    }
}

/// Whether the file has features, each of which names the variants again. Elsewhere a repeat is too
/// rare to be worth looking for at each row.
fn repeats_variants(layout: &Layout) -> bool {
    layout.columns.has_any(&[Role::Feature, Role::Tissue, Role::FittedRegion])
}

/// The columns of one file that name a variant, besides its place.
pub(super) struct NamingColumns {
    roles: [bool; NAMING_ROLES.len()],
    columns: Vec<usize>,
    /// Beside columns of alleles, a locator only fills their gaps and need not be compared.
    compared: usize,
    frequency: Option<EffectFrequency>,
    has_repeats: bool,
}

impl NamingColumns {
    pub fn of(layout: &Layout) -> Self {
        let columns = &layout.columns;
        let roles = NAMING_ROLES.map(|role| columns.has(role));
        let has_spare_locator = columns.has(Role::Locator)
            && columns.has_any(&[Role::AlternativeAllele, Role::OtherAllele]);
        let columns = Vec::from_iter(NAMING_ROLES.iter().filter_map(|&role| columns.get(role)));
        Self {
            roles,
            compared: columns.len() - usize::from(has_spare_locator),
            columns,
            frequency: layout.effect_frequency,
            has_repeats: repeats_variants(layout),
        }
    }
}

#[derive(Default)]
pub(super) struct WrittenVariantsBuilder {
    contexts: Vec<Context>,
    /// The run of rows on one chromosome that the last context was checked against.
    run: Option<u32>,
    known: Interner,
    frequencies: Vec<f32>,
}

impl WrittenVariantsBuilder {
    /// The index of the variant of the row that `place` has just located.
    #[inline(always)]
    pub fn index_of(
        &mut self,
        place: &RowPlacer<'_>,
        naming: &NamingColumns,
        record: &impl Record,
    ) -> u32 {
        if self.run != Some(place.chromosome_run) {
            self.run = Some(place.chromosome_run);
            self.enter(Context { chromosome: place.chromosome.clone(), roles: naming.roles });
        }
        let number = number(self.contexts.len() - 1, place.position.unwrap_or(0));
        let (compared, extra) = naming.columns.split_at(naming.compared);
        let text = |&column: &usize| record.text(column);
        let index = if naming.has_repeats {
            self.known.index_of(number, compared.iter().map(text), extra.iter().map(text))
        } else {
            self.known.keys.push(number, naming.columns.iter().map(text))
        };
        if let Some(frequency) = naming.frequency.filter(|_| index == self.frequencies.len()) {
            self.frequencies.push(frequency.of(record.number(frequency.column)));
        }
        index as u32
    }

    fn enter(&mut self, context: Context) {
        if !self.contexts.last().is_some_and(|last| last.is_same(&context)) {
            self.contexts.push(context);
        }
    }

    pub fn finish(self) -> WrittenVariants {
        WrittenVariants {
            contexts: self.contexts,
            keys: self.known.into_keys(),
            frequencies: self.frequencies,
        }
    }
}
