//! Files going to and coming from the person's computer.

use js_sys::{Array, Uint8Array};
use leptos::prelude::document;
use leptos::task::spawn_local;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, File, HtmlAnchorElement, Url};

use super::tasks::sleep;
use super::toast::toast;
use super::{describe, text};

pub fn download_text(name: &str, content: &str) {
    let url = Blob::new_with_str_sequence(&Array::of1(&content.into()))
        .and_then(|blob| {
            Blob::slice_with_i32_and_f64_and_content_type(&blob, 0, blob.size(), "application/octet-stream")
        })
        .and_then(|blob| Url::create_object_url_with_blob(&blob));
    match url {
        Ok(url) => {
            download_url(name, &url);
            spawn_local(async move {
                sleep(60_000).await;
                let _ = Url::revoke_object_url(&url);
            });
        }
        Err(thrown) => report(&thrown),
    }
}

/// Saves what a `blob:` or `data:` address holds.
pub fn download_url(name: &str, url: &str) {
    match document().create_element("a") {
        Ok(link) => {
            let link: HtmlAnchorElement = link.unchecked_into();
            link.set_href(url);
            link.set_download(&text::without_bidi_controls(name));
            link.click();
        }
        Err(thrown) => report(&thrown),
    }
}

fn report(thrown: &JsValue) {
    toast(format!("The download failed: {}.", describe(thrown)));
}

/// Reads a file that must be UTF-8 text of at most `max_bytes`.
pub async fn read_text(file: &File, max_bytes: usize) -> Result<String, String> {
    let name = file.name();
    if file.size() > max_bytes as f64 {
        let (size, limit) = (text::bytes(file.size() as u64), text::bytes(max_bytes as u64));
        return Err(format!("{name} is {size}, and the limit is {limit}."));
    }
    let buffer = JsFuture::from(file.array_buffer())
        .await
        .map_err(|thrown| format!("{name} could not be read: {}", describe(&thrown)))?;
    String::from_utf8(Uint8Array::new(&buffer).to_vec()).map_err(|_| {
        format!("{name} is not UTF-8 text. If it is a text file, save it as UTF-8 and try again.")
    })
}
