//! Sorts and hashes on three threads, for as many thousands of rounds as the argument says.
use std::collections::BTreeMap;

#[inline(never)]
fn round(seed: u64) -> u64 {
    let mut numbers: Vec<u64> = (0..2000).map(|i| (i ^ seed).wrapping_mul(0x9e3779b97f4a7c15)).collect();
    let mut counts = BTreeMap::new();
    for number in &numbers {
        *counts.entry(number >> 55).or_insert(0u64) += 1;
    }
    numbers.sort();
    numbers[7] ^ counts.len() as u64
}

fn main() {
    let thousands: u64 = std::env::args().nth(1).unwrap().parse().unwrap();
    let work = move || (0..thousands * 1000).fold(0, |sum, seed| sum ^ round(seed));
    let threads = [std::thread::spawn(work), std::thread::spawn(work)];
    let total = threads.into_iter().fold(work(), |sum, thread| sum ^ thread.join().unwrap());
    std::process::exit((total == 1) as i32);
}
