//! How the report looks, as opposed to what it says.
//!
//! The settings are typed, and there is no free CSS, so that no theme can hide a number.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Place;
use crate::diagnostic::Result;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "settings such as `{font: serif, paper: letter}`")]
#[schemars(rename = "Theme")]
pub struct RawTheme {
    /// The colour of the page's rules and links' underlines, such as `"#8a1538"`.
    accent: Option<String>,
    /// `sans` (the default) or `serif`.
    font: Option<Font>,
    /// The paper for print and PDF: `a4` (the default) or `letter`.
    paper: Option<Paper>,
    /// What precedes the number of a figure or table. The default is `S`, as in Figure S1.
    prefix: Option<String>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Theme {
    /// Never the colour of text or of its background.
    pub accent: String,
    pub font: Font,
    pub paper: Paper,
    pub prefix: String,
}

#[derive(Clone, Copy, Debug, Default, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Font {
    #[default]
    Sans,
    Serif,
}

#[derive(Clone, Copy, Debug, Default, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Paper {
    #[default]
    #[serde(alias = "A4")]
    A4,
    #[serde(alias = "Letter")]
    Letter,
}

impl Default for Theme {
    fn default() -> Self {
        let (font, paper) = Default::default();
        Self { accent: "#0072b2".to_owned(), font, paper, prefix: "S".to_owned() }
    }
}

const LONGEST_PREFIX: usize = 8;

pub(super) fn resolve(raw: RawTheme, place: &Place) -> Result<Theme> {
    let usual = Theme::default();
    let accent = raw.accent.unwrap_or(usual.accent);
    let is_colour = accent.strip_prefix('#').is_some_and(|digits| {
        matches!(digits.len(), 3 | 6) && digits.bytes().all(|byte| byte.is_ascii_hexdigit())
    });
    if !is_colour {
        let error = place.at("accent").error("the accent is not a hexadecimal colour");
        return Err(error.remedy("write it in quotes, as \"#8a1538\""));
    }
    let prefix = raw.prefix.unwrap_or(usual.prefix);
    let is_plain = prefix.bytes().all(|byte| byte.is_ascii_alphanumeric() || b".-".contains(&byte));
    if !is_plain || prefix.len() > LONGEST_PREFIX || prefix.starts_with(['.', '-']) {
        let error = place.at("prefix").error("the prefix cannot start a figure's number");
        return Err(error.remedy(format!(
            "use up to {LONGEST_PREFIX} letters, digits, dots and hyphens, as in `S2.`, or \"\" \
             for none"
        )));
    }
    let (font, paper) = (raw.font.unwrap_or_default(), raw.paper.unwrap_or_default());
    Ok(Theme { accent, font, paper, prefix })
}
