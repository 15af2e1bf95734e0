//! Keeping an open server true to its saved settings and its credentials, whichever tab changes them.

use endue_core::CallOptions;
use endue_core::mcp::List;
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::{Connection, ConnectionStatus, Server};
use crate::platform::reactive::effect;
use crate::platform::requests::Problem;
use crate::platform::text;
use crate::state::account::Account;

impl Server {
    pub(super) fn follow_settings(self) {
        effect(move || {
            let saved = self.connection();
            let Some(opened) = self.opened_with.get_value() else { return };
            let is_same_server = |saved: &Connection| {
                Connection { name: opened.name.clone(), company: opened.company.clone(), ..saved.clone() }
                    == opened
            };
            match saved.filter(is_same_server) {
                // It is not opened again unasked, since this tab's secrets may be meant for the old address.
                None => self.close(),
                Some(saved) if saved.company != opened.company => spawn_local(async move {
                    if self.act_in(&saved.company).await != Ok(true) {
                        self.open();
                    }
                }),
                Some(_) => {}
            }
        });
    }

    /// A session ends with the credential that it was opened with, and an account with its connection.
    pub(super) fn follow_account(self, account: Account) {
        let open_again = move |_: &(), _: Option<&()>, _: Option<()>| {
            if self.status.get_untracked() != ConnectionStatus::Closed {
                self.open();
            }
        };
        Effect::watch(move || account.credentials.track(), open_again, false);
        effect(move || {
            if self.connection().is_none() {
                account.credentials.close();
            }
        });
    }

    /// Saves another company for Exayard, once it has listed its tools.
    pub async fn change_company(self, company: String) -> Result<(), Problem> {
        let Some(connection) = untrack(|| self.connection()) else { return Ok(()) };
        let is_open = match self.act_in(&company).await {
            Ok(is_open) => is_open,
            Err(error) => {
                // Calls must go to the company that the screen names.
                let _ = self.act_in(&connection.company).await;
                return Err(error.into());
            }
        };
        self.connections.save(&self.id(), Connection { company, ..connection }).await;
        if !is_open {
            self.open();
        }
        Ok(())
    }

    /// Has the session act in `company` from now on. Gives `false` if there is no session.
    async fn act_in(self, company: &str) -> endue_core::Result<bool> {
        self.opened_with.write_value().iter_mut().for_each(|opened| opened.company = company.into());
        if let Some(exayard) = self.session().and_then(|session| session.exayard) {
            let tools = exayard
                .set_organization(text::non_blank(company).as_deref(), &CallOptions::default())
                .await?;
            self.listed(List::Tools).set(Some(Ok(tools)));
        }
        self.calls.forget_ended();
        Ok(self.session().is_some())
    }
}
