//! A labelled drop-down list.

use maud::{Html, html};

/// A parameter's name, its label, and its values with their words. The default comes first, and its value is empty.
pub(super) type Choice<'a> = (&'a str, &'a str, &'a [(&'a str, &'a str)]);

pub(super) fn select((name, label, options): Choice, chosen: &str) -> Html {
    html! { label { (label) select.control name=(name) {
        @for &(value, text) in options { option value=(value) selected[value == chosen] { (text) } }
    } } }
}
