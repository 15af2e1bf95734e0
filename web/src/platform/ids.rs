//! Names for things that are stored.

use js_sys::Math;
use sha2::{Digest, Sha256};

use super::time;

/// 96 bits of a text's SHA-256, in hexadecimal.
pub fn short_hash(text: &str) -> String {
    Sha256::digest(text).iter().take(12).map(|byte| format!("{byte:02x}")).collect()
}

/// A new id for something stored. Ids sort in the order in which they were made.
pub fn new_id() -> String {
    format!("{:011x}{:08x}", time::now() as u64, (Math::random() * f64::from(u32::MAX)) as u32)
}
