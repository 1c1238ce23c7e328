//! Writes the tables and the chart of docs/performance.md from saved runs.
//!
//! Each table goes between `<!-- NAME -->` and `<!-- end -->`. The rest of the page is kept.

use super::program::Set;
use super::record::{Record, Row, Summary, runtimes};
use super::{chart, runtime};
use crate::{operands, project};
use anyhow::{Context, Result};
use pico_args::Arguments;
use std::collections::BTreeSet;
use std::fs;

const END: &str = "<!-- end -->";
/// The figures that a table gives for gyre and the baseline alone.
const EXTRAS: [&str; 3] = ["MB peak", "MB at rest", "ms p99"];

pub fn run(args: Arguments) -> Result<bool> {
    let files = operands(args)?;
    let mut records = files.iter().map(|file| Record::load(file.as_ref()));
    let mut record = records.next().context("name the files that `--save` wrote")??;
    records.try_for_each(|later| record.add(later?))?;

    let docs = project::root().join("docs");
    let mut page = fs::read_to_string(docs.join("performance.md"))?;
    for (name, text) in blocks(&record).into_iter().filter(|(_, text)| !text.is_empty()) {
        place(&mut page, name, &text)?;
    }
    fs::write(docs.join("performance.md"), page)?;
    let real = warm(&record, Set::Real);
    if !real.is_empty() {
        fs::write(docs.join("performance.svg"), chart::draw(&real))?;
    }
    Ok(true)
}

fn select(record: &Record, is_wanted: impl Fn(&Row) -> bool) -> Vec<&Row> {
    record.rows.iter().filter(|row| is_wanted(row)).collect()
}

fn warm(record: &Record, set: Set) -> Vec<&Row> {
    select(record, |row| row.set == set && !row.is_cold)
}

/// A block for which nothing was measured is empty.
fn blocks(record: &Record) -> Vec<(&'static str, String)> {
    let sets = Set::TIMED.into_iter().chain([Set::Memory]);
    let tables = sets.map(|set| (set.name(), figures(&warm(record, set))));
    let others = [
        ("means", means(record)),
        ("setup", setup(record)),
        ("starts", table(&["Shipped as"], &["ms", "Speed-up", "MB peak"], record.starts.clone())),
        ("connections", facts(&record.connections)),
    ];
    tables.chain(others).collect()
}

fn setup(record: &Record) -> String {
    if record.rows.is_empty() {
        return String::new();
    }
    let rounds: BTreeSet<_> = record.rows.iter().map(|row| row.rounds.to_string()).collect();
    facts(&[
        ("Machine".into(), record.machine.clone()),
        ("Peers".into(), Vec::from_iter(record.peers.iter().cloned()).join(", ")),
        ("Rounds".into(), Vec::from_iter(rounds).join(" or ")),
    ])
}

fn means(record: &Record) -> String {
    let all = select(record, |row| Set::TIMED.contains(&row.set));
    let names: Vec<_> = runtimes(&all).into_iter().skip(1).collect();
    let groups = Set::TIMED.map(|set| (set.name(), warm(record, set)));
    let cold = ("cold cache", select(record, |row| row.is_cold && row.set != Set::Memory));
    let lines = groups.into_iter().chain([cold]).filter(|(_, rows)| !rows.is_empty());
    let lines = lines.map(|(label, rows)| {
        let cell = |name: &&str| {
            let Some(summary) = Summary::of(&rows, name) else { return "-".to_owned() };
            let mean = emphasised(name, format!("{:.2}x", summary.geometric_mean));
            match summary.programs {
                count if count < rows.len() => format!("{mean} (over {count})"),
                _ => mean,
            }
        };
        [label.to_owned(), rows.len().to_string()]
            .into_iter()
            .chain(names.iter().map(cell))
            .collect()
    });
    table(&["Set", "Programs"], &titles(&names), lines.collect())
}

