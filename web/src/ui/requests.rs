//! How a read and a write are drawn while they wait, and when they fail.

use leptos::prelude::*;

use super::viewers::json_tree;
use super::{Tone, busy, button, notice, reactive};
use crate::platform::requests::{Load, Write};

impl<T: Clone + PartialEq + Send + Sync> Load<T> {
    /// Shows the value, or else the wait or the failure.
    pub fn view(self, waiting: &'static str, show: impl Fn(T) -> AnyView + Send + 'static) -> AnyView {
        let show: Box<dyn Fn(T) -> AnyView + Send> = Box::new(show);
        let state = move || match self.problem() {
            Some(problem) => {
                let failure = notice(
                    Tone::Danger,
                    problem.message,
                    button("refresh", "Try again", move || self.reload()),
                );
                (failure, problem.result.map(|result| json_tree(&result))).into_any()
            }
            None if !self.has_value() => busy(waiting),
            None => ().into_any(),
        };
        (reactive(state), reactive(move || self.get().map(|value| untrack(|| show(value))).into_any()))
            .into_any()
    }
}

impl Write {
    /// Why the last attempt failed, if it did.
    pub fn failure(self) -> AnyView {
        reactive(move || self.problem().map(|problem| notice(Tone::Danger, problem.message, ())).into_any())
    }

    /// The button that submits the write's form.
    pub fn submit_button(self, label: &'static str) -> AnyView {
        view! {
            <button class="button primary" disabled=move || self.is_running()>
                {label}
            </button>
        }
        .into_any()
    }
}
