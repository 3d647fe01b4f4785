//! The files of testdata/decode. Each is returned only if it decodes to the manifest's checksum.

use crate::checksum::checksum;
use crate::{decode_request, decode_varints};

pub const VARINT_COUNT: usize = 2000;
pub const REQUEST_SIZES: [usize; 2] = [200, 2000];

fn read(name: &str) -> Vec<u8> {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../testdata/decode");
    std::fs::read(format!("{folder}/{name}")).unwrap_or_else(|error| panic!("{name}: {error}"))
}

fn verified(name: &str, sum: impl Fn(&[u8]) -> u64) -> Vec<u8> {
    let data = read(name);
    let found = format!("checksum={:#018x}", sum(&data));
    let manifest = String::from_utf8(read("manifest.txt")).expect("the manifest is text");
    let listed = manifest.lines().any(|line| {
        let mut words = line.split(' ');
        words.next() == Some(name) && words.any(|word| word == found)
    });
    assert!(listed, "{name}: {found} is not the manifest's");
    data
}

pub fn varints() -> Vec<u8> {
    verified("varints_2000.bin", |data| {
        let mut values = [0; VARINT_COUNT];
        let count = decode_varints(data, &mut values).expect("the fixture decodes");
        checksum(&values[..count])
    })
}

pub fn request(series: usize) -> Vec<u8> {
    verified(&format!("remote_write_{series}.snappy"), |body| {
        checksum(&decode_request(body).expect("the fixture decodes"))
    })
}
