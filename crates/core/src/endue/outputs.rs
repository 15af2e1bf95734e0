//! Reading a whole file from the Outputs library.

use super::results::OutputPiece;
use super::tools::ReadOutput;
use super::{Endue, Tool};
use crate::json::Kind;
use crate::paging::MAX_PAGES;
use crate::{CallOptions, Error, Host, Json, Result, error};

/// A picture from the Outputs library.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Image<Bytes> {
    /// Its media type, such as `image/png`.
    pub content_type: String,
    /// The file, on the host's side.
    pub bytes: Bytes,
}

impl<J: Json> OutputPiece<J> {
    /// The picture, if the file came as one.
    pub fn decode_image(&self) -> Option<Image<J::Bytes>> {
        let image = self.0.field("image")?;
        let bytes = image.field("data")?.decode_base64()?;
        Some(Image { content_type: image.text("mimeType").or_else(|| self.content_type())?, bytes })
    }

    fn is_not(&self, kind: &str) -> Error {
        let content_type = self.content_type().unwrap_or_default();
        error!(
            InvalidInput,
            "Endue does not give this file ({content_type}) as {kind}. Its details and url are in `result`."
        )
        .with_result(&self.0)
    }
}

/// Reads a text file piece by piece.
pub struct TextReader<H: Host> {
    endue: Endue<H>,
    /// The arguments for the next piece, until there is none.
    next: Option<H::Json>,
    first: Option<H::Json>,
    pieces: H::Json,
}

impl<H: Host> TextReader<H> {
    /// Whether the whole file has been read.
    pub fn is_done(&self) -> bool {
        self.next.is_none()
    }

    /// Reads one more piece, or returns `None` at the end. A file that is not text has one piece,
    /// with no text. After an error, the same piece is tried again.
    pub async fn next_piece(
        &mut self,
        options: &CallOptions<H::Json>,
    ) -> Result<Option<OutputPiece<H::Json>>> {
        let Some(arguments) = self.next.clone() else { return Ok(None) };
        if self.pieces.count() >= MAX_PAGES as usize {
            return Err(error!(TooLarge, "The file goes on past the limit of {MAX_PAGES} pieces."));
        }
        let piece = self.endue.call_spec(ReadOutput::SPEC, arguments.clone(), options).await?;
        let first = self.first.get_or_insert_with(|| piece.clone());
        let differs = |name| {
            first
                .field(name)
                .zip(piece.field(name))
                .is_some_and(|(a, b)| a.to_json_text() != b.to_json_text())
        };
        if differs("size_bytes") || differs("updated_at") {
            return Err(error!(InvalidResponse, "The file changed while it was being read. Read it again."));
        }
        // The offset's unit is not documented, so it is only ever handed back.
        let offset = piece.field("next_offset");
        let text = piece.field("text").filter(|text| text.kind() == Kind::String);
        let goes_back =
            offset.as_ref().is_some_and(|offset| offset.to_f64() <= arguments.float("offset").or(Some(0.0)));
        if goes_back || (text.is_none() && self.pieces.count() > 0) {
            return Err(
                error!(InvalidResponse, "Endue's pieces of this file do not follow on.").with_result(&piece)
            );
        }
        text.into_iter().for_each(|text| self.pieces.push(text));
        self.next = offset.map(|offset| arguments.members().with("offset", offset));
        Ok(Some(OutputPiece(piece)))
    }

    /// The text so far, as a string on the host's side, where a character cut in two is mended.
    pub fn text(&self) -> H::Json {
        self.pieces.join("")
    }
}

impl<H: Host> Endue<H> {
    /// A reader for a file that may be long.
    pub fn text_reader(&self, output_id: &str) -> TextReader<H> {
        let first = H::Json::object().with_text("output_id", output_id);
        TextReader { endue: self.clone(), next: Some(first), first: None, pieces: Json::array() }
    }

    /// A text file, whole, as a string on the host's side.
    pub async fn read_text(&self, output_id: &str, options: &CallOptions<H::Json>) -> Result<H::Json> {
        let mut reader = self.text_reader(output_id);
        while let Some(piece) = reader.next_piece(options).await? {
            if reader.pieces.count() == 0 && piece.size_bytes() != Some(0) {
                return Err(piece.is_not("text"));
            }
        }
        Ok(reader.text())
    }

    /// A PNG, JPEG, GIF or WebP file of up to 1 MB.
    pub async fn read_image(
        &self,
        output_id: &str,
        options: &CallOptions<H::Json>,
    ) -> Result<Image<<H::Json as Json>::Bytes>> {
        let arguments = H::Json::object().with_text("output_id", output_id);
        let piece = OutputPiece(self.call_spec(ReadOutput::SPEC, arguments, options).await?);
        piece.decode_image().ok_or_else(|| piece.is_not("an image"))
    }
}
