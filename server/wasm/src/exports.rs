//! What the module exports; `js/engine.ts` is the caller. Buffers stay owned here, so no pointer is ever read.
//!
//! A call is `input` for the function's name, for its options and for each file, then `call`, then the outputs.
#![allow(unsafe_code, reason = "an export needs `no_mangle`")]

use std::cell::RefCell;

use crate::source::Source;

thread_local! {
    /// Each with whether it was a string.
    static INPUTS: RefCell<Vec<(Vec<u8>, bool)>> = const { RefCell::new(Vec::new()) };
    /// The JSON, and perhaps a file. After a panic, its message.
    static OUTPUTS: RefCell<Vec<Vec<u8>>> = const { RefCell::new(Vec::new()) };
}

/// Adds an input, and gives the place to write it to.
#[unsafe(no_mangle)]
extern "C" fn input(length: usize, is_string: bool) -> *mut u8 {
    OUTPUTS.take();
    INPUTS.with_borrow_mut(|inputs| inputs.push_mut((vec![0; length], is_string)).0.as_mut_ptr())
}

/// Uses the inputs up.
#[unsafe(no_mangle)]
extern "C" fn call() {
    std::panic::set_hook(Box::new(|panic| OUTPUTS.set(vec![panic.to_string().into_bytes()])));
    let mut inputs = INPUTS.take().into_iter();
    let [(function, _), (options, _)] = std::array::from_fn(|_| inputs.next().unwrap_or_default());
    let sources: Vec<_> = inputs.map(|(bytes, is_string)| Source::new(&bytes, is_string)).collect();
    let (json, file) = crate::answer(&String::from_utf8_lossy(&function), &options, &sources);
    OUTPUTS.set([json.to_string().into_bytes()].into_iter().chain(file).collect());
}

/// Null if there is no such output.
#[unsafe(no_mangle)]
extern "C" fn output_address(index: usize) -> *const u8 {
    OUTPUTS.with_borrow(|outputs| outputs.get(index).map_or(std::ptr::null(), Vec::as_ptr))
}

#[unsafe(no_mangle)]
extern "C" fn output_length(index: usize) -> usize {
    OUTPUTS.with_borrow(|outputs| outputs.get(index).map_or(0, Vec::len))
}
