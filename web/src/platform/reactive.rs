//! Two stand-ins for Leptos's own forms, which make the app smaller.

use leptos::prelude::{AnyView, Effect, IntoAny};

/// A part of a screen that is drawn again when a signal that it reads changes. Leptos takes a closure
/// as it is, but then compiles its machinery anew for each one, at a cost in bytes.
pub fn live<V: IntoAny>(mut draw: impl FnMut() -> V + Send + 'static) -> AnyView {
    fn erased(draw: Box<dyn FnMut() -> AnyView + Send>) -> AnyView {
        draw.into_any()
    }
    erased(Box::new(move || draw().into_any()))
}

/// Runs `act` now, and again when a signal that it reads changes. Compiled once, as [`live`] is.
pub fn effect(act: impl FnMut() + 'static) {
    fn erased(act: Box<dyn FnMut()>) {
        Effect::new(act);
    }
    erased(Box::new(act));
}
