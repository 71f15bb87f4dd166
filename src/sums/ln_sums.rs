/// How many points are worked on at a time.
pub const LANES: usize = 8;

/// ln L1 to ln L4 at many points, laid out for vectorised loops.
#[derive(Default)]
pub struct LnSums {
    count: usize,
    blocks: Vec<[[f64; LANES]; 4]>,
}

impl LnSums {
    pub(super) fn clear(&mut self) {
        self.count = 0;
        self.blocks.clear();
    }

    #[inline]
    pub(super) fn push(&mut self, ln_sums: [f64; 4]) {
        let (block, lane) = (self.count / LANES, self.count % LANES);
        if lane == 0 {
            self.blocks.push(Default::default());
        }
        for (lanes, ln_sum) in self.blocks[block].iter_mut().zip(ln_sums) {
            lanes[lane] = ln_sum;
        }
        self.count += 1;
    }

    pub(super) fn at(&self, point: usize) -> [f64; 4] {
        self.blocks[point / LANES].map(|lanes| lanes[point % LANES])
    }

    pub fn count(&self) -> usize {
        self.count
    }

    /// The last block is filled up with zeros.
    pub fn blocks(&self) -> &[[[f64; LANES]; 4]] {
        &self.blocks
    }
}
