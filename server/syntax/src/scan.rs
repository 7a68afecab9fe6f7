//! How long a run of bytes of one class is, which is most of what reading XML asks. It tests a chunk at once.

use wide::u8x16;

const CHUNK: usize = 16;

/// Letters, digits, `_`, `-` and `.`.
#[inline(always)]
pub(crate) fn plain_name(bytes: &[u8]) -> usize {
    run(bytes, in_plain_name)
}

/// Every byte of a wide character passes here; names that have one are checked when their prefix is resolved.
#[inline(always)]
pub(crate) fn name(bytes: &[u8]) -> usize {
    run(bytes, |chunk| in_plain_name(chunk) | among(chunk, [b':']) | between(chunk, 0x80, 0xff))
}

#[inline(always)]
pub(crate) fn space(bytes: &[u8]) -> usize {
    run(bytes, |chunk| among(chunk, *b" \t\r\n"))
}

/// The part of an attribute's value that means what it spells.
#[inline(always)]
pub(crate) fn plain_value(bytes: &[u8], quote: u8) -> usize {
    run(bytes, |chunk| between(chunk, b' ', 0xff) & !among(chunk, [quote, b'<', b'&']))
}

/// Up to a line end or a wide character.
#[inline(always)]
pub(crate) fn ascii_line(bytes: &[u8]) -> usize {
    run(bytes, |chunk| between(chunk, 0, 0x7f) & !among(chunk, *b"\r\n"))
}

#[inline(always)]
pub(crate) fn before(bytes: &[u8], stops: [u8; 3]) -> usize {
    run(bytes, |chunk| !among(chunk, stops))
}

/// `parts` sets all bits of each byte that is part of the run.
#[inline(always)]
fn run(bytes: &[u8], parts: impl Fn(u8x16) -> u8x16) -> usize {
    let length_in = |chunk| parts(u8x16::from_array(chunk)).to_bitmask().trailing_ones() as usize;
    let (chunks, end) = bytes.as_chunks::<CHUNK>();
    for (index, &chunk) in chunks.iter().enumerate() {
        if let length @ ..CHUNK = length_in(chunk) {
            return index * CHUNK + length;
        }
    }
    let mut padded = [0; CHUNK];
    padded[..end.len()].copy_from_slice(end);
    bytes.len().min(chunks.len() * CHUNK + length_in(padded))
}

#[inline(always)]
fn in_plain_name(chunk: u8x16) -> u8x16 {
    let lower_case = chunk | u8x16::splat(0x20);
    between(lower_case, b'a', b'z') | between(chunk, b'0', b'9') | among(chunk, *b"_-.")
}

#[inline(always)]
fn between(chunk: u8x16, low: u8, high: u8) -> u8x16 {
    chunk.max(u8x16::splat(low)).min(u8x16::splat(high)).simd_eq(chunk)
}

#[inline(always)]
fn among<const N: usize>(chunk: u8x16, bytes: [u8; N]) -> u8x16 {
    bytes.iter().fold(u8x16::ZERO, |found, &byte| found | chunk.simd_eq(u8x16::splat(byte)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_run_ends_at_the_same_byte_wherever_that_lies_in_a_chunk() {
        for (length, byte) in (0..40).flat_map(|length| (0..=u8::MAX).map(move |byte| (length, byte))) {
            let bytes = [&vec![b'a'; length][..], &[byte]].concat();
            let is_plain = byte.is_ascii_alphanumeric() || b"_-.".contains(&byte);
            assert_eq!(plain_name(&bytes), length + usize::from(is_plain));
            assert_eq!(name(&bytes), length + usize::from(is_plain || byte == b':' || !byte.is_ascii()));
            assert_eq!(before(&bytes, *b"<&]"), length + usize::from(!b"<&]".contains(&byte)));
        }
    }
}
