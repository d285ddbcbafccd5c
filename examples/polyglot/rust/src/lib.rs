// Before Rust 1.79 the standard library has no frames, and fpcheck would say so.
#![no_std]

extern "C" {
    fn abort() -> !;
    fn count_to(last: i32) -> i32;
}

#[no_mangle]
pub extern "C" fn count_twice(last: i32) -> i32 {
    unsafe { count_to(last) + count_to(last) }
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    unsafe { abort() }
}
