//! libuv's errors are those that JavaScript sees, so both come from one table.

use std::{fs, io};

const TABLE: &str = "../../../lib/core/errors/errno-table.js";

pub struct SystemError {
    number: i32,
    name: String,
    message: String,
}

pub fn read() -> io::Result<Vec<SystemError>> {
    println!("cargo::rerun-if-changed={TABLE}");
    let parse = |row: &str| {
        let (number, texts) = row.strip_suffix("'],")?.split_once(", '")?;
        let (name, message) = texts.split_once("', '")?;
        Some(SystemError {
            number: number.parse().ok()?,
            name: name.into(),
            message: message.into(),
        })
    };
    fs::read_to_string(TABLE)?
        .lines()
        .filter_map(|line| line.strip_prefix("  ["))
        .map(|row| parse(row).ok_or_else(|| io::Error::other(format!("{TABLE}: bad row {row}"))))
        .collect()
}

/// `uv/errno.h`.
pub fn header(errors: &[SystemError]) -> String {
    let rows = |row: fn(&SystemError) -> String| errors.iter().map(row).collect::<String>();
    format!(
        "#pragma once\n\ntypedef enum {{\n{}  UV_ERRNO_MAX = UV_EOF - 1\n}} uv_errno_t;\n\n\
         #define UV_ERRNO_MAP(visit){}\n",
        rows(|it| format!("  UV_{} = {},\n", it.name, it.number)),
        rows(|it| format!(" \\\n  visit({}, {:?})", it.name, it.message)),
    )
}

/// An expression of the type `&[(i32, &CStr, &CStr)]`.
pub fn table(errors: &[SystemError]) -> String {
    let row = |it: &SystemError| format!("({}, c{:?}, c{:?}),\n", it.number, it.name, it.message);
    format!("&[{}]", errors.iter().map(row).collect::<String>())
}
