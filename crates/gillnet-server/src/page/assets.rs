//! The page's styles and scripts, built into the binary.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::LazyLock;

use axum::extract::Path;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use gillnet_report::asset;
use gillnet_report::html::assets::{ACCOUNT, Asset, BASE, Kind};
use maud::{Html, html};

const OWN: [Asset; 9] = [
    asset!(Image, "icon.svg"),
    asset!(Style, "page.css"),
    asset!(Script, "theme.js"),
    asset!(Module, "server.js"),
    asset!(Module, "rows.js"),
    asset!(Module, "decisions.js"),
    asset!(Module, "upload.js"),
    asset!(Module, "live.js"),
    asset!(Module, "main.js"),
];

/// It changes with their text, so a browser may keep them for good.
static FOLDER: LazyLock<String> = LazyLock::new(|| {
    let mut hasher = DefaultHasher::new();
    all().for_each(|asset| asset.text.hash(&mut hasher));
    format!("{:016x}", hasher.finish())
});

fn all() -> impl Iterator<Item = &'static Asset> {
    BASE.iter().chain(&ACCOUNT).chain(&OWN)
}

pub(super) fn url(name: &str) -> String {
    format!("/assets/{}/{name}", *FOLDER)
}

/// Without modules, for a page that has no controls for them to work.
pub(super) fn tags(with_modules: bool) -> Html {
    html! { @for asset in all() {
        @let url = url(asset.name);
        @match asset.kind {
            Kind::Image => link rel="icon" href=(url);,
            Kind::Style => link rel="stylesheet" href=(url);,
            Kind::Script => script src=(url) defer[asset.licence.is_some()] {},
            Kind::Module => @if with_modules { script type="module" src=(url) {} },
        }
    } }
}

pub(super) async fn serve(Path(path): Path<String>) -> Response {
    let name = path.strip_prefix(&*FOLDER).and_then(|rest| rest.strip_prefix('/'));
    let Some(asset) = all().find(|asset| Some(asset.name) == name) else {
        return StatusCode::NOT_FOUND.into_response();
    };
    let media = match asset.kind {
        Kind::Image => "image/svg+xml",
        Kind::Style => "text/css; charset=utf-8",
        Kind::Script | Kind::Module => "text/javascript; charset=utf-8",
    };
    let text = asset
        .licence
        .map_or(asset.text.into(), |licence| format!("{}\n/*\n{}*/\n", asset.text, licence.replace("*/", "")));
    ([(header::CONTENT_TYPE, media), (header::CACHE_CONTROL, "max-age=31536000, immutable")], text).into_response()
}
