use std::rc::Rc;

use super::Priority;
use super::queue::{Place, Queue};
use crate::{Host, Millis};

const LONGEST_NAP: Millis = 100;

/// Lets a fixed number of tasks in at once, in order of arrival. Clones share the same slots.
#[derive(Clone)]
pub struct Slots {
    capacity: usize,
    queue: Rc<Queue>,
}

/// One of the [`Slots`], held until it is dropped.
pub struct Slot {
    _place: Place,
}

impl Slots {
    /// Room for `capacity` tasks.
    pub fn new(capacity: usize) -> Self {
        Self { capacity, queue: Rc::default() }
    }

    /// Waits for a slot, calling `on_queued` first if none is free. After `lease` the holder is
    /// taken to have vanished, and the slot goes to the next in line.
    pub async fn acquire(&self, host: &impl Host, lease: Millis, on_queued: &dyn Fn()) -> Slot {
        let place = self.queue.join(Priority::Foreground);
        let mut nap = 1;
        while place.renew(host.now(), lease) >= self.capacity {
            if nap == 1 {
                on_queued();
            }
            nap = (nap * 2).min(LONGEST_NAP);
            host.sleep(nap).await;
        }
        Slot { _place: place }
    }
}
