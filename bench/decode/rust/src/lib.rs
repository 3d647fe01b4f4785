//! The decode workloads with snap and prost; see docs/decode-study.md.

mod checksum;
pub mod fixtures;
mod varints;

pub use varints::decode_varints;

use prost::Message;
use std::error::Error;

pub mod schema {
    include!(concat!(env!("OUT_DIR"), "/io.prometheus.write.v2.rs"));
}

pub fn decode_request(body: &[u8]) -> Result<schema::Request, Box<dyn Error>> {
    let raw = snap::raw::Decoder::new().decompress_vec(body)?;
    Ok(schema::Request::decode(raw.as_slice())?)
}
