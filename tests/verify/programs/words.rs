// Threads, collections, formatting and unwinding: a fair sample of what Rust generates.
use std::collections::{BTreeMap, HashMap};
use std::sync::mpsc;
use std::{env, panic, thread};

fn count(text: &str) -> HashMap<String, usize> {
    let mut counts = HashMap::new();
    for word in text.split_whitespace() {
        *counts.entry(word.to_lowercase()).or_insert(0) += 1;
    }
    counts
}

fn main() {
    let (sender, receiver) = mpsc::channel();
    for text in env::args() {
        let sender = sender.clone();
        thread::spawn(move || sender.send(panic::catch_unwind(|| count(&text))).is_ok());
    }
    drop(sender);

    let mut totals = BTreeMap::new();
    for (word, number) in receiver.into_iter().flatten().flatten() {
        *totals.entry(word).or_insert(0) += number;
    }
    let mut sorted: Vec<_> = totals.into_iter().collect();
    sorted.sort_by_key(|(_, number)| *number);
    println!("{:#?}", sorted);
}
