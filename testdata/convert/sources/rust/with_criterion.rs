use criterion::{criterion_group, criterion_main, BenchmarkId, Criterion, SamplingMode, Throughput};
use std::hint::black_box;

fn sum(n: u64) -> u64 {
    (0..black_box(n)).sum()
}

fn all(c: &mut Criterion) {
    c.bench_function("sum/size=64", |b| b.iter(|| sum(64)));
    c.bench_function("slow sha-256", |b| b.iter(|| sum(2000)));

    // Criterion keeps its own pages in folders of this name.
    let mut group = c.benchmark_group("report");
    group.sample_size(10).sampling_mode(SamplingMode::Flat);
    for (name, throughput) in [
        ("bytes", Throughput::Bytes(4096)),
        ("decimal", Throughput::BytesDecimal(4096)),
        ("bits", Throughput::Bits(4096)),
        ("elements", Throughput::Elements(512)),
        ("both", Throughput::ElementsAndBytes { elements: 512, bytes: 4096 }),
    ] {
        group.throughput(throughput);
        group.bench_function(BenchmarkId::new(name, 512), |b| b.iter(|| sum(512)));
    }
}

criterion_group!(benches, all);
criterion_main!(benches);
