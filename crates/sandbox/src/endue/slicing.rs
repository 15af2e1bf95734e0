//! Cutting a long text into the pieces that `read_output` returns.

use crate::OffsetUnit;
use crate::mcp::ESCAPE_MARK;

const PIECE: usize = 40_000;

/// The piece that begins at `offset`, and the next offset if more remains. `None` for an offset that is not
/// in the text. Half of a surrogate pair is written with [`ESCAPE_MARK`].
pub fn piece(text: &str, offset: usize, unit: OffsetUnit) -> Option<(String, Option<usize>)> {
    let end = offset.saturating_add(PIECE);
    let (units, end, length): (Vec<u16>, _, _) = match unit {
        OffsetUnit::Utf16 => {
            (text.encode_utf16().skip(offset).take(PIECE).collect(), end, text.encode_utf16().count())
        }
        OffsetUnit::CodePoints => {
            let piece: String = text.chars().skip(offset).take(PIECE).collect();
            (piece.encode_utf16().collect(), end, text.chars().count())
        }
        OffsetUnit::Bytes => {
            let end = (0..=end.min(text.len())).rfind(|&index| text.is_char_boundary(index))?;
            (text.get(offset..end)?.encode_utf16().collect(), end, text.len())
        }
    };
    (offset <= length).then(|| (mark_halves(units), (end < length).then_some(end)))
}

fn mark_halves(units: Vec<u16>) -> String {
    let mut text = String::new();
    for decoded in char::decode_utf16(units) {
        match decoded {
            Ok(ESCAPE_MARK) => text += &format!("{ESCAPE_MARK}{:04x}", u32::from(ESCAPE_MARK)),
            Ok(whole) => text.push(whole),
            Err(half) => text += &format!("{ESCAPE_MARK}{:04x}", half.unpaired_surrogate()),
        }
    }
    text
}
