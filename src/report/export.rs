//! The adopted curves in forms that another calculator can take in.

use std::fmt::Write;
use std::str::FromStr;

use askama::Template;
use serde_json::json;

use crate::error::{Error, Result, quoted};
use crate::game::Game;
use crate::model::{Adopted, Constants, Curve, Form, Language, Predictor, Size};

/// The table covers levels 1 to this.
const TABLE_LEVELS: u32 = 600;

/// What `export` can write.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ExportFormat {
    /// Formulas, parameters and evidence.
    Json,
    /// Two functions in JavaScript.
    JavaScript,
    /// Two functions in Lua.
    Lua,
    /// Two functions in Python.
    Python,
    /// Two functions in C#.
    CSharp,
    /// The drain multiple by level.
    Csv,
}

impl FromStr for ExportFormat {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match text.to_lowercase().as_str() {
            "json" => Ok(Self::Json),
            "javascript" | "js" => Ok(Self::JavaScript),
            "lua" => Ok(Self::Lua),
            "python" | "py" => Ok(Self::Python),
            "csharp" | "c#" | "cs" => Ok(Self::CSharp),
            "csv" => Ok(Self::Csv),
            _ => Err(Error::new(
                format!("there is no format {}", quoted(text)),
                "Use json, javascript, lua, python, csharp or csv",
            )),
        }
    }
}

/// A curve as source code.
struct Source {
    model: &'static str,
    parameters: Vec<(String, String)>,
    expression: String,
    per_item: bool,
}

#[derive(Template)]
#[template(path = "export.txt")]
struct Functions {
    format: ExportFormat,
    game: Game,
    torpor: Source,
    effectiveness: Source,
}

/// One game's adopted curves, in `format`.
pub fn export(constants: &Constants, game: Game, format: ExportFormat) -> String {
    let curves = constants.of(game);
    let language = match format {
        ExportFormat::Json => {
            let figures: Vec<_> = constants
                .figures
                .iter()
                .filter(|figure| figure.game == game)
                .collect();
            let all = json!({
                "game": game,
                "torpor": described(&curves.torpor),
                "effectiveness": described(&curves.effectiveness),
                "figures": figures,
            });
            return format!("{all:#}\n");
        }
        ExportFormat::Csv => return table(&curves.torpor),
        ExportFormat::JavaScript => Language::JavaScript,
        ExportFormat::Lua => Language::Lua,
        ExportFormat::Python => Language::Python,
        ExportFormat::CSharp => Language::CSharp,
    };
    let (torpor, effectiveness) = (
        source(&curves.torpor.curve, language),
        source(&curves.effectiveness.curve, language),
    );
    Functions {
        format,
        game,
        torpor,
        effectiveness,
    }
    .to_string()
    .trim()
    .to_owned()
        + "\n"
}

fn source<X: Predictor>(curve: &Curve<X>, language: Language) -> Source {
    // A user's name for a parameter may be a keyword somewhere.
    let prefix = if curve.formula.is_own { "fitted_" } else { "" };
    let names: Vec<String> = curve
        .parameters()
        .map(|(name, _)| format!("{prefix}{name}"))
        .collect();
    Source {
        model: curve.name(),
        expression: curve.formula.expression.to_source(language, &names),
        parameters: names
            .into_iter()
            .zip(curve.values.map(|value| format!("{value:?}")))
            .collect(),
        per_item: curve.formula.form == Form::PerItem,
    }
}

fn described<X: Predictor>(adopted: &Adopted<X>) -> serde_json::Value {
    let Adopted { curve, support, .. } = adopted;
    json!({
        "model": curve.name(),
        "formula": curve.formula.to_string(),
        "parameters": curve.parameters().collect::<std::collections::BTreeMap<_, _>>(),
        "evidence": support.evidence,
        "rows": support.rows,
        "levels": support.levels,
    })
}

fn table(torpor: &Adopted<Size>) -> String {
    let mut table = "level,drain_multiple,low,high,published\n".to_owned();
    for level in 1..=TABLE_LEVELS {
        let size = Size::usual(level.into());
        let range = torpor
            .range(&size)
            .map_or(",".to_owned(), |(low, high)| format!("{low:.6},{high:.6}"));
        let _ = writeln!(
            table,
            "{level},{:.6},{range},{:.6}",
            torpor.curve.at(&size),
            Curve::published().at(&size)
        );
    }
    table
}
