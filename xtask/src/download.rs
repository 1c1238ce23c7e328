//! Downloads of files that are pinned by hash.

use anyhow::{Context, Result, ensure};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;
use std::{fs, io, thread};
use ureq::Agent;
use ureq::tls::{RootCerts, TlsConfig};
use v8_library::sha256;

/// Tries in a row that may bring nothing new.
const TRIES: u32 = 4;

/// Trusts the system's certificates, and honours the proxy variables.
pub fn agent() -> Agent {
    #[expect(
        deprecated,
        reason = "the other provider is slow to compile, and hashes guard the files"
    )]
    let provider = Arc::new(rustls::crypto::ring::default_provider());
    let tls = TlsConfig::builder()
        .root_certs(RootCerts::PlatformVerifier)
        .unversioned_rustls_crypto_provider(provider);
    Agent::config_builder()
        .tls_config(tls.build())
        .timeout_connect(Some(Duration::from_secs(20)))
        .timeout_recv_response(Some(Duration::from_secs(180)))
        .timeout_recv_body(Some(Duration::from_secs(300)))
        .build()
        .into()
}

/// Makes `destination` the file with the SHA-256 `hash`, going on where an earlier call stopped.
pub fn file(url: &str, hash: &str, destination: &Path) -> Result<()> {
    if destination.exists() && sha256(destination)? == hash {
        return Ok(());
    }
    fs::create_dir_all(destination.parent().context("a download needs a folder")?)?;
    let partial = destination.with_added_extension("partial");
    let mut failures = 0;
    let mut most = length(&partial);
    while let Err(error) = fetch_rest(url, &partial) {
        failures = if length(&partial) > most { 0 } else { failures + 1 };
        most = most.max(length(&partial));
        let is_refused = matches!(error, ureq::Error::StatusCode(400..=428));
        ensure!(failures < TRIES && !is_refused, "cannot download {url}: {error}");
        thread::sleep(Duration::from_secs((failures * failures).into()));
    }
    let found = sha256(&partial)?;
    if found != hash {
        fs::remove_file(&partial)?;
    }
    ensure!(found == hash, "{url} has the SHA-256 {found}, and not the pinned {hash}");
    Ok(fs::rename(partial, destination)?)
}

fn length(file: &Path) -> u64 {
    fs::metadata(file).map_or(0, |it| it.len())
}

fn fetch_rest(url: &str, partial: &Path) -> Result<(), ureq::Error> {
    let mut request = agent().get(url);
    if let start @ 1.. = length(partial) {
        request = request.header("Range", format!("bytes={start}-"));
    }
    let response = match request.call() {
        // Nothing lies beyond what we have.
        Err(ureq::Error::StatusCode(416)) => return Ok(()),
        other => other?,
    };
    let mut file = fs::File::options().create(true).append(true).open(partial)?;
    if response.status() != 206 {
        file.set_len(0)?;
    }
    io::copy(&mut response.into_body().into_reader(), &mut file)?;
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::io::{BufRead, BufReader, Write};
    use std::net::TcpListener;

    const ABC: &str = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";
    const WHOLE: &str = "200 OK\r\nContent-Length: 3\r\n\r\nabc";
    const CUT_SHORT: &str = "200 OK\r\nContent-Length: 3\r\n\r\na";

    /// Downloads from a server that gives `answers` in turn. Also returns the requests.
    fn download(answers: &'static [&str], destination: &Path) -> (Result<()>, Vec<String>) {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}/file", listener.local_addr().unwrap());
        let server = thread::spawn(move || {
            let serve = |answer| {
                let (mut stream, _) = listener.accept().unwrap();
                let lines = BufReader::new(&stream).lines().map(Result::unwrap);
                let request: String = lines.take_while(|line| !line.is_empty()).collect();
                write!(stream, "HTTP/1.1 {answer}").unwrap();
                request.to_lowercase()
            };
            answers.iter().map(serve).collect()
        });
        (file(&url, ABC, destination), server.join().unwrap())
    }

    #[test]
    fn goes_on_after_a_cut_whether_or_not_the_server_has_ranges() {
        const REST: &str = "206 Partial Content\r\nContent-Length: 2\r\n\r\nbc";
        for answers in [&[CUT_SHORT, REST], &[CUT_SHORT, WHOLE]] {
            let folder = tempfile::tempdir().unwrap();
            let destination = folder.path().join("file");
            let (outcome, requests) = download(answers, &destination);
            outcome.unwrap();
            assert!(requests[1].contains("range: bytes=1-"));
            assert_eq!(fs::read(&destination).unwrap(), b"abc");
            download(&[], &destination).0.unwrap();
        }
    }

    #[test]
    fn keeps_nothing_of_another_file() {
        let folder = tempfile::tempdir().unwrap();
        let other = &["200 OK\r\nContent-Length: 3\r\n\r\nxyz"];
        let error = download(other, &folder.path().join("file")).0.unwrap_err();
        assert!(error.to_string().contains("not the pinned"));
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
    }
}
