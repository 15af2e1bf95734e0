use std::cell::{Cell, RefCell};
use std::rc::Rc;

use super::Priority;
use crate::Millis;

/// A waiting line, in order of priority and then of arrival.
///
/// Places expire, since workerd may discard a request without running its destructors.
#[derive(Default)]
pub(super) struct Queue {
    places: RefCell<Vec<Entry>>,
    arrivals: Cell<u64>,
}

struct Entry {
    order: (Priority, u64),
    expires: Millis,
}

/// A place in a [`Queue`], given up when dropped.
pub(super) struct Place {
    queue: Rc<Queue>,
    order: (Priority, u64),
}

impl Queue {
    pub fn join(self: &Rc<Self>, priority: Priority) -> Place {
        let arrival = self.arrivals.replace(self.arrivals.get() + 1);
        Place { queue: self.clone(), order: (priority, arrival) }
    }
}

impl Place {
    /// Keeps the place for `lease` from now, and counts those who are ahead of it.
    pub fn renew(&self, now: Millis, lease: Millis) -> usize {
        let mut places = self.queue.places.borrow_mut();
        places.retain(|entry| entry.order != self.order && entry.expires > now);
        places.push(Entry { order: self.order, expires: now.saturating_add(lease) });
        places.iter().filter(|entry| entry.order < self.order).count()
    }
}

impl Drop for Place {
    fn drop(&mut self) {
        self.queue.places.borrow_mut().retain(|entry| entry.order != self.order);
    }
}
