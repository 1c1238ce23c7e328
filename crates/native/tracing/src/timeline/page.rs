//! The record as one HTML page. `page/timeline.js` describes the data, and draws it.

use std::collections::HashMap;
use std::fmt::Write;
use std::time::Duration;

use serde_json::json;

use super::record::{Lane, Record, Span};

const MARKUP: &str = include_str!("../../page/timeline.html");
const STYLE: &str = include_str!("../../page/timeline.css");
const SCRIPTS: [&str; 3] = [
    include_str!("../../page/chart.js"),
    include_str!("../../page/labels.js"),
    include_str!("../../page/timeline.js"),
];

#[derive(Default)]
struct Texts<'a> {
    list: Vec<&'a str>,
    indexes: HashMap<&'a str, usize>,
}

impl<'a> Texts<'a> {
    fn index(&mut self, text: &'a str) -> usize {
        *self.indexes.entry(text).or_insert_with(|| {
            self.list.push(text);
            self.list.len() - 1
        })
    }
}

/// `unfinished` are the spans that are still under way.
pub fn render(title: &str, origin: Duration, record: &Record, unfinished: &[Span]) -> String {
    let time = |moment: Duration| moment.saturating_sub(origin).as_micros();
    let all = || record.spans.iter().chain(unfinished);
    let mut texts = Texts::default();

    let mut spans = String::new();
    for span in all() {
        let (lane, detail) = match span.lane {
            Lane::Phase => (0, 0),
            Lane::Callback { depth } => (1, depth as u128),
            Lane::Collection => (2, 0),
            Lane::Job { waited } => (3, waited.as_micros()),
        };
        let ((thread, id), label) = (span.resource, texts.index(&span.label));
        let (start, end) = (time(span.period.start), time(span.period.end));
        _ = write!(spans, "[{lane},{thread},{start},{},{id},{label},{detail}],", end - start);
    }

    let mut resources = String::new();
    for key @ (thread, id) in record.causes(all().rev()) {
        let it = &record.resources[&key];
        let [kind, name, place, request] =
            [&it.kind, &it.name, &it.place, &it.request].map(|text| texts.index(text));
        let (trigger, created) = (it.trigger, time(it.created));
        _ = write!(
            resources,
            "[{thread},{id},{trigger},{created},{kind},{name},{place},{request}],"
        );
    }

    let facts = json!({
        "title": title,
        "dropped": record.dropped_spans,
        "unfinished": unfinished.len(),
        "texts": texts.list,
    });
    // Without a `<`, no text can end the element that holds the data.
    let facts = facts.to_string().replace('<', "\\u003c");
    let [spans, resources] = [&spans, &resources].map(|rows| rows.trim_end_matches(','));
    let data = format!(r#"{{"facts":{facts},"spans":[{spans}],"resources":[{resources}]}}"#);
    let script = SCRIPTS.concat();
    MARKUP.replacen("</head>", &format!("<style>{STYLE}</style></head>"), 1).replacen(
        "</body>",
        &format!(
            r#"<script id="data" type="application/json">{data}</script><script>{script}</script></body>"#
        ),
        1,
    )
}
