//! Explaining errors: an unnoted server rate, one creature's stale figure, or a wrong curve.

use std::collections::BTreeMap;

use super::compare::{observe_feeding, predict_feeding, sample_cut};
use super::{Comparison, Measure};
use crate::game::{Game, Multiplier, names};
use crate::measurement::{Feeding, Measurements, Origin, Row};
use crate::model::Constants;
use crate::solver::median;

/// The taming speeds that servers and events use.
const SPEEDS: [f64; 24] = [
    0.5, 1.0, 1.5, 2.0, 2.5, 3.0, 3.5, 4.0, 4.5, 5.0, 6.0, 7.0, 7.5, 8.0, 9.0, 10.0, 12.0, 12.5,
    15.0, 20.0, 25.0, 30.0, 50.0, 100.0,
];
/// Taming speeds are tried on at most so many rows.
const MOST_TRIED: usize = 100;
/// Ratios closer than this are taken to be the same.
const ALIKE: f64 = 0.02;

pub(super) fn explain(
    sample: &[Comparison],
    all: &Measurements,
    constants: &Constants,
) -> Vec<String> {
    let mut patterns = taming_speeds(all, constants);
    let proportional = [
        Measure::Drain,
        Measure::Hunger,
        Measure::Time,
        Measure::Hits,
    ];
    let usable = sample
        .iter()
        .filter(|c| c.origin == Origin::Player && proportional.contains(&c.quantity));
    for ((game, quantity), rows) in
        grouped(usable, |comparison| (comparison.game, comparison.quantity))
    {
        let by_file = || {
            let files = grouped(rows.iter().copied(), |comparison| comparison.file);
            let in_file = |(file, rows): (&str, Vec<_>)| {
                Some(format!(
                    "In {file}, {}",
                    server_rate(game, quantity, &rows)?
                ))
            };
            Some(files.into_iter().filter_map(in_file).collect::<Vec<_>>())
                .filter(|found| !found.is_empty())
        };
        let one = |pattern: Option<String>| pattern.map(|pattern| vec![pattern]);
        let found = one(server_rate(game, quantity, &rows)
            .filter(|_| grouped(rows.iter().copied(), |c| c.creature).len() > 1))
        .or_else(|| Some(odd_creatures(game, quantity, &rows)).filter(|found| !found.is_empty()))
        .or_else(by_file)
        .or_else(|| one(level_trend(game, &rows).filter(|_| quantity == Measure::Drain)));
        patterns.extend(found.unwrap_or_default());
    }
    patterns
}

