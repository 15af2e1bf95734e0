//! Reading a whole file, with progress.

use endue_core::endue::results::OutputPiece;
use endue_core::endue::{Tool, tools::ReadOutput};
use endue_core::{CallOptions, Json as _};
use leptos::prelude::*;

use crate::account::{Account, Json};
use crate::ui::{self, Load, Problem, text};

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

/// A file on its way to a screen.
#[derive(Clone, Copy)]
pub struct Reading {
    pub file: Load<File>,
    so_far: RwSignal<(Details, usize)>,
}

impl Reading {
    pub fn start(account: Account, id: &str) -> Self {
        let (id, so_far) = (id.to_owned(), RwSignal::default());
        let file = Load::new(move || {
            let id = id.clone();
            async move {
                let file = read(account, &id, |details, bytes| so_far.set((details.clone(), bytes))).await?;
                so_far.set((file.details.clone(), 0));
                Ok(file)
            }
        });
        Self { file, so_far }
    }

    /// Known from the first piece on.
    pub fn details(self) -> Details {
        self.so_far.read().0.clone()
    }

    /// The progress, and then the file.
    pub fn view(self, show: impl Fn(File) -> AnyView + Send + 'static) -> AnyView {
        let progress = move || {
            let (details, bytes) = self.so_far.get();
            let size = details.size.filter(|_| bytes > 0 && !self.file.has_failed())?;
            let label = format!("{} of {}", text::bytes(bytes as u64), text::bytes(size));
            Some(
                view! { <div><progress aria-label="Loaded" max=size value=bytes /><p class="muted small">{label}</p></div> },
            )
        };
        (self.file.view("Loading the file…", show), ui::live(progress)).into_any()
    }
}
