use crate::json::Bytes;

/// Each piece is an object on the host, so runs shorter than this are gathered into larger ones.
const SHORT: usize = 1024;
const GATHERED: usize = 16 * 1024;

/// An event's data so far. Long runs stay where they arrived, in the host's chunks.
pub(super) struct Pieces<B> {
    whole: Vec<B>,
    short: Vec<u8>,
}

impl<B> Default for Pieces<B> {
    fn default() -> Self {
        Self { whole: Vec::new(), short: Vec::new() }
    }
}

impl<B: Bytes> Pieces<B> {
    /// Adds `bytes`, of which `on_host` gives the host's own copy.
    pub fn add(&mut self, bytes: &[u8], on_host: impl FnOnce() -> B) {
        if bytes.len() < SHORT {
            return self.add_short(bytes);
        }
        self.flush();
        self.whole.push(on_host());
    }

    pub fn add_short(&mut self, bytes: &[u8]) {
        self.short.extend_from_slice(bytes);
        if self.short.len() >= GATHERED {
            self.flush();
        }
    }

    pub fn finish(mut self) -> Vec<B> {
        self.flush();
        self.whole
    }

    fn flush(&mut self) {
        if !self.short.is_empty() {
            self.whole.push(B::copy_of(&self.short));
            self.short.clear();
        }
    }
}
