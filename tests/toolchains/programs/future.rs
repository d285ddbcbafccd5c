// An async function, polled by hand.
use std::future::Future;
use std::task::{Context, Poll, Waker};

async fn answer() -> u32 {
    async { 40 }.await + 2
}

fn main() {
    let polled = std::pin::pin!(answer()).poll(&mut Context::from_waker(Waker::noop()));
    if let Poll::Ready(number) = polled {
        println!("{number}");
    }
}
