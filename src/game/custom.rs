//! `custom.toml`: a user's own creatures, diets and foods, and corrections to ours.

use serde::{Deserialize, de::IgnoredAny};
use toml::{Spanned, Table};

use super::{Catalog, Creature, Food, Game, names};
use crate::error::{Error, Problem, Result, quoted};

const SEE_MANUAL: &str = "See custom.toml in docs/files.md";
/// The figures that a creature can't be planned for without.
const ESSENTIAL: [&str; 5] = [
    "torpor",
    "torpor_gain",
    "affinity",
    "affinity_per_level",
    "ineffectiveness",
];

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct CustomFile {
    #[serde(default)]
    creature: Vec<Spanned<Table>>,
    #[serde(default)]
    food: Vec<Spanned<FoodEntry>>,
    /// Read with the other formulas.
    #[serde(rename = "model")]
    _models: Option<IgnoredAny>,
}

#[derive(Deserialize)]
struct CreatureEntry {
    name: String,
    game: Option<Game>,
    like: Option<String>,
    #[serde(flatten)]
    figures: Table,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct FoodEntry {
    name: String,
    game: Option<Game>,
    creature: Option<String>,
    food_value: Option<f64>,
    affinity: Option<f64>,
}

impl Catalog {
    /// Applies the text of a `custom.toml`. An entry that names no game may be meant for the other
    /// one, so if it doesn't apply here, its problem is returned and not raised.
    ///
    /// ```
    /// use tamefit::game::{Catalog, Game};
    ///
    /// let mut catalog = Catalog::bundled(Game::Asa);
    /// catalog.customise("[[creature]]\nname = 'Maeguana'\ndiet = 'Rex'")?;
    /// assert!(catalog.find("Maeguana")?.find_food("raw meat").is_ok());
    /// # Ok::<(), tamefit::Error>(())
    /// ```
    pub fn customise(&mut self, text: &str) -> Result<Vec<Problem>> {
        let file: CustomFile =
            toml::from_str(text).map_err(|error| Error::toml(text, &error, SEE_MANUAL))?;
        let mut unapplied = Vec::new();
        let mut settle = |applied: Result<()>, names_game: bool, offset| match applied
            .map_err(|e| e.at_offset(text, offset))
        {
            Err(error) if !names_game => {
                unapplied.extend(error.problems);
                Ok(())
            }
            applied => applied,
        };
        for entry in &file.creature {
            settle(
                self.set_creature(entry.get_ref()),
                entry.get_ref().contains_key("game"),
                entry.span().start,
            )?;
        }
        for entry in &file.food {
            settle(
                self.set_food(entry.get_ref()),
                entry.get_ref().game.is_some(),
                entry.span().start,
            )?;
        }
        Ok(unapplied)
    }

    fn set_creature(&mut self, table: &Table) -> Result<()> {
        let invalid = |error: toml::de::Error| {
            Error::new(error.to_string().trim().replace('\n', " "), SEE_MANUAL)
        };
        let entry: CreatureEntry = table.clone().try_into().map_err(invalid)?;
        if entry.game.is_some_and(|game| game != self.game()) {
            return Ok(());
        }
        let mut base = match (&entry.like, self.lookup(&entry.name)) {
            (Some(like), _) => {
                let like = self.find(like)?;
                Creature {
                    name: entry.name,
                    blueprint: String::new(),
                    kin: Some(like.name_on_record().to_owned()),
                    ..like.clone()
                }
            }
            (None, Some(known)) => self.creatures()[known].clone(),
            (None, None)
                if ESSENTIAL
                    .iter()
                    .all(|figure| entry.figures.contains_key(*figure)) =>
            {
                let knockout = !entry.figures.contains_key("passive");
                Creature {
                    name: entry.name,
                    knockout,
                    ..Creature::default()
                }
            }
            (None, None) => {
                let mut unknown = self.unknown(&entry.name);
                let figures = names::list(&ESSENTIAL, "and");
                unknown.problems[0].cause += &format!(", and a new one needs `like`, or {figures}");
                return Err(unknown);
            }
        };
        if let Some(diet) = entry.figures.get("diet").and_then(|diet| diet.as_str()) {
            base.set_diet(self.find(diet)?.foods.clone());
        }
        let mut figures = Table::try_from(&base).expect("a creature is a flat table");
        figures.extend(entry.figures);
        let creature = Creature {
            foods: base.foods,
            kin: base.kin,
            ..figures.try_into().map_err(invalid)?
        };
        creature.validate()?;
        self.insert(creature);
        Ok(())
    }

    fn set_food(&mut self, entry: &FoodEntry) -> Result<()> {
        if entry.game.is_some_and(|game| game != self.game()) {
            return Ok(());
        }
        let eater = entry
            .creature
            .as_deref()
            .map(|name| self.position(name))
            .transpose()?;
        let spellings = names::meanings(&entry.name);
        let is_meant = |food: &Food| {
            names::same(&entry.name, food.family())
                || spellings
                    .iter()
                    .any(|spelling| names::same(spelling, &food.name))
        };
        let mut applied = false;
        let eaters = eater.map_or(0..self.creatures().len(), |eater| eater..eater + 1);
        for creature in &mut self.creatures_mut()[eaters] {
            let eats_it = creature.foods.iter().any(is_meant);
            if !eats_it && eater.is_none() {
                continue;
            }
            let mut foods = creature.foods.to_vec();
            if !eats_it {
                foods.push(Food::new(entry.name.trim(), 0.0, 0.0));
            }
            // "Kibble" means the tiers that tame it, not the lower ones that it barely takes.
            let full_affinity = foods
                .iter()
                .filter(|food| is_meant(food))
                .map(|food| food.affinity)
                .fold(0.0, f64::max);
            for food in foods
                .iter_mut()
                .filter(|food| is_meant(food) && food.affinity == full_affinity)
            {
                food.food_value = entry.food_value.unwrap_or(food.food_value);
                food.affinity = entry.affinity.unwrap_or(food.affinity);
                food.unconfirmed = false;
                food.assumed &= eater.is_none();
                food.validate()?;
                applied = true;
            }
            creature.foods = foods.into();
        }
        let cause = || format!("no {} creature eats {}", self.game(), quoted(&entry.name));
        applied
            .then_some(())
            .ok_or_else(|| Error::new(cause(), "Check the name, or say which `creature` eats it"))
    }
}
