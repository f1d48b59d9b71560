//! A diagnosis as `fit` and `check` both show it.

use super::words::{self, Finding};
use crate::error::quoted;
use crate::fit::{Diagnosis, SourceFinding, Status};
use crate::measurement::Origin;
use crate::present::document::{Document, Table};
use crate::present::format::{counted, estimate, number};

/// At most so many findings, sources and rows are listed. `--json` has them all.
const MOST_FINDINGS: usize = 12;
const MOST_SOURCES: usize = 30;
const MOST_ROWS: usize = 50;

/// What is wrong, each with what to do about it.
pub(super) fn findings_document(diagnosis: &Diagnosis) -> Document {
    let mut document = Document::default();
    // A dispute changes nothing that the calculator had, so it is listed with the sources.
    let mut findings = words::findings(diagnosis);
    findings.retain(|finding| !finding.is_dispute);
    for Finding { text, remedy, .. } in findings.iter().take(MOST_FINDINGS) {
        document.alert(text);
        if let Some(lines) = remedy {
            document.append(remedy_document(lines));
        }
    }
    document.notes(and_more(findings.len(), MOST_FINDINGS));
    document
}

pub(super) fn remedy_document(lines: &str) -> Document {
    let mut document = Document::default();
    let assignment = lines.lines().last().unwrap_or_default().replace(' ', "");
    document.paragraph(format!("To record it, add this to measurements/sources.toml, or name the file with --set {assignment}:"));
    document.code(lines);
    document
}

/// Who is sound and who isn't, then the rows that were left out.
pub(super) fn sources_document(diagnosis: &Diagnosis) -> Document {
    let is_sound_save = |finding: &&SourceFinding| {
        finding.origin == Origin::Save && finding.status == Status::Sound
    };
    let (sound_saves, mut listed): (Vec<&SourceFinding>, Vec<_>) =
        diagnosis.sources.iter().partition(is_sound_save);
    if listed.len() > MOST_SOURCES {
        listed.sort_by_key(|finding| finding.status == Status::Sound);
    }
    let mut table = Table::new(&["Source", "Of", ">Rows", "Read ÷ predicted", "Status"]);
    for finding in listed.iter().take(MOST_SOURCES) {
        let until = finding
            .period
            .until
            .map(|day| format!(" until {day}"))
            .unwrap_or_default();
        table.row([
            short_name(&finding.source.name) + &until,
            format!("{} {}", finding.game, finding.quantity),
            number(finding.rows as f64, 0),
            estimate(
                finding.factor.value,
                finding.factor.low,
                finding.factor.high,
            ),
            finding.status.to_string(),
        ]);
    }

    let mut document = Document::default();
    if !diagnosis.sources.is_empty() || !diagnosis.misfits.is_empty() {
        document.heading("Sources");
    }
    document.table(table);
    document.notes(and_more(listed.len(), MOST_SOURCES));
    let save_rows: usize = sound_saves.iter().map(|finding| finding.rows).sum();
    if save_rows > 0 {
        document.notes([format!(
            "Sound, and not listed: {} from save files.",
            counted(save_rows, "reading")
        )]);
    }
    let disputes = words::findings(diagnosis)
        .into_iter()
        .filter(|finding| finding.is_dispute);
    document.notes(disputes.take(MOST_FINDINGS).map(|finding| finding.text));
    let slips = diagnosis
        .set_aside
        .iter()
        .map(|row| format!("{}: {}", words::place(&row.place), words::slip(&row.slip)));
    list_rows(&mut document, "Set aside", slips);
    list_rows(
        &mut document,
        "Excluded",
        diagnosis.excluded.iter().map(words::place),
    );
    document
}

fn list_rows(document: &mut Document, title: &str, rows: impl ExactSizeIterator<Item = String>) {
    let count = rows.len();
    if count > 0 {
        document.heading(format!("{title}: {}", counted(count, "row")));
        document.notes(rows.take(MOST_ROWS).chain(and_more(count, MOST_ROWS)));
    }
}

fn and_more(count: usize, shown: usize) -> Option<String> {
    (count > shown).then(|| {
        format!(
            "`--json` lists the other {}.",
            number((count - shown) as f64, 0)
        )
    })
}

/// A link without its site, since its end tells it from others.
fn short_name(name: &str) -> String {
    let path = name
        .split_once("://")
        .and_then(|(_, address)| address.split_once('/'));
    quoted(path.map_or(name, |(_, path)| path))
        .trim_matches('"')
        .to_owned()
}
