//! The calculator core inside another program, such as a chat bot. It needs no features.
//!
//!     cargo run --example embed --no-default-features -- argy 135

use tamefit::calculator::{Calculator, TameInput};
use tamefit::game::{Catalog, Game};
use tamefit::model::Constants;

fn reply(creature: &str, level: &str) -> tamefit::Result<String> {
    let (catalog, constants) = (Catalog::bundled(Game::Asa), Constants::bundled());
    let calculator = Calculator::new(Game::Asa, &constants);
    let tame = calculator.tame(
        catalog.find(creature)?,
        level.parse()?,
        &TameInput::default(),
    )?;
    let Some(best) = tame.plans.first() else {
        return Ok(tame
            .reason
            .map(|reason| reason.to_string())
            .unwrap_or_default());
    };
    let food = &best.foods[0];
    Ok(format!(
        "{} {}: {} {}, for {:.1}% effectiveness.",
        tame.creature, tame.level, food.count, food.name, best.effectiveness
    ))
}

fn main() {
    let mut words = std::env::args().skip(1);
    let (creature, level) = (
        words.next().unwrap_or("rex".into()),
        words.next().unwrap_or("150".into()),
    );
    println!(
        "{}",
        reply(&creature, &level).unwrap_or_else(|error| error.to_string())
    );
}
