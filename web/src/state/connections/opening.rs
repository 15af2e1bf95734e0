//! From a connection's settings to its session.

use endue_core::endue::Access;
use endue_core::exayard::Exayard;
use endue_core::mcp::{ElicitationAnswer, List};
use endue_core::{Auth, Client, Config, Json as _, Protocol, Revision};
use futures::channel::oneshot;
use leptos::prelude::*;
use std::rc::Rc;

use super::{Connection, Question, Server, Service, Session};
use crate::platform::Json;
use crate::platform::text;
use crate::state::failure::{Failure, Step};
use crate::state::host::host;

impl Server {
    /// The session, and its tools.
    pub(super) async fn connect(self) -> Result<(Session, Json), Failure> {
        let session = match self.account {
            Some(account) => {
                let access = [Access::Key(""), Access::Did]
                    .into_iter()
                    .find(|access| untrack(|| account.can(*access)));
                let endue = account
                    .credentials
                    .connect(access.ok_or(
                        Step::Credential.because("This Endue connection has no key or sign-in yet."),
                    )?)
                    .await
                    .map_err(Failure::to_open)?;
                Session { client: endue.client().clone(), exayard: None, endue: Some((account, endue)) }
            }
            None => self.handshake().await?,
        };
        match session.list(List::Tools).await {
            Ok(tools) => Ok((session, tools)),
            Err(error) => {
                self.end(session).await;
                Err(Step::Tools.failed(error))
            }
        }
    }

    async fn handshake(self) -> Result<Session, Failure> {
        let connection = untrack(|| self.connection())
            .ok_or(Step::Settings.because("This connection has been deleted."))?;
        let config = self.config(&connection).await?;
        if connection.service == Service::Exayard {
            let exayard = Exayard::connect(host(), config, text::non_blank(&connection.company).as_deref())
                .await
                .map_err(Failure::to_open)?;
            return Ok(Session { client: exayard.client(), exayard: Some(exayard), endue: None });
        }
        Ok(Session {
            client: Client::connect(host(), config).await.map_err(Failure::to_open)?,
            exayard: None,
            endue: None,
        })
    }

    async fn config(self, connection: &Connection) -> Result<Config<Json>, Failure> {
        let secrets = self.secrets();
        if connection.has_secrets && secrets.is_empty() {
            return Err(Step::Settings.because(
                "Its key, headers or address query were kept only in the tab where they were entered.",
            ));
        }
        let auth = match (&connection.oauth, text::non_blank(&secrets.key)) {
            (Some(_), _) => {
                let sign_in = self.oauth()?;
                sign_in.finish().await?;
                sign_in.credential().await.ok_or(Step::SignIn.because("This connection uses OAuth."))?
            }
            (None, Some(key)) => Auth::api_key(&key).map_err(Failure::to_open)?,
            (None, None) => Auth::None,
        };
        let on_elicit = move |asked| {
            let (answer, answered) = oneshot::channel();
            self.questions.write().push_back(Question { asked, answer });
            Box::pin(async { Ok(answered.await.unwrap_or(ElicitationAnswer::Cancel)) }) as _
        };
        let on_notification = move |message: Json| match message.text("method").as_deref() {
            Some("notifications/tools/list_changed") => self.relist(List::Tools),
            Some("notifications/prompts/list_changed") => self.relist(List::Prompts),
            Some("notifications/resources/list_changed") => {
                [List::Resources, List::ResourceTemplates].into_iter().for_each(|list| self.relist(list))
            }
            _ => {}
        };
        Ok(Config {
            auth,
            headers: secrets.headers,
            protocol: Revision::parse(&connection.revision).map(Protocol::Revision),
            on_trace: Some(self.traffic.listener()),
            on_notification: Some(Rc::new(on_notification)),
            on_elicit: Some(Rc::new(on_elicit)),
            ..Config::new(&format!("{}{}", untrack(|| self.address()), secrets.query))
        })
    }
}
