//! Keeps other sites from using an analyst's browser to reach the server.

use std::net::IpAddr;

use axum::extract::Request;
use axum::http::{StatusCode, header};

use super::text;
use crate::problem::Problem;

/// The hosts that a request may name. A site that points its own name at this machine still sends that name.
pub(super) struct Hosts {
    names: Vec<String>,
    /// Addresses cannot be rebound, but without a token one that is not loopback shows that a port was forwarded.
    any_address: bool,
}

impl Hosts {
    pub(super) fn new(names: &[String], any_address: bool) -> Self {
        let names = names.iter().map(|name| without_port(name.trim())).chain(["localhost"]);
        Self { names: names.map(String::from).collect(), any_address }
    }

    fn accept(&self, host: &str) -> bool {
        let name = without_port(host);
        match name.strip_prefix('[').and_then(|name| name.strip_suffix(']')).unwrap_or(name).parse() {
            Ok(address) => self.any_address || is_loopback(address),
            Err(_) => self.names.iter().any(|known| known.eq_ignore_ascii_case(name)),
        }
    }
}

pub(super) fn is_loopback(address: IpAddr) -> bool {
    address.to_canonical().is_loopback()
}

fn without_port(host: &str) -> &str {
    host.rsplit_once(':').filter(|(_, port)| port.parse::<u16>().is_ok()).map_or(host, |(name, _)| name)
}

pub(super) fn check(hosts: &Hosts, request: &Request) -> Result<(), Problem> {
    let (headers, refuse) = (request.headers(), |why| Err(Problem::new(StatusCode::FORBIDDEN, why)));
    let Some(host) = text(headers, header::HOST).filter(|_| headers.get_all(header::HOST).iter().count() == 1) else {
        return Err(Problem::malformed("the request needs one Host header"));
    };
    if !hosts.accept(host) || request.uri().authority().is_some_and(|named| !hosts.accept(named.as_str())) {
        return refuse("the server does not answer to that Host; its operator can add the name with --allow-host");
    }
    let is_ours = |origin: &str| origin.split_once("://").is_some_and(|(_, rest)| rest.eq_ignore_ascii_case(host));
    let foreign = text(headers, header::ORIGIN).is_some_and(|origin| !is_ours(origin))
        || text(headers, "sec-fetch-site").is_some_and(|site| !["same-origin", "none"].contains(&site));
    // Another site may link here. Its images and scripts may not even read, as a read can spend the explorer's quota.
    let follows_link = request.method().is_safe() && text(headers, "sec-fetch-dest") == Some("document");
    if foreign && !follows_link { refuse("requests from other origins are refused") } else { Ok(()) }
}
