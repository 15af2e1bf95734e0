//! Server-sent events, by the WHATWG rules. An event's data stays on the host's side.

use std::collections::VecDeque;

use super::pieces::Pieces;
use crate::http::{is_header_value, too_large};
use crate::json::Bytes;
use crate::{Millis, Result};

const BOM: &[u8] = b"\xEF\xBB\xBF";
/// The longest line other than `data` that is kept whole.
const MAX_FIELD_BYTES: usize = 8 * 1024;

/// Splits a stream into the data of its `message` events.
pub(super) struct EventParser<B> {
    /// The id of the last whole event, if it can be sent back in a header.
    pub last_id: Option<String>,
    /// How long the server asks a client to wait before it reconnects.
    pub retry: Option<Millis>,
    ready: VecDeque<Vec<B>>,
    limit: usize,
    stream: Stream<B>,
}

/// What is forgotten when the connection is replaced.
struct Stream<B> {
    /// The current line, up to where its data begins.
    head: Vec<u8>,
    line: Line,
    past_first_line: bool,
    after_carriage_return: bool,
    data: Pieces<B>,
    has_data: bool,
    size: usize,
    is_other_type: bool,
    id: Option<Vec<u8>>,
}

#[derive(Clone, Copy, PartialEq)]
enum Line {
    Name,
    /// Just after `data:`, where one space is skipped.
    DataStart,
    Data,
    OtherValue,
}

impl<B> Stream<B> {
    fn new() -> Self {
        Self {
            head: Vec::new(),
            line: Line::Name,
            past_first_line: false,
            after_carriage_return: false,
            data: Pieces::default(),
            has_data: false,
            size: 0,
            is_other_type: false,
            id: None,
        }
    }

    fn head(&self) -> &[u8] {
        self.head.strip_prefix(BOM).filter(|_| !self.past_first_line).unwrap_or(&self.head)
    }
}

impl<B: Bytes> EventParser<B> {
    pub fn new(limit: usize) -> Self {
        Self { last_id: None, retry: None, ready: VecDeque::new(), limit, stream: Stream::new() }
    }

    /// The pieces of the next whole event's data.
    pub fn next_event(&mut self) -> Option<Vec<B>> {
        self.ready.pop_front()
    }

    /// Ends the stream, and returns the data of an event that no blank line had closed.
    pub fn end(&mut self) -> Vec<B> {
        let stream = std::mem::replace(&mut self.stream, Stream::new());
        if stream.is_other_type { Vec::new() } else { stream.data.finish() }
    }

    pub fn feed(&mut self, chunk: &B) -> Result<()> {
        let bytes = chunk.to_vec();
        let mut start = 0;
        while let Some(rest @ [first, ..]) = bytes.get(start..) {
            if std::mem::take(&mut self.stream.after_carriage_return) && *first == b'\n' {
                start += 1;
                continue;
            }
            let length = memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len());
            self.stream.size += length + 1;
            if self.stream.size > self.limit {
                return Err(too_large(self.limit));
            }
            let skipped = self.read_head(rest.get(..length).unwrap_or(rest));
            let data = rest.get(skipped..length).unwrap_or_default();
            self.stream.data.add(data, || chunk.slice(start + skipped, start + length));
            if let Some(ending) = rest.get(length) {
                self.end_line();
                self.stream.after_carriage_return = *ending == b'\r';
            }
            start += length + 1;
        }
        Ok(())
    }

    /// Takes in part of a line, and returns how many of its bytes come before any data.
    fn read_head(&mut self, part: &[u8]) -> usize {
        let stream = &mut self.stream;
        for (index, byte) in part.iter().enumerate() {
            match stream.line {
                Line::Data => return index,
                Line::DataStart => {
                    stream.line = Line::Data;
                    return index + usize::from(*byte == b' ');
                }
                Line::Name if *byte == b':' && stream.head() == b"data" => {
                    stream.line = Line::DataStart;
                    Self::begin_data(stream);
                }
                _ if stream.head.len() > MAX_FIELD_BYTES => break,
                _ => {
                    stream.head.push(*byte);
                    if *byte == b':' {
                        stream.line = Line::OtherValue;
                    }
                }
            }
        }
        part.len()
    }

    fn begin_data(stream: &mut Stream<B>) {
        if std::mem::replace(&mut stream.has_data, true) {
            stream.data.add_short(b"\n");
        }
    }

    fn end_line(&mut self) {
        let stream = &mut self.stream;
        let head = stream.head().to_vec();
        let mut halves = head.splitn(2, |byte| *byte == b':');
        let (name, value) = (halves.next().unwrap_or_default(), halves.next().unwrap_or_default());
        let value = value.strip_prefix(b" ").unwrap_or(value);
        match name {
            b"data" if stream.line == Line::Name => Self::begin_data(stream),
            b"event" => stream.is_other_type = !matches!(value, b"" | b"message"),
            b"id" if !value.contains(&0) => stream.id = Some(value.into()),
            b"retry" if value.iter().all(u8::is_ascii_digit) => {
                let retry = str::from_utf8(value).ok().and_then(|digits| digits.parse::<u32>().ok());
                self.retry = retry.map(Millis::from).or(self.retry);
            }
            _ if head.is_empty() => self.end_event(),
            _ => {}
        }
        self.stream.head.clear();
        self.stream.line = Line::Name;
        self.stream.past_first_line = true;
    }

    fn end_event(&mut self) {
        let stream = std::mem::replace(&mut self.stream, Stream::new());
        if let Some(id) = stream.id {
            self.last_id = String::from_utf8(id).ok().filter(|id| !id.is_empty() && is_header_value(id));
        }
        let data = stream.data.finish();
        if !stream.is_other_type && !data.is_empty() {
            self.ready.push_back(data);
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn parse(stream: &[u8], chunk_size: usize) -> (Vec<String>, Option<String>, Option<Millis>) {
        let mut parser = EventParser::new(1 << 20);
        for chunk in stream.chunks(chunk_size) {
            parser.feed(&chunk.to_vec()).unwrap();
        }
        let events = std::iter::from_fn(|| parser.next_event());
        let events = events.map(|pieces| String::from_utf8_lossy(&pieces.concat()).into_owned()).collect();
        (events, parser.last_id, parser.retry)
    }

    #[test]
    fn follows_the_whatwg_rules_wherever_chunks_end() {
        let stream = "\u{feff}data: 한\r\ndata\rdata:  two\n\n: comment\nid: 7\nretry: 40\nretry: x\ndata:\n\n\
                      event: other\ndata: skipped\n\nevent: message\ndata:a:b\nid: \0\n\nid: 8\ndata: unfinished";
        for size in 1..stream.len() {
            let expected = (vec!["한\n\n two".to_owned(), "a:b".to_owned()], Some("7".to_owned()), Some(40));
            assert_eq!(parse(stream.as_bytes(), size), expected, "in chunks of {size}");
        }
    }

    #[test]
    fn limits_each_event_and_not_the_stream() {
        let mut parser = EventParser::new(100);
        (0..100).for_each(|_| parser.feed(&b"data: short\n\n".to_vec()).unwrap());
        assert_eq!(parser.feed(&vec![b'x'; 101]).unwrap_err().code, crate::Code::TooLarge);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn chunking_never_changes_the_events(
            stream in "(data|id|event|retry|message|:| |\r|\n|\n\n|1|é|\u{feff}){0,60}",
            size in 1..9_usize,
        ) {
            prop_assert_eq!(parse(stream.as_bytes(), size), parse(stream.as_bytes(), usize::MAX));
        }
    }
}
