//! Showing a file once it has been read to its end.

use leptos::prelude::*;

use crate::state::account::Account;
use crate::state::outputs::{Details, File, read};
use crate::ui::{self, Load, text};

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
            Some(view! {
                <div>
                    <progress aria-label="Loaded" max=size value=bytes />
                    <p class="muted small">{label}</p>
                </div>
            })
        };
        (self.file.view("Loading the file…", show), ui::reactive(progress)).into_any()
    }
}
