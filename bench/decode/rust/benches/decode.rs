//! The workloads' times, under Criterion.

use criterion::{criterion_group, criterion_main, Criterion, Throughput};
use decode_twin::{decode_request, decode_varints, fixtures};
use std::hint::black_box;

fn varints(c: &mut Criterion) {
    let data = fixtures::varints();
    let mut values = [0; fixtures::VARINT_COUNT];
    let mut group = c.benchmark_group("DecodeVarints");
    group.throughput(Throughput::Bytes(data.len() as u64));
    group.bench_function(format!("samples={}", values.len()), |b| {
        b.iter(|| decode_varints(black_box(&data), black_box(&mut values)).unwrap())
    });
}

fn requests(c: &mut Criterion) {
    let mut group = c.benchmark_group("DecodeRemoteWrite2");
    for series in fixtures::REQUEST_SIZES {
        let body = fixtures::request(series);
        group.throughput(Throughput::Bytes(body.len() as u64));
        // `iter` drops the result inside the timing, as the workload requires.
        group.bench_function(format!("samples={series}"), |b| {
            b.iter(|| decode_request(black_box(&body)).unwrap())
        });
    }
}

criterion_group!(benches, varints, requests);
criterion_main!(benches);
