//! The adopted curves in forms that another calculator can take in.

use std::fmt::Write;
use std::str::FromStr;

use askama::Template;
use serde_json::json;

use crate::error::{Error, Result, quoted};
use crate::game::Game;
use crate::model::{Adopted, Constants, Curve, Expression, Predictor, Size};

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
    parameters: Vec<(&'static str, String)>,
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
    let library = match format {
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
        ExportFormat::JavaScript => ["Math.pow(", "Math.exp(", "Math.log("],
        ExportFormat::Lua => ["pow(", "math.exp(", "math.log("],
        ExportFormat::Python => ["math.pow(", "math.exp(", "math.log("],
        ExportFormat::CSharp => ["System.Math.Pow(", "System.Math.Exp(", "System.Math.Log("],
    };
    let (torpor, effectiveness) = (
        source(&curves.torpor.curve, library),
        source(&curves.effectiveness.curve, library),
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

fn source<X: Predictor>(curve: &Curve<X>, [pow, exp, log]: [&str; 3]) -> Source {
    let (Expression::Whole(text) | Expression::PerItem(text)) = curve.formula.expression;
    Source {
        model: curve.formula.name,
        parameters: curve
            .parameters()
            .map(|(name, value)| (name, format!("{value:?}")))
            .collect(),
        expression: text
            .replace("pow(", pow)
            .replace("exp(", exp)
            .replace("log(", log),
        per_item: matches!(curve.formula.expression, Expression::PerItem(_)),
    }
}

fn described<X: Predictor>(adopted: &Adopted<X>) -> serde_json::Value {
    let Adopted { curve, support, .. } = adopted;
    json!({
        "model": curve.formula.name,
        "formula": curve.formula.expression.to_string(),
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
