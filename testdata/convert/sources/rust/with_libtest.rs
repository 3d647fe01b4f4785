#![feature(test)]
extern crate test;
use test::{black_box, Bencher};

#[bench]
fn sum(b: &mut Bencher) {
    b.iter(|| (0..black_box(64u64)).sum::<u64>());
}

mod codec {
    #[bench]
    fn decode(b: &mut test::Bencher) {
        b.bytes = 16000;
        b.iter(|| (0..test::black_box(2000u64)).sum::<u64>());
    }
}

#[bench]
#[ignore = "needs a disk"]
fn ignored(_: &mut Bencher) {}

#[test]
fn plain_test() {}

#[bench]
fn broken_idle(_: &mut Bencher) {}

#[bench]
fn broken_panic(_: &mut Bencher) {
    panic!("no input");
}
