//! Saving text. Nothing is overwritten until the person has seen a diff against the file as it is now.

use endue_core::endue::tools::{ListOutputs, SaveOutput};
use leptos::prelude::*;
use sha2::{Digest, Sha256};

use crate::platform::route::Route;
use crate::state::account::Account;
use crate::state::outputs::{Content, folder_and_name, read};
use crate::ui::{self, Field, Problem, Tone, Write, text, viewers};

/// Endue takes "about 900 KB".
pub const MAX_BYTES: usize = 900 * 1024;
pub const PATH_HINT: &str = "Folders and a file name. The extension sets the format.";

pub fn fingerprint(text: &str) -> String {
    Sha256::digest(text).iter().map(|byte| format!("{byte:02x}")).collect()
}

#[derive(Clone)]
pub struct Change {
    pub path: String,
    pub content: String,
    pub content_type: Option<String>,
    pub description: Option<String>,
}

impl Change {
    pub fn new(typed_path: &str, content: String) -> Self {
        Self {
            path: format!("/{}", typed_path.trim().trim_start_matches('/')),
            content,
            content_type: None,
            description: None,
        }
    }
}

#[derive(Clone)]
struct Review {
    id: String,
    current: String,
    change: Change,
    warning: Option<&'static str>,
}

const CHANGED: &str = "This file has changed since you began. The changes below are against its present text, \
     which you would replace.";
const EXISTS: &str = "A file already exists at this path.";

#[derive(Clone, Copy)]
pub struct Saver {
    account: Account,
    pub write: Write,
    overwrite: Write,
    review: RwSignal<Option<Review>>,
    reviewing: RwSignal<bool>,
    on_saved: StoredValue<std::sync::Arc<dyn Fn() + Send + Sync>>,
}

impl Saver {
    pub fn new(account: Account, on_saved: impl Fn() + Send + Sync + 'static) -> Self {
        let (write, overwrite, review, reviewing) = Default::default();
        Self {
            account,
            write,
            overwrite,
            review,
            reviewing,
            on_saved: StoredValue::new(std::sync::Arc::new(on_saved)),
        }
    }

    /// Saves a new file. If its path is taken, that leads to a review.
    pub fn create(self, change: Change) {
        let (saving, on_saved) = (self.save(change.clone(), false), self.on_saved.get_value());
        self.write.run(async move {
            if change.path.ends_with('/') {
                return Err("Add a file name to the path.".into());
            }
            let Err(refusal) = saving.await else { return Ok(()) };
            // Endue does not document how it says "exists", so the file is looked for.
            let Some(id) = self.find(&change.path).await else { return Err(refusal) };
            let current = self.current_text(&id).await?;
            if refusal.outcome_unknown && current == change.content {
                self.saved(&*on_saved, Some(id));
            } else {
                self.show(Review { current, id, change, warning: Some(EXISTS) });
            }
            Ok(())
        });
    }

    /// Shows a change to a file. `began_from` is the [`fingerprint`] of the text that was edited.
    pub fn review(self, id: String, began_from: String, change: Change) {
        self.write.run(async move {
            let current = self.current_text(&id).await?;
            self.show(Review {
                warning: (fingerprint(&current) != began_from).then_some(CHANGED),
                id,
                current,
                change,
            });
            Ok(())
        });
    }

    pub fn review_dialog(self) -> AnyView {
        let changes = move || {
            let Review { current, change, warning, .. } = self.review.get()?;
            Some(view! {
                <p class="mono small">{ui::name(&change.path)}</p>
                {warning.map(|warning| ui::notice(Tone::Warning, warning, ()))}
                {viewers::diff(&current, &change.content)}
            })
        };
        ui::dialog("Review changes", self.reviewing, move || {
            view! {
                {ui::reactive(changes)}
                {self.overwrite.failure()}
                <form class="row end wrap" on:submit=ui::on_submit(move || self.confirm())>
                    <p class="muted small grow">"Endue keeps the old text as a revision."</p>
                    <button type="button" class="button" on:click=move |_| self.reviewing.set(false)>
                        "Cancel"
                    </button>
                    {self.overwrite.submit_button("Overwrite")}
                </form>
            }
            .into_any()
        })
    }

    fn confirm(self) {
        let Some(review) = self.review.get() else { return };
        let saving = self.save(review.change.clone(), true);
        self.overwrite.run(async move {
            let current = self.current_text(&review.id).await?;
            if current == review.current {
                return saving.await;
            }
            self.show(Review { current, warning: Some(CHANGED), ..review });
            Ok(())
        });
    }

    fn show(self, review: Review) {
        self.review.try_set(Some(review));
        self.reviewing.try_set(true);
    }

    fn save(self, change: Change, overwrite: bool) -> impl Future<Output = Result<(), Problem>> {
        let on_saved = self.on_saved.get_value();
        async move {
            let Change { path, content, content_type, description } = change;
            let saved = self
                .account
                .call(SaveOutput {
                    path,
                    content,
                    content_type,
                    description,
                    overwrite: overwrite.then_some(true),
                })
                .await?;
            self.saved(&*on_saved, saved.output_id());
            Ok(())
        }
    }

    fn saved(self, on_saved: &dyn Fn(), id: Option<String>) {
        on_saved();
        ui::toast("Saved");
        if !self.reviewing.is_disposed() {
            id.map_or_else(|| Route::to(&["outputs"]), |id| Route::to(&["outputs", &id])).go();
        }
    }

    async fn find(self, path: &str) -> Option<String> {
        let (folder, name) = folder_and_name(path);
        let search = ListOutputs {
            query: Some(name.into()),
            path: Some(folder.into()),
            limit: Some(50),
            ..Default::default()
        };
        let found = self.account.call(search).await.ok()?.items()?;
        found.iter().find(|file| file.path().as_deref() == Some(path))?.output_id()
    }

    async fn current_text(self, id: &str) -> Result<String, Problem> {
        match read(self.account, id, |_, _| {}).await?.content {
            Content::Text(text) => Ok(text),
            _ => {
                Err("The file at that path is not text, so it will not be replaced. Choose another path."
                    .into())
            }
        }
    }
}

/// Asks where to save a text. `file` gives a suggested path, and the text.
pub fn save_dialog(
    account: Account,
    open: RwSignal<bool>,
    file: impl Fn() -> (String, String) + Send + 'static,
) -> AnyView {
    ui::dialog("Save as an output", open, move || {
        let (path, content) = file();
        let (path, size, saver) =
            (RwSignal::new(path), text::bytes(content.len() as u64), Saver::new(account, || {}));
        let save = move || saver.create(Change::new(&path.read(), content.clone()));
        view! {
            <form class="stack" on:submit=ui::on_submit(save)>
                <Field label="Path" value=path hint=PATH_HINT required=true />
                {saver.write.failure()}
                <div class="row">
                    <p class="muted small grow">{size}</p>
                    {saver.write.submit_button("Save")}
                </div>
            </form>
            {saver.review_dialog()}
        }
        .into_any()
    })
}
