//! Runs a narrative's Tera expressions, which gives Markdown.

use std::ops::Range;
use std::sync::mpsc::{self, Sender};

use foldhash::HashSet;
use serde_json::json;
use tera::{Context, ErrorKind, Kwargs, State, Tera, TeraResult, Value};

use super::file::NarrativeFile;
use super::limits::{self, LARGEST_OUTPUT, LimitedOutput};
use super::lookup::Lookup;
use super::placeholder::{self, TOO_LONG, stands_for};
use super::prepare::{Prepared, prepare};
use super::query::{FUNCTIONS, Function, Query, RowKind};
use super::{fields, sealed};
use crate::diagnostic::{Diagnostic, Result, suggest};
use crate::ids::LocusId;
use crate::report::Request;

const NAME: &str = "narrative";
const VARIABLES: [&str; 8] =
    ["title", "authors", "date", "rule", "priors", "counts", "results", "findings"];
/// Those of `priors`, `counts` and Tera's `loop`.
#[rustfmt::skip]
const OTHER_FIELDS: [&str; 14] = [
    "p1", "p2", "p12",
    "comparisons", "holds", "prior_sensitive", "fails", "withheld", "no_joint_signal",
    "index", "index0", "first", "last", "length",
];

/// A question for the thread that holds the results.
enum Question {
    Find(Query),
    /// The row that a placeholder stands for.
    Describe(RowKind, u32),
}

/// Takes a question, with where to send the answer.
type Asker = Sender<(Question, Sender<TeraResult<Value>>)>;

pub struct NarrativeTemplate<'f> {
    file: &'f NarrativeFile,
    prepared: Prepared,
    tera: Tera,
    /// The whole lists that it uses as variables, without brackets.
    whole_lists: Vec<Function>,
}

impl<'f> NarrativeTemplate<'f> {
    pub fn new(file: &'f NarrativeFile, has_locus: bool) -> Result<Self> {
        let prepared = prepare(file)?;
        let mut tera = Tera::default();
        tera.autoescape_on([NAME]);
        tera.set_escape_fn(sealed::quote);
        connect(&mut tera, &mpsc::channel().0);
        tera.add_raw_template(NAME, &prepared.source).map_err(|error| explain(file, &error))?;
        let variables = tera.get_template_variables(NAME).map_err(|error| explain(file, &error))?;
        check_names(file, &prepared, has_locus, &|name| variables.contains(name))?;
        let is_whole_list = |it: &Function| !it.wants_one && variables.contains(it.name);
        let whole_lists = FUNCTIONS.into_iter().filter(is_whole_list).collect();
        Ok(Self { file, prepared, tera, whole_lists })
    }

    /// Whether it looks up or lists any row of this kind.
    pub fn uses(&self, kind: RowKind) -> bool {
        let mut names = self.prepared.names.iter().map(|at| &self.file.text[at.clone()]);
        names.any(|name| FUNCTIONS.iter().any(|it| it.name == name && it.kind == kind))
    }

    pub fn prose(&self) -> &str {
        &self.prepared.prose
    }

    pub fn evaluate(
        &self,
        request: &Request<'_>,
        lookup: &mut Lookup<'_>,
        locus: Option<LocusId>,
    ) -> Result<String> {
        let file = self.file;
        let locus = locus.map(|locus| request.results.loci[locus].name.as_str());
        let mut context = context(request, locus).map_err(|error| explain(file, &error))?;
        for &Function { name, kind, .. } in &self.whole_lists {
            let all = lookup.answer(Query { kind, wanted: Vec::new(), wants_one: false }, locus);
            let located =
                |error: tera::Error| file.locate_text(Diagnostic::new(error.to_string()), name);
            context.insert_value(name, all.map_err(located)?);
        }
        // Tera's functions may borrow nothing, so they ask this thread, which can.
        let (asker, questions) = mpsc::channel();
        let mut tera = self.tera.clone();
        connect(&mut tera, &asker);
        drop(asker);
        let output = std::thread::scope(|scope| {
            let rendering = scope.spawn(move || {
                let mut output = LimitedOutput::default();
                tera.render_to(NAME, &context, &mut output).map(|()| output)
            });
            for (question, reply) in questions {
                let _ = reply.send(match question {
                    Question::Find(query) => lookup.answer(query, locus),
                    Question::Describe(kind, row) => lookup.describe(kind, row),
                });
            }
            rendering
                .join()
                .unwrap_or_else(|_| Err(tera::Error::message("an expression cannot be evaluated")))
        });
        let output = output.map_err(|error| explain(file, &error))?;
        let markdown = String::from_utf8_lossy(&output.0).replace(sealed::hidden('{'), "{");
        if placeholder::is_in(&markdown) {
            return Err(Diagnostic::new(TOO_LONG).in_file(&file.path.full));
        }
        if lookup.sealed_texts().opened_size(&markdown) > LARGEST_OUTPUT {
            return Err(too_long(file));
        }
        Ok(markdown)
    }
}

