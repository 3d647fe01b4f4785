//! Prints the workloads' B/op and allocs/op, which Criterion does not measure, in Go's format.
//! The counts come from libbenchalloc.so, through the interface of include/benchalloc.h.

use decode_twin::{decode_request, decode_varints, fixtures};
use std::hint::black_box;

const OPERATIONS: u64 = 20;

#[repr(C)]
#[derive(Default)]
struct Counts {
    allocs: u64,
    bytes: u64,
    frees: u64,
}

/// The start of `struct benchalloc_api_`.
#[repr(C)]
struct Api {
    read: extern "C" fn(&mut Counts) -> bool,
}

fn counts() -> Counts {
    // SAFETY: the symbol, if there is one, is a constant whose layout never changes.
    let api = unsafe {
        libc::dlsym(libc::RTLD_DEFAULT, c"benchalloc_api_1".as_ptr())
            .cast::<Api>()
            .as_ref()
    };
    let mut counts = Counts::default();
    if !api.is_some_and(|api| (api.read)(&mut counts)) {
        eprintln!("no allocation counts: run this with LD_PRELOAD=libbenchalloc.so");
        std::process::exit(1);
    }
    counts
}

fn measure<T>(name: &str, samples: usize, mut operation: impl FnMut() -> T) {
    let before = counts();
    for _ in 0..OPERATIONS {
        black_box(operation());
    }
    let after = counts();
    let bytes = (after.bytes - before.bytes) / OPERATIONS;
    let allocs = (after.allocs - before.allocs) / OPERATIONS;
    println!(
        "Benchmark{name}/samples={samples}/lang=rust {OPERATIONS} {bytes} B/op {allocs} allocs/op"
    );
}

fn main() {
    let data = fixtures::varints();
    let mut values = [0; fixtures::VARINT_COUNT];
    measure("DecodeVarints", values.len(), || {
        decode_varints(black_box(&data), black_box(&mut values)).unwrap()
    });
    for series in fixtures::REQUEST_SIZES {
        let body = fixtures::request(series);
        measure("DecodeRemoteWrite2", series, || {
            decode_request(black_box(&body)).unwrap()
        });
    }
}
