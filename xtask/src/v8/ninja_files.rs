//! Changes to the generated ninja files, for flags that gn has no argument for.

use anyhow::Result;
use std::fs;
use std::path::Path;
use std::time::SystemTime;

/// Only Chromium's own clang knows the flags that start so.
const UNKNOWN: [&str; 3] = [
    "-fdiagnostics-show-inlining-chain",
    "-fno-lifetime-dse",
    "-fsanitize-ignore-for-ubsan-feature=",
];
/// This code runs once, inside mksnapshot, and is not part of the library.
const RUN_ONCE: [&str; 3] = [
    "obj/v8/v8_initializers.ninja",
    "obj/v8/torque_generated_initializers.ninja",
    "obj/v8/mksnapshot.ninja",
];

/// What to add to the commands.
pub struct Flags {
    pub compile: String,
    pub link: String,
    /// For both, where code is optimised.
    pub profile: String,
}

pub fn adjust(out: &Path, flags: &Flags) -> Result<()> {
    let mut folders = vec![out.to_owned()];
    while let Some(folder) = folders.pop() {
        for entry in fs::read_dir(folder)? {
            let path = entry?.path();
            if path.is_dir() {
                folders.push(path);
            } else if path.extension().is_some_and(|it| it == "ninja") {
                let runs_once = RUN_ONCE.iter().any(|file| path.ends_with(file));
                let text = fs::read_to_string(&path)?;
                let lines = text.lines().map(|line| adjust_line(line, flags, runs_once) + "\n");
                fs::write(path, lines.collect::<String>())?;
            }
        }
    }
    // Or ninja would run gn again and undo the changes.
    for file in ["build.ninja", "build.ninja.stamp"] {
        fs::File::options().write(true).open(out.join(file))?.set_modified(SystemTime::now())?;
    }
    Ok(())
}

fn adjust_line(line: &str, Flags { compile, link, profile }: &Flags, runs_once: bool) -> String {
    let words = line.split(' ').filter(|word| !UNKNOWN.iter().any(|flag| word.starts_with(flag)));
    let words = words.map(|it| if runs_once && matches!(it, "-O2" | "-O3") { "-O0" } else { it });
    let line = words.collect::<Vec<_>>().join(" ");
    match line.split_once(" = ") {
        Some(("cflags", rest)) if runs_once => format!("cflags = {compile} {rest}"),
        Some(("cflags", rest)) => format!("cflags = {compile} {profile} {rest}"),
        Some(("  ldflags", rest)) => format!("  ldflags = {link} {profile} {rest}"),
        _ => line,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_library_is_optimised_by_the_profile() {
        let flags = Flags { compile: "-c".into(), link: "-l".into(), profile: "-p".into() };
        let line = "cflags = -O3 -fno-lifetime-dse -fsanitize-ignore-for-ubsan-feature=return -g0";
        assert_eq!(adjust_line(line, &flags, false), "cflags = -c -p -O3 -g0");
        assert_eq!(adjust_line(line, &flags, true), "cflags = -c -O0 -g0");
        assert_eq!(adjust_line("  ldflags = -pie", &flags, false), "  ldflags = -l -p -pie");
        assert_eq!(adjust_line("cflags_cc = -x  -y", &flags, false), "cflags_cc = -x  -y");
    }
}
