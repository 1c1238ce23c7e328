//! Lists of ciphers, in OpenSSL's syntax.

const SEPARATORS: [char; 4] = [':', ' ', ';', ','];
/// OpenSSL passes over a name that it does not know, and refuses a list of nothing else.
const NO_CIPHER: &str = "UNKNOWN:";

/// OpenSSL 4 ignores the case of names, and Node's does not. So `aes128-sha`, which allows nothing
/// there, must not allow a cipher here. A rule that takes ciphers away may be in any case.
pub fn case_sensitive(list: &str) -> String {
    let is_kept =
        |rule: &str| rule.starts_with(['!', '-', '@']) || rule.split('+').all(has_right_case);
    let rules = list.split_inclusive(SEPARATORS);
    rules.map(|rule| if is_kept(rule) { rule } else { NO_CIPHER }).collect()
}

/// Names are in capitals, but for the likes of `kRSA`, `aNULL`, `eNULL` and `TLSv1.2`.
fn has_right_case(name: &str) -> bool {
    let prefixes = ["k", "a", "e", "SSLv", "TLSv"];
    let rest = prefixes.iter().find_map(|prefix| name.strip_prefix(prefix)).unwrap_or(name);
    !rest.contains(|letter: char| letter.is_ascii_lowercase())
}
