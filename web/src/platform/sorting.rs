//! One stable sort for every list. The standard one is compiled anew for each type.

use std::cmp::Ordering;

pub fn sorted<T>(items: &[T], compare: impl Fn(&T, &T) -> Ordering) -> impl Iterator<Item = &T> {
    fn sort(count: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
        let mut positions: Vec<_> = (0..count).collect();
        positions.sort_by(|&left, &right| compare(left, right));
        positions
    }
    let positions = sort(items.len(), &|left, right| {
        items.get(left).zip(items.get(right)).map_or(Ordering::Equal, |(left, right)| compare(left, right))
    });
    positions.into_iter().filter_map(|position| items.get(position))
}
