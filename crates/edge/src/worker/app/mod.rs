//! The deployed app, and a relay that reaches only listed servers.

mod relay_write;
mod reply_table;
mod sealed_replies;

use endue_core::WebUrl;
use endue_relay::{Call, Failure, Purpose, Upstreams, WriteId};
use serde_json::json;
use web_sys::{Request, Url};

use super::Part;
use super::durable::Namespace;
use super::env::{Env, secure_url};
use crate::site;
use crate::web::{self, Fetcher, Reply};

const CLIENT_METADATA_PATH: &str = "/oauth/client.json";

pub struct App {
    assets: Fetcher,
    writes: Namespace,
    endue: WebUrl,
    exayard: WebUrl,
    upstreams: Upstreams,
}

impl App {
    pub fn configure(env: &Env) -> Part<Self> {
        let has_upstreams = env.mentions("RELAY_", &["RELAY_UPSTREAMS"])?;
        if !env.switch("APP")? {
            let is_forgotten = has_upstreams && env.text("APP").is_none();
            return if is_forgotten {
                Err("RELAY_UPSTREAMS needs APP to be \"on\".".into())
            } else {
                Ok(None)
            };
        }
        let endue = env.endue_url()?;
        let exayard = env.url_or("EXAYARD_URL", endue_core::exayard::URL)?;
        let others: Option<Vec<_>> = env.list("RELAY_UPSTREAMS").iter().map(|url| secure_url(url)).collect();
        let others = others.ok_or("RELAY_UPSTREAMS must list the https URLs of MCP servers.")?;
        Ok(Some(Self {
            assets: env.binding("ASSETS")?,
            writes: env.binding("WRITES")?,
            upstreams: Upstreams::new([vec![endue.clone(), exayard.clone()], others].concat()),
            endue,
            exayard,
        }))
    }

    pub async fn serve(&self, request: &Request, url: &Url) -> Reply {
        let origin = url.origin();
        let client_id = format!("{origin}{CLIENT_METADATA_PATH}");
        match url.pathname().as_str() {
            endue_relay::PATH => self.relay(request, &origin).await.unwrap_or_else(Reply::from),
            "/config.json" => {
                let config = json!({
                    "endue": self.endue.expose(),
                    "exayard": self.exayard.expose(),
                    "sandbox": null,
                    "client_metadata_url": origin.starts_with("https:").then_some(client_id),
                });
                web::json(200, &config)
            }
            CLIENT_METADATA_PATH => web::public_document(&json!({
                "client_id": client_id,
                "client_name": "endue-client",
                "client_uri": origin,
                "application_type": "web",
                "redirect_uris": [format!("{origin}/")],
                "grant_types": ["authorization_code", "refresh_token"],
                "response_types": ["code"],
                "token_endpoint_auth_method": "none",
            })),
            _ => site::serve(&self.assets, request, url).await,
        }
    }

    async fn relay(&self, request: &Request, origin: &str) -> Result<Reply, Failure> {
        if web::header(request, "origin").is_some_and(|page| page != origin) {
            return Err(Failure::Refused(403, "The relay answers only the app on its own origin.".into()));
        }
        let object = match Purpose::of(request)? {
            Purpose::Ping => return Ok(endue_relay::pong()),
            Purpose::Collect(id) | Purpose::Release(id) => sealed_replies::object_name(&id),
            Purpose::Forward(target, write_id) => {
                self.check_listed(&target.origin()).await?;
                match write_id {
                    None => return Ok(Call::read(request, target, false).await?.stream().await),
                    Some(WriteId { id, is_held: true }) => sealed_replies::object_name(&id),
                    Some(WriteId { id, is_held: false }) => id,
                }
            }
        };
        // A resend may reach any isolate, so all that concerns one write goes to one object.
        let response = self.writes.object(&object).fetch(request).await;
        response.map(Ok).map_err(|_| Failure::lost("The relay was interrupted."))
    }

    async fn check_listed(&self, target: &str) -> Result<(), Failure> {
        let advice =
            format!("This relay may not reach {target}. Its owner can list the server in RELAY_UPSTREAMS.");
        if self.upstreams.allow(target).await { Ok(()) } else { Err(Failure::Refused(403, advice)) }
    }
}
