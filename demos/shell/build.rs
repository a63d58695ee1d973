//! Cuts the fonts down for the web, where whole ones would be a third of the download.

use std::collections::BTreeSet;
use std::error::Error;
use std::ops::RangeInclusive;
use std::path::Path;
use std::{env, fs};

use font_subset::Font;

/// The characters that the web build can show. Any other is drawn as a box.
const RANGES: [RangeInclusive<char>; 9] = [
    ' '..='\u{17f}',         // Latin
    '\u{384}'..='\u{3ce}',   // Greek
    '\u{400}'..='\u{45f}',   // Cyrillic
    '\u{2010}'..='\u{20ac}', // Punctuation, superscripts, subscripts and currencies
    '\u{2150}'..='\u{215e}', // Fractions
    '\u{2190}'..='\u{2199}', // Arrows
    '\u{2200}'..='\u{2265}', // Mathematics
    '\u{25a0}'..='\u{25ff}', // Shapes
    '\u{2713}'..='\u{2718}', // Check marks and crosses
];
/// The other faces keep only Latin-1, and fall back on the regular one.
const LAST_OF_LATIN_1: char = '\u{ff}';
/// Symbols from blocks that are too large to keep whole.
const SYMBOLS: &str = "★☆☹☺♠♣♥♦⚠⚡";

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=build.rs");
    if env::var("CARGO_CFG_TARGET_ARCH")? != "wasm32" {
        return Ok(());
    }
    let folder = env::var("OUT_DIR")?;
    let faces = [
        ("regular.ttf", dejavu::sans::regular(), char::MAX),
        ("mono.ttf", dejavu::sans_mono::regular(), LAST_OF_LATIN_1),
        ("bold.ttf", dejavu::sans::bold(), LAST_OF_LATIN_1),
    ];
    for (name, bytes, last) in faces {
        let bytes = modernise(bytes).and_then(without_hinting).ok_or("the font lacks a table")?;
        let font = Font::opentype(&bytes)?;
        let wanted = RANGES.into_iter().flatten().chain(SYMBOLS.chars());
        let kept: BTreeSet<char> =
            wanted.filter(|&it| it <= last && font.contains_char(it)).collect();
        fs::write(Path::new(&folder).join(name), font.subset(&kept)?.to_opentype())?;
    }
    Ok(())
}

/// font-subset refuses two old-fashioned values in DejaVu. egui reads neither.
fn modernise(font: &[u8]) -> Option<Vec<u8>> {
    let mut font = font.to_vec();
    // Version 2 of this table is 96 bytes long, ten more than version 1.
    edit_table(&mut font, b"OS/2", |table| {
        table[..2].copy_from_slice(&2u16.to_be_bytes());
        table.resize(96, 0);
    })?;
    // `fontDirectionHint` must now be 2, and `checksumAdjustment` is not part of the table's checksum.
    edit_table(&mut font, b"head", |table| {
        table[48..50].copy_from_slice(&2u16.to_be_bytes());
        table[8..12].fill(0);
    })?;
    Some(font)
}

/// Replaces each glyph's hinting program, which egui does not run, with padding that compresses away.
fn without_hinting(mut font: Vec<u8>) -> Option<Vec<u8>> {
    // DejaVu's table of glyph offsets has the long format.
    let mut offsets = Vec::new();
    edit_table(&mut font, b"loca", |table| {
        offsets.extend(table.as_chunks().0.iter().map(|&word| u32::from_be_bytes(word) as usize));
    })?;
    edit_table(&mut font, b"glyf", |table| {
        for range in offsets.windows(2).filter(|range| range[0] < range[1]) {
            let glyph = &mut table[range[0]..range[1]];
            // A composite glyph has a negative count.
            let Ok(contours) = usize::try_from(i16::from_be_bytes([glyph[0], glyph[1]])) else {
                continue;
            };
            // The program follows a header of ten bytes, the contours' ends and its own length.
            let (length, rest) = glyph[10 + 2 * contours..].split_at_mut(2);
            let program = usize::from(u16::from_be_bytes([length[0], length[1]]));
            length.fill(0);
            rest[..program].fill(0);
            rest.rotate_left(program);
        }
    })?;
    Some(font)
}

/// Appends an edited copy of an OpenType table, and points the table directory at the copy.
fn edit_table(font: &mut Vec<u8>, tag: &[u8; 4], edit: impl FnOnce(&mut Vec<u8>)) -> Option<()> {
    const DIRECTORY_START: usize = 12;
    // A record holds four words: the tag, the checksum, the offset and the length.
    const RECORD_SIZE: usize = 16;
    let mut records = (DIRECTORY_START..font.len()).step_by(RECORD_SIZE);
    let record = records.find(|&at| font[at..].starts_with(tag))?;
    let word = |at: usize| Some(u32::from_be_bytes(*font[record + at..].first_chunk()?) as usize);
    let mut table = font.get(word(8)?..word(8)? + word(12)?)?.to_vec();
    edit(&mut table);
    let length = table.len() as u32;
    table.resize(table.len().next_multiple_of(4), 0);
    let words = table.as_chunks().0.iter().map(|&word| u32::from_be_bytes(word));
    let checksum = words.fold(0, u32::wrapping_add);

    font.resize(font.len().next_multiple_of(4), 0);
    let fields = [checksum, font.len() as u32, length].map(u32::to_be_bytes);
    font[record + 4..record + RECORD_SIZE].copy_from_slice(fields.as_flattened());
    font.extend(table);
    Some(())
}
