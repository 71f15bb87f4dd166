//! MathML becomes Office Math, the markup of the equations that Word lets a reader edit.

use resvg::usvg::roxmltree::{Document, Node};

use super::patches::escape;

const NAMESPACE: &str = "http://schemas.openxmlformats.org/officeDocument/2006/math";

/// `None` for MathML that is not well-formed XML.
pub fn from_mathml(mathml: &str) -> Option<String> {
    let mathml = mathml.replace("&nbsp;", "\u{a0}");
    let document = Document::parse(&mathml).ok()?;
    Some(format!("<m:oMath xmlns:m=\"{NAMESPACE}\">{}</m:oMath>", convert(document.root_element())))
}

fn convert(node: Node<'_, '_>) -> String {
    let children: Vec<String> = node.children().filter(Node::is_element).map(convert).collect();
    let tag = |name: &str, inside: &str| format!("<m:{name}>{inside}</m:{name}>");
    match (node.tag_name().name(), children.as_slice()) {
        ("mi" | "mn" | "mo" | "mtext", []) => token(node),
        ("mspace", _) => tag("r", "<m:t xml:space=\"preserve\"> </m:t>"),
        ("annotation", _) => String::new(),
        ("msub", [base, low]) => tag("sSub", &(tag("e", base) + &tag("sub", low))),
        ("msup", [base, high]) => tag("sSup", &(tag("e", base) + &tag("sup", high))),
        ("msubsup" | "munderover", [base, low, high]) => {
            tag("sSubSup", &(tag("e", base) + &tag("sub", low) + &tag("sup", high)))
        }
        ("munder", [base, low]) => tag("limLow", &(tag("e", base) + &tag("lim", low))),
        ("mover", [base, high]) => tag("limUpp", &(tag("e", base) + &tag("lim", high))),
        ("mfrac", [above, below]) => {
            // A binomial coefficient is a fraction without a bar.
            let has_bar = node
                .attribute("linethickness")
                .is_none_or(|it| it.trim_end_matches(char::is_alphabetic).parse() != Ok(0.0));
            let kind = if has_bar { "" } else { "<m:fPr><m:type m:val=\"noBar\"/></m:fPr>" };
            tag("f", &(kind.to_owned() + &tag("num", above) + &tag("den", below)))
        }
        ("msqrt", inside) => {
            let no_degree = "<m:radPr><m:degHide m:val=\"1\"/></m:radPr><m:deg/>".to_owned();
            tag("rad", &(no_degree + &tag("e", &inside.concat())))
        }
        ("mroot", [base, degree]) => tag("rad", &(tag("deg", degree) + &tag("e", base))),
        ("mtable", rows) => tag("m", &rows.concat()),
        ("mtr", cells) => tag("mr", &cells.concat()),
        ("mtd", inside) => tag("e", &inside.concat()),
        (_, inside) => inside.concat(),
    }
}

/// As in MathML, only a name of one letter is italic.
fn token(node: Node<'_, '_>) -> String {
    let text = node.text().unwrap_or_default().replace('\u{2061}', "");
    let is_italic =
        node.has_tag_name("mi") && text.chars().count() == 1 && !node.has_attribute("mathvariant");
    let is_symbol = matches!(node.tag_name().name(), "mo" | "mn");
    let style = if is_italic || is_symbol { "" } else { "<m:rPr><m:nor/></m:rPr>" };
    format!("<m:r>{style}<m:t xml:space=\"preserve\">{}</m:t></m:r>", escape(&text))
}
