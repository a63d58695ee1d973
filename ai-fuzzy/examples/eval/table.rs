//! Reading a table of inputs, whose first line names its columns.

use ai_fuzzy::Engine;
use anyhow::{Context, Result, bail, ensure};
use csv::{ReaderBuilder, StringRecord, Trim};

/// The cells of each line that has any, after the line's number. With a space as the separator, any
/// run of spaces and tabs is one.
fn records(text: &str, separator: u8) -> Result<Vec<(usize, StringRecord)>> {
    let spaced = |line: &str| line.split_whitespace().collect::<Vec<_>>().join(" ") + "\n";
    let text: String =
        if separator == b' ' { text.lines().map(spaced).collect() } else { text.into() };
    let mut builder = ReaderBuilder::new();
    builder.delimiter(separator).has_headers(false).flexible(true).trim(Trim::All);
    let mut records = Vec::new();
    for record in builder.from_reader(text.as_bytes()).records() {
        let record = record?;
        // A record's position is that of the blank lines before it.
        let position = record.position().context("a row has no position")?;
        let blanks =
            text[position.byte() as usize..].bytes().take_while(|&byte| byte == b'\n').count();
        if record.iter().any(|cell| !cell.is_empty()) {
            records.push((position.line() as usize + blanks, record));
        }
    }
    Ok(records)
}

/// The separator that splits the header into the most names of inputs.
fn separator(engine: &Engine, header: &str) -> u8 {
    let inputs_named = |separator: &u8| {
        let lines = records(header, *separator).unwrap_or_default();
        let names = lines.iter().flat_map(|(_, names)| names);
        (
            names.filter(|name| engine.input(name).is_ok()).count(),
            header.contains(char::from(*separator)),
        )
    };
    // Of equals the last is taken. Spaces come first, because a name in any other table may have one.
    [b' ', b',', b';', b'\t'].into_iter().max_by_key(inputs_named).unwrap_or(b' ')
}

/// Each input's column. Only an input with an initial value may have none.
fn columns(engine: &Engine, names: &StringRecord) -> Result<Vec<Option<usize>>> {
    let mut columns = Vec::new();
    for (input, variable) in engine.inputs().zip(&engine.model().inputs) {
        let mut own = (0..names.len()).filter(|&at| engine.input(&names[at]) == Ok(input));
        match (own.next(), own.next()) {
            (None, _) if variable.initial.is_none() => {
                bail!("the header has no column for the input `{}`", variable.name)
            }
            (_, Some(_)) => {
                bail!("the header has several columns for the input `{}`", variable.name)
            }
            (column, None) => columns.push(column),
        }
    }
    Ok(columns)
}

