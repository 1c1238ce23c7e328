//! One executable for all targets. `FUZZ_TARGET` chooses, and a panic is a finding.

#![no_main]

#[path = "../../../../crates/runtime/src/util/dotenv.rs"]
mod dotenv;

use std::sync::LazyLock;
use std::{env, fs};

use gyre_bytecode_cache::{Cache, Saved};
use gyre_dns::{Question, system};
use gyre_resolver::Resolver;
use http1::packed::Section;
use http1::{Event, Kind, Options, Parser, Strictness};

static TARGET: LazyLock<fn(&[u8])> = LazyLock::new(|| match env::var("FUZZ_TARGET").as_deref() {
    Ok("http1") => http1,
    Ok("dns") => dns,
    Ok("resolver") => resolver,
    Ok("dotenv") => |bytes| drop(dotenv::parse(&String::from_utf8_lossy(bytes))),
    Ok("bytecode-cache") => bytecode_cache,
    other => panic!("no target {other:?}"),
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| TARGET(bytes));

/// Where the input is cut must not change what it parses to.
fn http1(bytes: &[u8]) {
    let [settings, size, input @ ..] = bytes else { return };
    let kind = if settings & 1 == 0 { Kind::Request } else { Kind::Response };
    let levels = [Strictness::Strict, Strictness::Relaxed, Strictness::Insecure];
    let strictness = levels[usize::from(settings >> 1) % levels.len()];
    let options = Options { max_head_size: 200, max_fields: 8, strictness };
    let transcript = |size: usize| transcribe(Parser::new(kind, options), input.chunks(size));
    assert_eq!(transcript(usize::from(*size) + 1), transcript(usize::MAX));
}

fn transcribe<'a>(mut parser: Parser, pieces: impl Iterator<Item = &'a [u8]>) -> String {
    let (mut log, mut section) = (String::new(), Vec::new());
    for mut input in pieces {
        loop {
            let (event, used) = parser.next(input, &mut section);
            log += &match event {
                Event::NeedMore => break,
                Event::Head | Event::Trailers => {
                    format!("{:?}", Section(&section).fields().collect::<Vec<_>>())
                }
                Event::Body(range) => input[range].escape_ascii().to_string(),
                Event::LastBody(range) => format!("{}<end>", input[range].escape_ascii()),
                Event::Failed(error) => return log + error.code(),
            };
            input = &input[used..];
        }
    }
    log + &format!("{:?}", parser.finish())
}

fn dns(bytes: &[u8]) {
    let [kind, count, records @ ..] = bytes else { return };
    if let Ok(question) = Question::new("a.test", (*kind).into()) {
        let mut reply = question.encode(1);
        (reply[2], reply[7]) = (0x80, *count);
        reply.extend(records);
        question.read(1, &reply);
        question.read(1, bytes);
    }
    let text = String::from_utf8_lossy(records);
    _ = Question::new(&text, 1);
    system::read_resolv_conf(&text);
    system::names_in_hosts(&text, [127, 0, 0, 1].into());
}

/// The first line is a specifier, and the rest the `package.json` of the working folder.
fn resolver(bytes: &[u8]) {
    let mut parts = bytes.splitn(2, |&byte| byte == b'\n');
    let specifier = String::from_utf8_lossy(parts.next().unwrap_or_default());
    fs::write("package.json", parts.next().unwrap_or_default()).unwrap();
    let parent = format!("{}/main.js", env::current_dir().unwrap().display());
    let conditions = vec!["node".to_owned()];
    let mut resolver = Resolver::new(gyre_resolver::Options { conditions, ..Default::default() });
    _ = resolver.resolve(&specifier, &gyre_resolver::file_url::from_path(&parent), false);
    _ = resolver.find_in_scope(&specifier, &parent);
}

/// The input is laid over a sound pack, which may then yield its own bytecode or none.
fn bytecode_cache(bytes: &[u8]) {
    const BYTECODE: &[u8] = b"bytecode";
    let open = || Cache::new(env::current_dir().unwrap().join("cache"), "build", 1 << 20);
    let key = || open().key("/a.js", 0, b"source");
    let save = || {
        let saved = Saved { bytecode: BYTECODE.to_vec(), effort: 1, programs: 1 };
        open().writer().unwrap().save([(key(), saved)], |_, _| {});
    };
    // This also reads and merges what the last input left.
    save();
    let path = format!("cache/{:016x}.pack", key().place().0);
    let sound = fs::read(&path).unwrap().into_iter().chain(std::iter::repeat(0));
    let damaged: Vec<_> = bytes.iter().zip(sound).map(|(change, byte)| change ^ byte).collect();
    fs::write(path, damaged).unwrap();
    assert!(open().find(key()).ok().is_none_or(|saved| saved.bytecode == BYTECODE));
}