/// A line for each program: its cost on each runtime, then those of `EXTRAS` that any program has.
fn figures(rows: &[&Row]) -> String {
    let names = runtimes(rows);
    let place_of = |row: &Row, unit| row.kind.units().iter().position(|it| *it == unit);
    let is_measured = |unit: &&'static str| rows.iter().any(|row| place_of(row, *unit).is_some());
    let extras: Vec<_> = EXTRAS.into_iter().filter(is_measured).collect();
    let lines = rows.iter().map(|row| {
        let labels = [row.program.clone(), row.kind.units()[0].to_owned()];
        let costs = names.iter().map(|name| match row.ratio(name, 0) {
            Some(ratio) if *name != row.baseline() => emphasised(name, format!("{ratio:.2}x")),
            _ => row.shown(name, 0),
        });
        let extras = extras.iter().map(|unit| {
            let figure = place_of(row, *unit).filter(|it| row.ratio("gyre", *it).is_some());
            let both =
                |it| format!("{} / {}", row.shown("gyre", it), row.shown(row.baseline(), it));
            figure.map(both).unwrap_or_default()
        });
        labels.into_iter().chain(costs).chain(extras).collect()
    });
    let titles: Vec<_> = titles(&names).into_iter().chain(extras.iter().copied()).collect();
    table(&["Program", "Unit"], &titles, lines.collect())
}

fn titles<'a>(runtimes: &[&'a str]) -> Vec<&'a str> {
    runtimes.iter().map(|name| runtime::title(name)).collect()
}

fn facts(facts: &[(String, String)]) -> String {
    table(&["", ""], &[], facts.iter().cloned().map(|(label, value)| vec![label, value]).collect())
}

fn emphasised(runtime: &str, text: String) -> String {
    if runtime == "gyre" { format!("**{text}**") } else { text }
}

fn table(labels: &[&str], figures: &[&str], lines: Vec<Vec<String>>) -> String {
    if lines.is_empty() {
        return String::new();
    }
    let rule = "|---".repeat(labels.len()) + &"|--:".repeat(figures.len());
    let mut text = format!("| {} |\n{rule}|\n", [labels, figures].concat().join(" | "));
    text.extend(lines.iter().map(|cells| format!("| {} |\n", cells.join(" | "))));
    text
}

/// A block that has no place yet goes at the end of the page.
fn place(page: &mut String, name: &str, text: &str) -> Result<()> {
    let marker = format!("<!-- {name} -->");
    if !page.contains(&marker) {
        page.push_str(&format!("\n{marker}\n{END}\n"));
    }
    let start = page.find(&marker).expect("it was there or has been added") + marker.len();
    let length =
        page[start..].find("<!--").filter(|length| page[start + length..].starts_with(END));
    let length = length.with_context(|| format!("{marker} lacks its {END}"))?;
    page.replace_range(start..start + length, &format!("\n\n{text}\n"));
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::super::program::Kind;
    use super::super::record::tests::row;
    use super::*;

    #[test]
    fn gives_each_set_its_own_mean() {
        let rows = vec![
            row("a", Set::Core, 8.0, Some(4.0)),
            row("b", Set::Core, 8.0, Some(1.0)),
            row("c", Set::Other, 8.0, Some(8.0)),
            row("d", Set::Other, 8.0, None),
        ];
        let expected = "| Set | Programs | gyre |\n|---|---|--:|\n\
                        | core | 2 | **4.00x** |\n| other | 2 | **1.00x** (over 1) |\n";
        assert_eq!(means(&Record { rows, ..Record::default() }), expected);
    }

    #[test]
    fn a_set_has_one_table_with_its_memory_beside_its_time() {
        let samples = vec![
            ("node".into(), Some(vec![800.0, 200.0])),
            ("gyre".into(), Some(vec![400.0, 100.0])),
        ];
        let job = Row { kind: Kind::RealJob, samples, ..row("a", Set::Real, 0.0, None) };
        let expected = "| Program | Unit | Node | gyre | MB peak |\n|---|---|--:|--:|--:|\n\
                        | a | ms | 800 | **2.00x** | 100 / 200 |\n| b | ms | 8.00 | failed |  |\n";
        assert_eq!(figures(&[&job, &row("b", Set::Real, 8.0, None)]), expected);
    }

    #[test]
    fn replaces_a_block_and_keeps_the_prose() {
        let mut page = "before\n<!-- a -->\nold\n<!-- end -->\nafter\n".to_owned();
        place(&mut page, "a", "new\n").unwrap();
        place(&mut page, "b", "added\n").unwrap();
        let expected = "before\n<!-- a -->\n\nnew\n\n<!-- end -->\nafter\n\n\
                        <!-- b -->\n\nadded\n\n<!-- end -->\n";
        assert_eq!(page, expected);
    }

    #[test]
    fn refuses_a_block_without_an_end() {
        let mut page = "<!-- a -->\nprose\n<!-- b -->\n<!-- end -->".to_owned();
        assert!(place(&mut page, "a", "new\n").is_err());
    }
}
