use crate::{Result, WebUrl, error};

/// A did:web or did:wba identifier.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Did {
    text: String,
    published_at: WebUrl,
}

impl Did {
    /// Reads a DID, ignoring space around it.
    pub fn parse(text: &str) -> Result<Self> {
        let text = text.trim();
        let Some(name) = text.strip_prefix("did:web:").or_else(|| text.strip_prefix("did:wba:")) else {
            return Err(error!(InvalidInput, "The DID must begin with did:web: or did:wba:."));
        };
        if name.contains('#') {
            return Err(error!(InvalidInput, "The DID ends before the #. What follows is the key id."));
        }
        let is_segment = |part: &str| {
            !part.trim_matches('.').is_empty()
                && part.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"._-%".contains(&byte))
        };
        let (host, path) = name.split_once(':').unwrap_or((name, ".well-known"));
        let host = host.replace("%3A", ":").replace("%3a", ":");
        if !name.split(':').all(is_segment) || host.contains('%') {
            return Err(error!(
                InvalidInput,
                "The DID must be a host name and then path segments, with colons between them and %3A before a port."
            ));
        }
        Ok(Self {
            text: text.into(),
            published_at: WebUrl::https(&host, &format!("/{}/did.json", path.replace(':', "/"))),
        })
    }

    /// The DID as text.
    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// Where its document has to be published.
    pub fn published_at(&self) -> &WebUrl {
        &self.published_at
    }

    /// The same, in full. It is public, however much a part of it looks like a key.
    pub fn document_url(&self) -> &str {
        self.published_at.expose()
    }
}