/// Each row's inputs, in the engine's order.
pub fn read(engine: &Engine, file: &str, bytes: &[u8]) -> Result<Vec<Vec<f32>>> {
    let text = str::from_utf8(bytes).or_else(|error| {
        let line = 1 + bytes[..error.valid_up_to()].iter().filter(|&&byte| byte == b'\n').count();
        bail!("{file}:{line}: this is not UTF-8 text; save the file with the encoding UTF-8")
    })?;
    let mut text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
    let header = text.lines().find(|line| line.contains(char::is_alphanumeric));
    let header = header.with_context(|| format!("{file} is empty"))?.to_owned();
    // fuzzylite starts its header with one of these marks.
    let bare = header.trim_start_matches(['#', '@']);
    let separator = separator(engine, bare);
    text = text.replacen(&header, bare, 1);

    let mut records = records(&text, separator).with_context(|| file.to_owned())?.into_iter();
    let (line, names) = records.next().with_context(|| format!("{file} is empty"))?;
    let columns = columns(engine, &names).with_context(|| format!("{file}:{line}"))?;
    let mut evaluator = engine.evaluator();
    let mut row = |cells: &StringRecord| -> Result<Vec<f32>> {
        // Spaces leave no trace of an empty cell, so a short row may lack only outputs at its end.
        let lacks = |name: &str| separator == b' ' && engine.output(name).is_err();
        let fits = cells.iter().skip(names.len()).all(str::is_empty)
            && !names.iter().skip(cells.len()).any(lacks);
        ensure!(
            fits,
            "this row has {} values, but the header has {} names",
            cells.len(),
            names.len()
        );
        // A quote that is never closed would swallow the rows after it.
        ensure!(
            cells.iter().all(|cell| !cell.contains('\n')) || text.matches('"').count() % 2 == 0,
            "a quote is never closed"
        );
        let mut values = Vec::new();
        for ((input, variable), column) in engine.inputs().zip(&engine.model().inputs).zip(&columns)
        {
            let Some(column) = *column else {
                values.extend(variable.initial);
                continue;
            };
            let name = &names[column];
            let cell = cells.get(column).with_context(|| format!("this row has no `{name}`"))?;
            let hint =
                if cell.contains(',') { "; write decimals with a point, not a comma" } else { "" };
            let value = cell
                .parse()
                .ok()
                .with_context(|| format!("`{name}` cannot be `{cell:.40}`{hint}"))?;
            evaluator.set(input, value)?;
            values.push(value);
        }
        Ok(values)
    };
    let is_comment = |cells: &StringRecord| {
        if separator == b' ' {
            &cells[0] == "#"
        } else {
            cells.len() == 1 && cells[0].starts_with("# ")
        }
    };
    let mut rows = Vec::new();
    for (line, cells) in records {
        match row(&cells) {
            Ok(values) => rows.push(values),
            // A line that starts with `#` is a row if it can be one, and else a comment.
            Err(_) if is_comment(&cells) => eprintln!("{file}:{line}: taken as a comment"),
            Err(error) => return Err(error.context(format!("{file}:{line}"))),
        }
    }
    Ok(rows)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rows(table: &[u8]) -> Result<Vec<f32>, String> {
        let engine =
            Engine::read("guard.fis", include_str!("../../tests/fixtures/faults/guard.fis"))
                .unwrap();
        read(&engine, "t", table).map(|rows| rows.concat()).map_err(|error| format!("{error:#}"))
    }

    #[test]
    fn the_right_column_of_every_row_is_taken() {
        for table in [
            "guard name\tnoise\tlevel\nnorth\t5\t9\n\t6\t\n",
            "\u{feff}\r\n\"name, full\";Noise\r\n\"a;\nb\";5\r\n;\r\n# 2;6",
            "name,noise\n# first,5\n\n-,6\n",
            "#noise   alarm\n 5\t1\n# a comment\n6\n",
            "\"guard name\" noise\r\"north gate\" 5\rsouth 6\r",
        ] {
            assert_eq!(rows(table.as_bytes()), Ok(vec![5.0, 6.0]), "{table}");
        }
    }

    #[test]
    fn a_row_that_cannot_be_read_is_an_error_with_its_line() {
        for (table, expected) in [
            (&b"guard name noise level\nnorth 5 9\n"[..], "t:2: this row has 3 values"),
            (b"noise\n5\n\n\n-\n", "t:5: `noise` cannot be `-`"),
            (b"noise\n2,5\n", "t:2: `noise` cannot be `2,5`; write decimals with a point"),
            (b"name;noise\na;2,5\n", "t:2: `noise` cannot be `2,5`; write decimals with a point"),
            (b"noise,name\n5,\"open\n6,b\n", "t:2: a quote is never closed"),
            (b"name,noise\nru\xeddo,5\n", "t:2: this is not UTF-8"),
            (b"name,noise\n# 3,oops\n", "t:2: `noise` cannot be `oops`"),
            (b"noise,Noise\n", "t:1: the header has several columns"),
        ] {
            let error = rows(table).unwrap_err();
            assert!(error.starts_with(expected), "{error}");
        }
    }
}
