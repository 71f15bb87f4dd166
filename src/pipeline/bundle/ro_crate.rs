//! `ro-crate-metadata.json`, by which a repository such as Zenodo understands a bundle.
//! It follows RO-Crate 1.1.

use std::collections::BTreeMap;
use std::path::Path;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::contents::{self, EXTRACTS, LEDGER, METADATA, README, SPEC, files_in};
use crate::audit::Ledger;
use crate::diagnostic::Result;
use crate::resource::{ExtractList, Resource};
use crate::spec::Analysis;

const SOFTWARE: &str = "#coloc-report";
const MEDIA_TYPES: [(&str, &str); 13] = [
    ("html", "text/html"),
    ("md", "text/markdown"),
    ("tsv", "text/tab-separated-values"),
    ("json", "application/json"),
    ("jsonl", "application/jsonl"),
    ("yaml", "application/yaml"),
    ("svg", "image/svg+xml"),
    ("png", "image/png"),
    ("pdf", "application/pdf"),
    ("gz", "application/gzip"),
    ("parquet", "application/vnd.apache.parquet"),
    ("xlsx", "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"),
    ("docx", "application/vnd.openxmlformats-officedocument.wordprocessingml.document"),
];

/// Describes every file that is under `root`.
pub fn write(
    root: &Path,
    analysis: &Analysis,
    ledger: &Ledger,
    list: &ExtractList,
    license: Option<&str>,
) -> Result<()> {
    let names = files_in(root)?;
    let author_id = |nth: usize| format!("#author-{}", nth + 1);
    let licence_id = license.map(|it| {
        if it.contains("://") {
            it.to_owned()
        } else {
            format!("http://spdx.org/licenses/{}", id_of(it))
        }
    });
    let time = ledger.entries().last().map(|entry| &entry.time);
    let links = |keep: &dyn Fn(&str) -> bool| {
        Vec::from_iter(names.iter().filter(|name| keep(name)).map(|name| link(&id_of(name))))
    };
    let mut graph = vec![
        json!({
            "@id": METADATA,
            "@type": "CreativeWork",
            "conformsTo": link("https://w3id.org/ro/crate/1.1"),
            "about": link("./"),
        }),
        json!({
            "@id": "./",
            "@type": "Dataset",
            "name": analysis.title,
            "description": "A colocalization report, with the spec, the ledger and the extracts of data that reproduce it.",
            "datePublished": time,
            "author": Vec::from_iter((0..analysis.authors.len()).map(|nth| link(&author_id(nth)))),
            "license": licence_id.as_deref().map_or("The authors have not stated a licence.".into(), link),
            "mainEntity": link("report/report.html"),
            "mentions": link("#build"),
            "hasPart": links(&|_| true),
        }),
        json!({
            "@id": "#build",
            "@type": "CreateAction",
            "name": format!("coloc-report build {SPEC}"),
            "endTime": ledger.last_build().map(|entry| &entry.time),
            "instrument": link(SOFTWARE),
            "object": links(&|name| name == SPEC || name.starts_with(EXTRACTS)),
            "result": links(&|name| name.starts_with("report/")),
        }),
        json!({ "@id": SOFTWARE, "@type": "SoftwareApplication", "name": "coloc-report", "version": env!("CARGO_PKG_VERSION") }),
    ];
    for (nth, name) in analysis.authors.iter().enumerate() {
        graph.push(json!({ "@id": author_id(nth), "@type": "Person", "name": name }));
    }
    if let Some(id) = licence_id {
        graph.push(json!({ "@id": id, "@type": "CreativeWork", "name": license }));
    }
    let descriptions = descriptions(list);
    for name in &names {
        let (sha256, bytes) = Resource::from(root.join(name)).sha256()?;
        let mut file = json!({ "@id": id_of(name), "@type": "File", "name": name, "contentSize": bytes.to_string(), "sha256": sha256 });
        let extension = name.rsplit('.').next();
        if let Some((_, media_type)) = MEDIA_TYPES.iter().find(|(own, _)| extension == Some(own)) {
            file["encodingFormat"] = json!(media_type);
        }
        if let Some(description) = descriptions.get(name) {
            file["description"] = json!(description);
        }
        graph.push(file);
    }
    let context =
        json!(["https://w3id.org/ro/crate/1.1/context", { "sha256": "http://schema.org/sha256" }]);
    let metadata = json!({ "@context": context, "@graph": graph });
    contents::write(&root.join(METADATA), format!("{metadata:#}\n").as_bytes())
}

fn descriptions(list: &ExtractList) -> BTreeMap<String, String> {
    let fixed = [
        (SPEC, "The spec: the data, loci, priors and rule."),
        (LEDGER, "The history of the spec and the data."),
        (README, "How to check the report."),
        ("report/report.html", "The report."),
    ];
    let mut all = BTreeMap::from(fixed.map(|(name, words)| (name.to_owned(), words.to_owned())));
    for (typed, original) in &list.originals {
        let sha256 = original
            .sha256
            .as_ref()
            .map(|it| format!(", whose SHA-256 is {it}"))
            .unwrap_or_default();
        for extract in &original.extracts {
            all.insert(
                format!("{EXTRACTS}/{}", extract.file),
                format!("What the analysis used of {typed}{sha256}."),
            );
        }
    }
    for derived in list.derived.values() {
        all.insert(
            format!("{EXTRACTS}/{}", derived.file),
            format!("The result of {}.", derived.step),
        );
    }
    all
}

/// The SHA-256 of each file of a bundle that this program wrote. Any other folder has none.
pub fn checksums(root: &Path) -> BTreeMap<String, String> {
    let bytes = Resource::from(root.join(METADATA)).read().unwrap_or_default();
    let metadata: Value = serde_json::from_slice(&bytes).unwrap_or_default();
    let graph =
        metadata["@graph"].as_array().filter(|graph| graph.iter().any(|it| it["@id"] == SOFTWARE));
    let checksum = |file: &Value| {
        Some((file["name"].as_str()?.to_owned(), file["sha256"].as_str()?.to_owned()))
    };
    graph.into_iter().flatten().filter_map(checksum).collect()
}

pub fn is_as_recorded(root: &Path, name: &str, recorded: &BTreeMap<String, String>) -> bool {
    let is_same = |sha256: &String| {
        Resource::from(root.join(name)).sha256().is_ok_and(|(found, _)| found == *sha256)
    };
    recorded.get(name).is_some_and(is_same)
}

fn link(id: &str) -> Value {
    json!({ "@id": id })
}

/// A path as a relative address.
fn id_of(path: &str) -> String {
    const ESCAPED: &AsciiSet =
        &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'*');
    utf8_percent_encode(path, ESCAPED).to_string()
}