fn grouped<'c, 'a, K: Ord>(
    rows: impl Iterator<Item = &'c Comparison<'a>>,
    key: impl Fn(&Comparison<'a>) -> K,
) -> BTreeMap<K, Vec<&'c Comparison<'a>>> {
    let mut groups: BTreeMap<K, Vec<_>> = BTreeMap::new();
    rows.for_each(|row| groups.entry(key(row)).or_default().push(row));
    groups
}

/// The typical ratio of reading to prediction, and how far it may be from the truth by chance.
#[derive(Clone, Copy)]
struct Ratio {
    value: f64,
    doubt: f64,
}

impl Ratio {
    fn of(rows: &[&Comparison], prediction: fn(&Comparison) -> Option<f64>) -> Option<Self> {
        // Of two middle values the one nearer to agreement counts, so that one slip in two makes no pattern.
        let nearer_one = |(low, high): (f64, f64)| {
            if (low - 1.0).abs() < (high - 1.0).abs() {
                low
            } else {
                high
            }
        };
        let middle = |mut values: Vec<f64>| median(&mut values).map(nearer_one);
        let ratios = rows.iter().filter_map(|row| {
            Some(row.observed / prediction(row).filter(|predicted| *predicted > 0.0)?)
        });
        let allowance = middle(
            rows.iter()
                .map(|row| row.allowance / row.observed)
                .collect(),
        )?;
        Some(Self {
            value: middle(ratios.collect())?,
            doubt: allowance / (rows.len() as f64).sqrt(),
        })
    }

    fn is_near(self, value: f64) -> bool {
        (self.value / value).ln().abs() <= ALIKE.max(self.doubt)
    }

    /// To two figures where that is as good as three.
    fn rounded(self) -> f64 {
        let tenths = (self.value * 10.0).round() / 10.0;
        if (tenths / self.value - 1.0).abs() < 0.01 {
            tenths
        } else {
            (self.value * 100.0).round() / 100.0
        }
    }
}

fn current(comparison: &Comparison) -> Option<f64> {
    comparison.predicted
}

/// The ratios of the lowest and the highest third of the levels.
fn ends(rows: &[&Comparison], prediction: fn(&Comparison) -> Option<f64>) -> Option<[Ratio; 2]> {
    let mut rows = rows.to_vec();
    rows.sort_by(|a, b| a.level.total_cmp(&b.level));
    let third = rows.len().div_ceil(3);
    Some([
        Ratio::of(&rows[..third], prediction)?,
        Ratio::of(&rows[rows.len() - third..], prediction)?,
    ])
}

fn server_rate(game: Game, quantity: Measure, rows: &[&Comparison]) -> Option<String> {
    let creatures = grouped(rows.iter().copied(), |comparison| comparison.creature);
    let steady = |prediction: fn(&Comparison) -> Option<f64>| {
        let ratio = Ratio::of(rows, prediction)?;
        let parts = creatures
            .values()
            .filter_map(|rows| Ratio::of(rows, prediction))
            .chain(ends(rows, prediction)?);
        parts
            .into_iter()
            .all(|part| part.is_near(ratio.value))
            .then_some(ratio)
    };
    let as_published = || {
        Some((
            steady(|comparison| comparison.published)?,
            "published curve's prediction",
        ))
    };
    let (ratio, basis) = steady(current)
        .map(|ratio| (ratio, "prediction"))
        .or_else(as_published)?;
    let question = match quantity {
        Measure::Drain => {
            "is WildDinoTorporDrainMultiplier set? If so, give it in the torpor_drain column"
        }
        Measure::Time => {
            "is a food drain multiplier set? If so, give it in the food_drain column. If not, the food's value is \
             off, as kibble's may be, and `tamefit fit` can correct it"
        }
        Measure::Hits => {
            "is PlayerDamageMultiplier or DinoResistanceMultiplier set? If so, give it in the player_damage or \
             dino_resistance column"
        }
        _ => {
            "is DinoCharacterFoodDrainMultiplier or WildDinoCharacterFoodDrainMultiplier set? If so, give it in the \
             food_drain column"
        }
    };
    let whom = match creatures.keys().collect::<Vec<_>>()[..] {
        [only] => format!("{only}, the only creature read"),
        _ => "every creature".to_owned(),
    };
    let explains = rows.len() > 1 && !ratio.is_near(1.0);
    explains.then(|| {
        format!(
            "{game} {quantity} is {} times the {basis} for {whom}: {question}.",
            ratio.rounded()
        )
    })
}

fn odd_creatures(game: Game, quantity: Measure, rows: &[&Comparison]) -> Vec<String> {
    let creatures = grouped(rows.iter().copied(), |comparison| comparison.creature);
    let ratios = creatures
        .iter()
        .filter_map(|(name, rows)| Some((name, rows.len(), Ratio::of(rows, current)?)));
    let (sound, odd): (Vec<_>, Vec<_>) = ratios.partition(|(.., ratio)| ratio.is_near(1.0));
    let describe = |(name, _, ratio): &(_, usize, Ratio)| {
        let only = if odd.len() == 1 { "Only " } else { "" };
        let advice = if quantity == Measure::Hits {
            "Its resistances or hit zones may differ"
        } else {
            "Its figure may be stale or modded; with three readings, `tamefit fit` can correct it"
        };
        format!(
            "{only}{name} is off in {game}: its {quantity} is {} times the prediction. {advice}.",
            ratio.rounded()
        )
    };
    let stands_out = sound.len() >= odd.len()
        && level_trend(
            game,
            &sound
                .iter()
                .flat_map(|(name, ..)| creatures[*name].clone())
                .collect::<Vec<_>>(),
        )
        .is_none();
    odd.iter()
        .filter(|(_, rows, _)| stands_out && *rows > 1)
        .map(describe)
        .collect()
}

fn level_trend(game: Game, rows: &[&Comparison]) -> Option<String> {
    let levels = rows.iter().map(|row| row.level);
    let spread = rows.len() >= 4
        && levels.clone().fold(0.0, f64::max) > 2.0 * levels.fold(f64::INFINITY, f64::min);
    let [low, high] = ends(rows, current)
        .filter(|[low, high]| spread && !low.is_near(high.value) && !high.is_near(low.value))?;
    let published_fits = ends(rows, |comparison| comparison.published)
        .is_some_and(|ends| ends.iter().all(|end| end.is_near(1.0)));
    Some(format!(
        "{game} drain is {} times the prediction at the lower levels and {} times at the higher: the curve is off{}. \
         Run `tamefit fit`.",
        low.rounded(),
        high.rounded(),
        if published_fits {
            ", and the published one fits these rows"
        } else {
            ""
        },
    ))
}

/// Feeding rows that are off as they stand, and right at another taming speed.
fn taming_speeds(all: &Measurements, constants: &Constants) -> Vec<String> {
    /// Effectiveness, count and bonus levels depend on the taming speed alone.
    const TELLING: usize = 3;
    // How far a row is off at a speed, if it is within its allowances.
    let miss = |row: &Row<Feeding>, speed: Multiplier| {
        let mut calculator = row.calculator(constants);
        calculator.rates.taming_speed = speed;
        let pairs = observe_feeding(row)
            .into_iter()
            .zip(predict_feeding(row, &calculator))
            .take(TELLING);
        let misses =
            pairs.filter_map(|(seen, predicted)| Some(((seen?.1 - predicted?).abs(), seen?.2)));
        misses
            .map(|(miss, allowance)| (miss <= allowance).then_some(miss))
            .sum::<Option<f64>>()
    };
    let cut = sample_cut(&all.feeding);
    let off = |row: &&Row<Feeding>| {
        row.fingerprint <= cut && miss(row, row.reading.rates.taming_speed).is_none()
    };
    let speeds = SPEEDS.map(|speed| Multiplier::ONE.times(speed));
    let tried = all.feeding.iter().filter(off).take(MOST_TRIED);
    let mut unexplained: Vec<_> = tried
        .map(|row| (row, speeds.map(|speed| miss(row, speed))))
        .collect();

    let mut patterns = Vec::new();
    loop {
        let merit = |at: usize| {
            unexplained
                .iter()
                .filter_map(|(_, misses)| misses[at])
                .map(|miss| 1.0 - miss)
                .sum::<f64>()
        };
        let Some(best) = (0..SPEEDS.len())
            .rev()
            .max_by(|&a, &b| merit(a).total_cmp(&merit(b)))
            .filter(|&at| merit(at) > 0.0)
        else {
            return patterns;
        };
        let explained: Vec<_> = unexplained
            .extract_if(.., |(_, misses)| misses[best].is_some())
            .collect();
        let mut places: Vec<String> = explained
            .iter()
            .take(5)
            .map(|(row, _)| format!("{}:{}", all.file_of(row), row.line))
            .collect();
        places.extend((explained.len() > places.len()).then(|| "more".to_owned()));
        let rows = if explained.len() == 1 {
            "This row fits"
        } else {
            "These rows fit"
        };
        patterns.push(format!(
            "{rows} a taming speed of {}: {}. If an event or a server rate was on, give it in the taming_speed column.",
            SPEEDS[best],
            names::list(&places, "and"),
        ));
    }
}
