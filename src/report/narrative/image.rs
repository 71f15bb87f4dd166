//! An image of the authors', embedded so that the page needs no other file.

use std::path::PathBuf;

use base64::prelude::{BASE64_STANDARD, Engine};
use pulldown_cmark::{Event, Parser, Tag};

use super::Narratives;
use super::file::{NarrativeFile, read_inside};
use crate::diagnostic::{Diagnostic, Result};
use crate::report::document::Picture;
use crate::report::fingerprint;
use crate::spec::InputPath;

const LARGEST_IMAGE: u64 = 16 << 20;
const MOST_IMAGE_BYTES: u64 = 64 << 20;

pub fn load(address: &str, file: &NarrativeFile, all: &mut Narratives) -> Result<Picture> {
    if address.contains("://") || address.starts_with("data:") {
        return Err(Diagnostic::new("an image must be a file, since the report works offline")
            .remedy("save it beside the narrative"));
    }
    let path = resolve(address, file);
    let bytes = read_inside(&file.root, &path, LARGEST_IMAGE)?;
    all.image_bytes += bytes.len() as u64;
    if all.image_bytes > MOST_IMAGE_BYTES {
        let cause =
            format!("the images are past the limit of {} MiB in all", MOST_IMAGE_BYTES >> 20);
        return Err(Diagnostic::new(cause).remedy("use fewer or smaller images"));
    }
    let (extension, media_type) = kind(&bytes).ok_or_else(|| {
        Diagnostic::new(format!("`{}` is not a PNG, JPEG, GIF, WebP or SVG image", path.shown))
            .remedy("convert it to one of them")
    })?;
    all.inputs.insert(fingerprint(&path.shown, &bytes));
    let data_url = format!("data:image/{media_type};base64,{}", BASE64_STANDARD.encode(&bytes));
    Ok(Picture::Supplied { extension, data_url, bytes })
}

pub fn named_in(file: &NarrativeFile) -> Vec<PathBuf> {
    let image = |event| match event {
        Event::Start(Tag::Image { dest_url, .. }) => {
            Some(resolve(&dest_url, file).full.to_path_buf())
        }
        _ => None,
    };
    Parser::new(&file.text).filter_map(image).collect()
}

/// An address is relative to the narrative.
fn resolve(address: &str, file: &NarrativeFile) -> InputPath {
    let folder = file.path.shown.rfind(['/', '\\']).map_or("", |at| &file.path.shown[..=at]);
    let address = address.replace("%20", " ");
    let full = file.path.full.with_file_name(&address);
    InputPath { shown: format!("{folder}{address}"), full }
}

/// By its content, so that a file that is no image cannot ride along under an image's name.
fn kind(bytes: &[u8]) -> Option<(&'static str, &'static str)> {
    let opening = String::from_utf8_lossy(&bytes[..bytes.len().min(4_096)]);
    match bytes {
        [0x89, b'P', b'N', b'G', ..] => Some(("png", "png")),
        [0xFF, 0xD8, 0xFF, ..] => Some(("jpg", "jpeg")),
        [b'G', b'I', b'F', b'8', ..] => Some(("gif", "gif")),
        [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P', ..] => Some(("webp", "webp")),
        _ if opening.trim_start_matches(['\u{feff}', ' ', '\n', '\r']).starts_with('<')
            && opening.contains("<svg") =>
        {
            Some(("svg", "svg+xml"))
        }
        _ => None,
    }
}
