//! The styles and scripts of the views. A report holds them, and the server serves them.

/// A file that is built into the binary.
#[derive(Clone, Copy, Debug)]
pub struct Asset {
    pub name: &'static str,
    pub kind: Kind,
    pub text: &'static str,
    /// For a vendored library, which every copy must carry.
    pub licence: Option<&'static str>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Style,
    /// A script that runs before the modules.
    Script,
    Module,
    Image,
}

/// A file of the folder `assets` beside the caller's source.
#[macro_export]
macro_rules! asset {
    ($kind:ident, $name:literal $(, $licence:literal)?) => {
        $crate::html::assets::Asset {
            name: $name,
            kind: $crate::html::assets::Kind::$kind,
            text: include_str!(concat!("assets/", $name)),
            licence: [$(include_str!(concat!("assets/", $licence)))?].first().copied(),
        }
    };
}

/// What every page needs.
pub const BASE: [Asset; 2] = [asset!(Style, "base.css"), asset!(Module, "sort.js")];

/// What [`super::account`] needs besides.
pub const ACCOUNT: [Asset; 6] = [
    asset!(Style, "vendor/uPlot.min.css"),
    asset!(Style, "account.css"),
    asset!(Script, "vendor/uPlot.iife.min.js", "vendor/uPlot.LICENSE"),
    asset!(Script, "vendor/dagre.min.js", "vendor/dagre.min.js.LEGAL.txt"),
    asset!(Module, "timeline.js"),
    asset!(Module, "flow.js"),
];
