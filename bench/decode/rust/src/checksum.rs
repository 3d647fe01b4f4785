//! The checksum that docs/workloads.md defines.

use crate::schema::histogram::{Count, ZeroCount};
use crate::schema::{BucketSpan, Exemplar, Histogram, Request, Sample, TimeSeries};

pub fn checksum(value: &(impl Summed + ?Sized)) -> u64 {
    let mut hash = 0xcbf29ce484222325;
    value.add_to(&mut hash);
    hash
}

pub trait Summed {
    fn add_to(&self, hash: &mut u64);
}

impl Summed for u8 {
    fn add_to(&self, hash: &mut u64) {
        *hash = (*hash ^ u64::from(*self)).wrapping_mul(0x100000001b3);
    }
}

impl Summed for u64 {
    fn add_to(&self, hash: &mut u64) {
        self.to_le_bytes().iter().for_each(|byte| byte.add_to(hash));
    }
}

impl<T: Summed> Summed for [T] {
    fn add_to(&self, hash: &mut u64) {
        (self.len() as u64).add_to(hash);
        self.iter().for_each(|element| element.add_to(hash));
    }
}

/// Sums a type as the listed parts, in order.
macro_rules! summed {
    ($type:ty, $value:ident => $($part:expr),+) => {
        impl Summed for $type {
            fn add_to(&self, hash: &mut u64) {
                let $value = self;
                $($part.add_to(hash);)+
            }
        }
    };
}

summed!(u32, n => *n as u64);
summed!(i32, n => *n as u64);
summed!(i64, n => *n as u64);
summed!(f64, n => n.to_bits());
summed!(String, s => s.as_bytes());
summed!((u64, u64), pair => pair.0, pair.1);
summed!(Option<Count>, count => match *count {
    None => (0u64, 0),
    Some(Count::CountInt(n)) => (1, n),
    Some(Count::CountFloat(n)) => (2, n.to_bits()),
});
summed!(Option<ZeroCount>, count => match *count {
    None => (0u64, 0),
    Some(ZeroCount::ZeroCountInt(n)) => (6, n),
    Some(ZeroCount::ZeroCountFloat(n)) => (7, n.to_bits()),
});
summed!(Sample, s => s.value, s.timestamp, s.start_timestamp);
summed!(Exemplar, e => e.labels_refs, e.value, e.timestamp);
summed!(crate::schema::Metadata, m => m.r#type, m.help_ref, m.unit_ref);
summed!(BucketSpan, s => s.offset, s.length);
summed!(Histogram, h => h.count, h.sum, h.schema, h.zero_threshold, h.zero_count,
    h.negative_spans, h.negative_deltas, h.negative_counts,
    h.positive_spans, h.positive_deltas, h.positive_counts,
    h.reset_hint, h.timestamp, h.custom_values, h.start_timestamp);
summed!(TimeSeries, s => s.labels_refs, s.samples, s.histograms, s.exemplars,
    s.metadata.unwrap_or_default());
summed!(Request, r => r.symbols, r.timeseries);
