//! Two helpers that stand in for Leptos's own forms throughout the app.
//!
//! Leptos is generic over each closure that it is given, so it compiles its machinery again for every one.
//! These box the closure first, so that the machinery is compiled once. They behave as the originals do.

use leptos::prelude::{AnyView, Effect, IntoAny};

/// The same as writing `{move || …}` in a view: it is drawn again when a signal that it reads changes.
pub fn reactive<V: IntoAny>(mut draw: impl FnMut() -> V + Send + 'static) -> AnyView {
    fn erased(draw: Box<dyn FnMut() -> AnyView + Send>) -> AnyView {
        draw.into_any()
    }
    erased(Box::new(move || draw().into_any()))
}

/// The same as `Effect::new`: it runs `act` soon, and again when a signal that it reads changes.
pub fn effect(act: impl FnMut() + 'static) {
    fn erased(act: Box<dyn FnMut()>) {
        Effect::new(act);
    }
    erased(Box::new(act));
}
