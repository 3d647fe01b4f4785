//! The method of ../../varints.c. prost's own routine takes over twice as long on the fixture.

const MAX_BYTES: usize = 10;

/// Returns the first value and its size.
#[inline(always)]
fn read(bytes: &[u8]) -> Result<(u64, usize), &'static str> {
    let mut value = 0u64;
    for (i, &byte) in bytes.iter().enumerate() {
        // The 1 cancels the previous byte's continuation bit, which saves masking it.
        value = value.wrapping_add(u64::from(byte).wrapping_sub(u64::from(i > 0)) << (7 * i));
        if byte < if i == MAX_BYTES - 1 { 2 } else { 0x80 } {
            return Ok((value, i + 1));
        }
    }
    Err("a varint is truncated or has more than 64 bits")
}

/// Returns the number of values stored.
#[inline(never)]
pub fn decode_varints(mut data: &[u8], out: &mut [u64]) -> Result<usize, &'static str> {
    let mut count = 0;
    // A slice of known length lets the compiler unroll `read`, with no test for the end.
    while let Some(window) = data.first_chunk::<MAX_BYTES>() {
        let slot = out.get_mut(count).ok_or("the output is full")?;
        let (value, size) = read(window)?;
        (*slot, data, count) = (value, &data[size..], count + 1);
    }
    while !data.is_empty() {
        let slot = out.get_mut(count).ok_or("the output is full")?;
        let (value, size) = read(data)?;
        (*slot, data, count) = (value, &data[size..], count + 1);
    }
    Ok(count)
}