/// Tera takes a misspelt name in a condition for false, so every name is checked beforehand.
fn check_names(
    file: &NarrativeFile,
    prepared: &Prepared,
    has_locus: bool,
    is_variable: &dyn Fn(&str) -> bool,
) -> Result<()> {
    let word = |at: &Range<usize>| &file.text[at.clone()];
    let mut variables = Vec::from(VARIABLES);
    if has_locus {
        variables.push("locus");
    }
    variables.extend(prepared.assigned.iter().map(String::as_str));
    let known: HashSet<&str> = variables.iter().copied().chain(["loop"]).collect();
    for at in &prepared.names {
        if is_variable(word(at)) && !known.contains(word(at)) {
            let error = Diagnostic::new(format!("there is nothing called `{}`", word(at)));
            return Err(file.locate(error.remedy(suggest(word(at), variables)), at.clone()));
        }
    }
    let fields = [&fields::SEALED[..], &fields::OPEN, &OTHER_FIELDS].concat();
    let known: HashSet<&str> = prepared.strings.iter().map(word).chain(fields.clone()).collect();
    for at in &prepared.fields {
        if !known.contains(word(at)) {
            let error = Diagnostic::new(format!("nothing has a field called `{}`", word(at)));
            return Err(file.locate(error.remedy(suggest(word(at), fields)), at.clone()));
        }
    }
    Ok(())
}

fn connect(tera: &mut Tera, asker: &Asker) {
    limits::register(tera);
    for Function { name, kind, wants_one } in FUNCTIONS {
        let asker = asker.clone();
        tera.register_function(name, move |arguments: Kwargs, _: &State<'_>| {
            ask(&asker, Question::Find(Query::new(kind, wants_one, &arguments)?))
        });
    }
    let asker = asker.clone();
    tera.register_filter("described", move |value: &Value, _: Kwargs, _: &State<'_>| {
        match stands_for(value) {
            Some((kind, row)) => ask(&asker, Question::Describe(kind, row)),
            None => Ok(value.clone()),
        }
    });
}

fn ask(asker: &Asker, question: Question) -> TeraResult<Value> {
    let (reply, answer) = mpsc::channel();
    let _ = asker.send((question, reply));
    answer.recv().map_err(tera::Error::message)?
}

fn context(request: &Request<'_>, locus: Option<&str>) -> TeraResult<Context> {
    let (analysis, tally) = (request.analysis, &request.results.tally);
    let priors = request.shared_priors().unwrap_or(analysis.choice.priors());
    // A comparison that passes with no joint signal is counted apart.
    let (all, noise) = (tally.verdicts, tally.no_joint_signal);
    Context::from_serialize(&json!({
        "title": analysis.title,
        "authors": analysis.authors,
        "date": analysis.date.as_deref().unwrap_or_default(),
        "rule": analysis.choice.rule().to_string(),
        "priors": fields::priors(priors),
        "locus": locus,
        "counts": {
            "comparisons": all.total(),
            "holds": all.holds - noise.holds,
            "prior_sensitive": all.prior_sensitive - noise.prior_sensitive,
            "fails": all.fails,
            "no_joint_signal": noise.holds + noise.prior_sensitive,
            "withheld": all.withheld,
        },
    }))
}

fn explain(file: &NarrativeFile, error: &tera::Error) -> Diagnostic {
    match error.kind() {
        ErrorKind::SyntaxError(report) | ErrorKind::RenderingError(report) => {
            let cause = report.message();
            let mut error = Diagnostic::new(cause);
            if ["Cannot compare `string`", "Math operations", "`+` requires", "nvalid type"]
                .iter()
                .any(|it| cause.contains(it))
            {
                error = error.remedy(
                    "a posterior is not a number here: it prints only with its range; test \
                     `.verdict` instead",
                );
            }
            file.locate_line(error, report.span().start_line)
        }
        ErrorKind::Io(_) => too_long(file),
        // An unknown filter or function comes as a finished report, which quotes the rewritten source.
        other => {
            let report = other.to_string();
            let error = Diagnostic::new(
                report.lines().next().unwrap_or_default().trim_start_matches("error: "),
            );
            let line = report
                .split_once(&format!("{NAME}:"))
                .and_then(|(_, place)| place.split(':').next()?.parse().ok());
            match line {
                Some(line) => file.locate_line(error, line),
                None => error.in_file(&file.path.full),
            }
        }
    }
}

fn too_long(file: &NarrativeFile) -> Diagnostic {
    Diagnostic::new(format!(
        "the narrative prints more than the limit of {} MiB",
        LARGEST_OUTPUT >> 20
    ))
    .in_file(&file.path.full)
    .remedy("loop over fewer results; every comparison is in results.tsv")
}
