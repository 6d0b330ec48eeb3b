//! Posts events to a URL, which may hold a secret and so is in no message.

use std::time::Duration;

use ureq::Agent;
use ureq::http::Uri;

use crate::outlet::Failure;
use crate::{Error, Event, Outlet};

const TIMEOUT: Duration = Duration::from_secs(10);

impl Outlet {
    /// Posts each event as JSON until the answer is a success.
    pub fn webhook(url: &str) -> Result<Self, Error> {
        let uri: Uri = url.trim().parse().map_err(|_| Error::BadWebhook)?;
        if !matches!(uri.scheme_str(), Some("http" | "https")) {
            return Err(Error::BadWebhook);
        }
        // Following a redirect would turn the POST into a GET, and report a delivery that never was.
        let config = Agent::config_builder().http_status_as_error(false).max_redirects(0).timeout_global(Some(TIMEOUT));
        let agent: Agent = config.build().into();
        Ok(Self::new("webhook", move |event| post(&agent, &uri, event).map_err(Failure::Passing)))
    }
}

fn post(agent: &Agent, uri: &Uri, event: &Event) -> Result<(), String> {
    let request = agent.post(uri).content_type("application/json").header("Idempotency-Key", &event.id);
    let mut response = request.send(&event.json).map_err(|cause| match cause {
        // The text of an error can hold the host or the whole URL.
        ureq::Error::Io(cause) => cause.kind().to_string(),
        ureq::Error::Timeout(_) | ureq::Error::HostNotFound => cause.to_string(),
        _ => "the connection failed".into(),
    })?;
    // A connection is used again only once its reply has been read.
    let _ = response.body_mut().with_config().limit(1 << 16).read_to_vec();
    if response.status().is_success() { Ok(()) } else { Err(format!("HTTP {}", response.status().as_u16())) }
}
