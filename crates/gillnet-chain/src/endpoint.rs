//! An HTTP endpoint whose URL is a secret, since providers put keys in the host, the path, the query or a password.

use std::cmp::Reverse;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::time::Duration;

use gillnet_io::terminal_safe;
use ureq::http::{Response, Uri};
use ureq::{Agent, Body};

use crate::{Error, Service};

/// A page of rows with large inputs, or a full block's traces, is some tens of megabytes.
const LARGEST_REPLY: u64 = 256 << 20;
const CONNECTIONS: usize = 32;
/// A shorter part of a path is a word such as `v2` or `mainnet`, which a message may need.
const SHORTEST_KEY: usize = 8;
const QUOTED_CHARS: usize = 300;

pub(crate) struct Endpoint {
    service: Service,
    agent: Agent,
    uri: Uri,
    /// Longest first, so that none is left half hidden.
    secrets: Vec<String>,
}

pub(crate) struct Received {
    pub(crate) status: u16,
    /// The wait that the server asks for.
    pub(crate) retry_after: Option<Duration>,
    pub(crate) text: String,
}

impl Endpoint {
    pub(crate) fn new(service: Service, url: &str, key: Option<&str>) -> Result<Self, Error> {
        let url = url.trim();
        let uri = url.parse::<Uri>().ok().filter(|uri| matches!(uri.scheme_str(), Some("http" | "https")));
        let uri = uri.filter(|uri| uri.host().is_some_and(|host| !host.is_empty())).ok_or(Error::BadUrl(service))?;
        let login = uri.authority().and_then(|authority| authority.as_str().rsplit_once('@'));
        let password = login.and_then(|(login, _)| login.rsplit(':').next());
        let pairs = uri.query().into_iter().flat_map(|query| query.split('&')).filter_map(|pair| pair.split_once('='));
        let named_keys = pairs.filter(|(name, _)| name.to_lowercase().contains("key")).map(|(_, value)| value);
        let parts = url.split(['/', '?', '&', '=', '@', ':']).filter(|part| part.len() >= SHORTEST_KEY);
        let secrets = [Some(url), uri.host(), password, key].into_iter().flatten().chain(named_keys).chain(parts);
        let mut secrets: Vec<String> = secrets.filter(|secret| !secret.is_empty()).map(String::from).collect();
        secrets.sort_by_key(|secret| Reverse(secret.len()));
        // A redirect could take the key to another host.
        let config = Agent::config_builder()
            .http_status_as_error(false)
            .max_redirects(0)
            .max_idle_connections(CONNECTIONS)
            .max_idle_connections_per_host(CONNECTIONS)
            .user_agent(concat!("gillnet/", env!("CARGO_PKG_VERSION")))
            .timeout_connect(Some(Duration::from_secs(10)))
            .timeout_global(Some(Duration::from_secs(60)));
        Ok(Self { service, agent: config.build().into(), uri, secrets })
    }

    pub(crate) fn host(&self) -> &str {
        self.uri.host().unwrap_or_default()
    }

    /// Tells one service from another without giving its URL away.
    pub(crate) fn fingerprint(&self) -> u64 {
        BuildHasherDefault::<DefaultHasher>::default().hash_one((self.host(), self.uri.path()))
    }

    /// A key or a chain that the URL's own query gives is not sent twice.
    pub(crate) fn get<'a>(&self, query: impl Iterator<Item = (&'a str, &'a str)>) -> Result<Received, Error> {
        let query = query.filter(|(name, _)| self.parameter(name).is_none());
        self.receive(self.agent.get(&self.uri).query_pairs(query).call())
    }

    /// A value in the URL's own query.
    pub(crate) fn parameter(&self, name: &str) -> Option<&str> {
        self.uri.query()?.split('&').find_map(|pair| pair.strip_prefix(name)?.strip_prefix('='))
    }

    pub(crate) fn post(&self, json: &str) -> Result<Received, Error> {
        self.receive(self.agent.post(&self.uri).content_type("application/json").send(json))
    }

    fn receive(&self, sent: Result<Response<Body>, ureq::Error>) -> Result<Received, Error> {
        let read = |mut response: Response<Body>| {
            let seconds = response.headers().get("retry-after").and_then(|value| value.to_str().ok()?.parse().ok());
            let bytes = response.body_mut().with_config().limit(LARGEST_REPLY).read_to_vec()?;
            let text = String::from_utf8(bytes).unwrap_or_else(|bad| String::from_utf8_lossy(bad.as_bytes()).into());
            Ok(Received { status: response.status().as_u16(), retry_after: seconds.map(Duration::from_secs), text })
        };
        sent.and_then(read).map_err(|cause| self.passing(&cause.to_string()))
    }

    pub(crate) fn passing(&self, cause: &str) -> Error {
        Error::Passing(self.service, self.quote(cause))
    }

    pub(crate) fn refused(&self, cause: &str) -> Error {
        Error::Refused(self.service, self.quote(cause))
    }

    /// A server's or a library's words, which may repeat the request, made fit for a log.
    pub(crate) fn quote(&self, text: &str) -> String {
        let text = self.secrets.iter().fold(text.to_owned(), |text, secret| text.replace(secret, "[hidden]"));
        terminal_safe(&text.chars().take(QUOTED_CHARS).collect::<String>()).into_owned()
    }
}

/// Whether the text holds any of these lower-case phrases.
pub(crate) fn mentions(text: &str, phrases: &[&str]) -> bool {
    let text = text.to_lowercase();
    phrases.iter().any(|phrase| text.contains(phrase))
}
