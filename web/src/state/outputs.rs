//! Reading a whole file, with progress.

use endue_core::endue::results::OutputPiece;
use endue_core::endue::{Tool, tools::ReadOutput};
use endue_core::{CallOptions, Json as _};

use crate::platform::Json;
use crate::platform::requests::Problem;
use crate::state::account::Account;

#[derive(Clone, Default, PartialEq)]
pub struct Details {
    pub path: Option<String>,
    pub content_type: String,
    pub size: Option<u64>,
    pub url: Option<String>,
}

#[derive(Clone, PartialEq)]
pub enum Content {
    /// All of it: there is no value for a part of a file.
    Text(String),
    /// As a `data:` address.
    Image(String),
    /// Endue gave neither text nor an image. This is what it did give.
    Other(serde_json::Value),
}

#[derive(Clone, PartialEq)]
pub struct File {
    pub details: Details,
    pub content: Content,
}

/// Reads a file to its end. After each piece, `progress` is told how many bytes have come.
pub async fn read(account: Account, id: &str, progress: impl Fn(&Details, usize)) -> Result<File, Problem> {
    let mut reader = account.client(ReadOutput::SPEC.access).await?.text_reader(id);
    let (mut details, mut bytes) = (Details::default(), 0);
    while let Some(piece) = reader.next_piece(&CallOptions::default()).await? {
        details = Details {
            path: piece.path(),
            content_type: piece.content_type().unwrap_or_default(),
            size: piece.size_bytes(),
            url: piece.url(),
        };
        let Some(text) = piece.text() else {
            let content =
                image_address(&piece).map_or_else(|| Content::Other(piece.detach().0), Content::Image);
            return Ok(File { details, content });
        };
        bytes += text.len();
        progress(&details, bytes);
    }
    Ok(File { details, content: Content::Text(reader.text().to_text().unwrap_or_default()) })
}

fn image_address(piece: &OutputPiece<Json>) -> Option<String> {
    let image = piece.image()?;
    let kind = image
        .0
        .text("mimeType")
        .or_else(|| piece.content_type())
        .filter(|kind| kind.starts_with("image/"))?;
    Some(format!("data:{kind};base64,{}", image.data()?))
}

/// `/reports/weekly.md` as `/reports/` and `weekly.md`.
pub fn folder_and_name(path: &str) -> (&str, &str) {
    path.rfind('/').and_then(|slash| path.split_at_checked(slash + 1)).unwrap_or(("/", path))
}
