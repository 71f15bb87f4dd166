//! What docx-rs cannot write: equations, the descriptions of figures, and header rows that repeat
//! on each page. They are put into its finished XML. Users' text is escaped there, so it can
//! never be mistaken for one of the tags that are looked for.

use docx_rs::{BuildXML, Run};

/// Each list is in the order of the document.
#[derive(Default)]
pub struct Patches {
    equations: Vec<String>,
    descriptions: Vec<String>,
}

impl Patches {
    /// Returns the run that stands in for the equation.
    pub fn add_equation(&mut self, xml: String) -> Run {
        self.equations.push(xml);
        stand_in()
    }

    /// Each figure needs one. Returns the figure's number.
    pub fn add_description(&mut self, description: &str) -> usize {
        self.descriptions.push(escape(description));
        self.descriptions.len()
    }

    pub fn apply(&self, xml: &str) -> String {
        let stand_in = String::from_utf8_lossy(&stand_in().build()).into_owned();
        let xml = replace_each(xml, &stand_in, self.equations.iter().cloned());
        let described = self.descriptions.iter().zip(1..).map(|(description, id)| {
            format!("<wp:docPr id=\"{id}\" name=\"Figure {id}\" descr=\"{description}\"")
        });
        let xml = replace_each(&xml, "<wp:docPr id=\"1\" name=\"Figure\"", described);
        let with_header = |rows: &str| rows.replacen("</w:trPr>", "<w:tblHeader /></w:trPr>", 1);
        let mut tables = xml.split_inclusive("</w:tblGrid>");
        let before = tables.next().unwrap_or_default().to_owned();
        before + &tables.map(with_header).collect::<String>()
    }
}

/// docx-rs lists a document's links in the order of a hash map, which differs from run to run.
pub fn in_order(relationships: &str) -> String {
    const START: &str = "<Relationship ";
    const END: &str = "</Relationships>";
    let mut pieces: Vec<&str> =
        relationships.trim_end().trim_end_matches(END).split(START).collect();
    pieces[1..].sort_unstable();
    pieces.join(START) + END
}

fn stand_in() -> Run {
    Run::new().style("Equation")
}

fn replace_each(xml: &str, old: &str, mut new: impl Iterator<Item = String>) -> String {
    let mut pieces = xml.split(old);
    let mut replaced = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        replaced += new.next().as_deref().unwrap_or(old);
        replaced += piece;
    }
    replaced
}

pub fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
