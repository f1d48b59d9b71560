//! Every threshold that a fit's decisions turn on. `docs/method.md` gives the reasons.
//!
//! Scores and leads are in natural logarithms of likelihood. Offsets are logarithms of a factor.

use std::ops::Range;

// Scores.

/// What each fitted parameter costs a score.
pub const PARAMETER_COST: f64 = 2.0;
/// The lead that is more than chance would give.
pub const CLEAR_LEAD: f64 = 4.0;
/// A lead no larger than this is a tie, which the simpler model wins.
pub const NEAR_TIE: f64 = 2.0;
/// A model that trails by more than this is compared on the leader's view of the sources.
pub const OUT_OF_THE_RUNNING: f64 = 10.0;

// Outliers.

/// A slip lies more than this many robust standard deviations from its source's other rows.
pub const SLIP_DEVIATIONS: f64 = 5.0;
/// In looking for slips, stated variances are multiplied by this.
pub const GENEROUS_VARIANCE: f64 = 1.7;
/// A slip's log-likelihood: 3% of rows, spread evenly over a factor of twenty.
pub const SLIP_LOG_LIKELIHOOD: f64 = -4.6;

// Sources.

/// A source is accused of something only with this probability or more.
pub const SURE_ENOUGH: f64 = 0.8;
/// A smaller offset makes no source unsound, and corrects no figure.
pub const SMALLEST_OFFSET: f64 = 0.005;
/// The offsets that lag alone may give a timed reading.
pub const LAG: Range<f64> = -0.09..0.0;
/// The fewest runs that show a source's factor, one of its two servers, or a control.
pub const FEWEST_WITNESSES: usize = 2;
/// Finished tames whose counts add up to this many items show the taming speed to within 5%.
pub const CONTROL_ITEMS: i64 = 20;
/// What a source's chance of an unnoted rate, or of none, is multiplied by when there is proof against it.
pub const AGAINST_PROOF: f64 = 0.01;
/// Few wild creatures are above this level on most servers.
pub const HIGHEST_USUAL_LEVEL: f64 = 150.0;
/// The factors that a tamed creature's level gives when it is taken for a wild one's.
pub const TAMED_FACTORS: Range<f64> = 0.7..0.995;

// Adoption.

/// The fewest independent readings that can replace a curve or a figure.
pub const FEWEST_READINGS: usize = 3;
/// Readings are at one place if their levels, or amounts of feeding, are within this factor.
pub const SAME_PLACE: f64 = 1.005;
/// Curves that differ by less than this everywhere among the readings are the same.
pub const SMALLEST_DIFFERENCE: f64 = 2e-4;
/// A curve explains the rows if this share of them are no slips, and within honest scatter.
pub const EXPLAINED_SHARE: f64 = 0.6;
/// The most scatter that honest readings have.
pub const HONEST_SCATTER: f64 = 0.02;
/// A parameter that mimics a server rate needs no proof while it is this near its usual value.
pub const USUAL_SCALE: f64 = 0.02;
/// A user's formula has a scale of its own if its parameters set this share of its value at level 1, or of its first loss.
pub const FREE_SCALE: f64 = 0.25;
/// A rival's lead is tried without each of at most this many runs.
pub const MOST_LEFT_OUT: usize = 12;

// Figures.

/// A figure is tried when its rows are off by this many standard errors.
pub const SUSPECT_DEVIATIONS: f64 = 3.0;
/// No figure is corrected by a larger factor: that is a misread clock or the wrong creature.
pub const LARGEST_CORRECTION: f64 = 8.0;
/// The doubt in a timed figure whose source has no known creature to show its lag.
pub const UNSEEN_LAG: f64 = 0.01;

// Changes.

/// Fitting two periods apart must gain this much, and the logarithm of the number of rows.
pub const CHANGE_LEAD: f64 = 10.0;
/// The two periods' predictions must differ by this much somewhere.
pub const SMALLEST_CHANGE: f64 = 0.01;
/// Each period is searched again, down to this depth.
pub const CHANGE_DEPTH: usize = 3;

// Size.

/// Decisions are made on about this many rows. Final values and errors use them all.
pub const SAMPLE_ROWS: usize = 3000;
/// Each creature of each source keeps at least this many rows in that sample.
pub const SAMPLE_ROWS_EACH: usize = 8;
