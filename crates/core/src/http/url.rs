//! The parts of a URL.

/// A host and perhaps a port, as in a `Host` header, without the port.
pub(crate) fn without_port(authority: &str) -> &str {
    authority
        .rsplit_once(':')
        .filter(|(_, port)| port.parse::<u16>().is_ok())
        .map_or(authority, |(host, _)| host)
}

/// Whether a host, with or without a port, is this machine.
pub fn is_loopback(authority: &str) -> bool {
    matches!(without_port(authority), "localhost" | "127.0.0.1" | "[::1]")
}

/// The names and values in a query, as they are written there.
pub fn query_pairs(query: &str) -> impl Iterator<Item = (&str, &str)> {
    query.split('&').filter_map(|pair| pair.split_once('='))
}
