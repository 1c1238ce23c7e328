//! `native:url_pattern`: turns URL patterns into regular expressions, which JavaScript then runs.

use engine::binding;
use runtime::with_scope;
use url::Url;
use urlpattern::regexp::RegExp;
use urlpattern::{RegexSyntax, UrlPatternInit, UrlPatternMatchInput, UrlPatternOptions, quirks};

/// The eight components of a URL in order, and then the base URL.
type Fields = Vec<Option<String>>;

/// A component's normalised pattern, its regular expression and the names of its groups. `None`
/// stands for `*`.
type Component = Option<(String, String, Vec<String>)>;

/// A regular expression in V8's dialect. It is run here only to learn whether a protocol pattern
/// matches a special scheme, so no captures are reported.
struct Expression(String);

impl RegExp for Expression {
    fn syntax() -> RegexSyntax {
        RegexSyntax::EcmaScript
    }

    fn parse(pattern: &str, _flags: &str, _force_eval: bool) -> Result<Self, ()> {
        Ok(Self(pattern.to_owned()))
    }

    fn matches<'a>(&self, text: &'a str) -> Option<Vec<Option<&'a str>>> {
        with_scope(|scope| {
            v8::tc_scope!(let scope, scope);
            let (source, text) = (v8::String::new(scope, &self.0)?, v8::String::new(scope, text)?);
            let found = v8::RegExp::new(scope, source, v8::RegExpCreationFlags::UNICODE)?
                .exec(scope, text)?;
            found.is_array().then(Vec::new)
        })
    }

    fn pattern_string(&self) -> &str {
        &self.0
    }
}

fn init_of(fields: Fields) -> Option<UrlPatternInit> {
    let [protocol, username, password, hostname, port, pathname, search, hash, base] =
        fields.try_into().ok()?;
    let base_url = base.as_deref().map(Url::parse).transpose().ok()?;
    Some(UrlPatternInit {
        protocol,
        username,
        password,
        hostname,
        port,
        pathname,
        search,
        hash,
        base_url,
    })
}

/// Compiles `text` against the base URL in `fields`, or without a text, the fields themselves.
/// The flag tells whether any component has a regular expression of its own.
#[binding]
fn compile(text: Option<String>, fields: Fields) -> Option<(Vec<Component>, bool)> {
    let mut init = init_of(fields)?;
    if let Some(text) = text {
        init = UrlPatternInit::parse_constructor_string::<Expression>(&text, init.base_url).ok()?;
    }
    let options = UrlPatternOptions { regex_syntax: RegexSyntax::EcmaScript, ignore_case: false };
    let all = quirks::parse_pattern::<Expression>(init, options).ok()?;
    let components = [
        all.protocol,
        all.username,
        all.password,
        all.hostname,
        all.port,
        all.pathname,
        all.search,
        all.hash,
    ]
    .map(|each| {
        let is_wildcard = each.pattern_string == "*";
        (!is_wildcard).then_some((each.pattern_string, each.regexp_string, each.group_name_list))
    });
    Some((components.into(), all.has_regexp_groups))
}

/// The components of a URL that is given in parts, as they are matched.
#[binding]
fn canonicalize(fields: Fields) -> Option<Vec<String>> {
    let url = quirks::parse_match_input(UrlPatternMatchInput::Init(init_of(fields)?))?;
    Some(vec![
        url.protocol,
        url.username,
        url.password,
        url.hostname,
        url.port,
        url.pathname,
        url.search,
        url.hash,
    ])
}
