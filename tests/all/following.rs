//! A simulated game, item by item and dose by dose, in which a player follows each plan.
//!
//! It knows the game's rules and figures, and none of the calculator's arithmetic.

use rand::{RngExt, seq::IndexedRandom};
use serde_json::json;
use tamefit::api::{Session, TameRequest, TimerEvent};
use tamefit::calculator::{Calculator, Plan, Present, TameInput};
use tamefit::game::{
    Amount, Creature, Food, Game, Level, Method, Multiplier, Narcotic, Portion, Rates, Rules,
    Settings,
};
use tamefit::model::Constants;

use crate::simulated::Player;
use crate::support::{CATALOGS, assert_near};

/// One creature on one server, as the player finds it.
#[derive(Debug)]
struct Wild<'a> {
    creature: &'a Creature,
    level: f64,
    rates: Rates,
    elixir: bool,
    torpor: f64,
    food: f64,
    max_food: f64,
}

struct Tamed {
    seconds: f64,
    effectiveness: f64,
}

impl Wild<'_> {
    fn max_torpor(&self) -> f64 {
        self.creature.torpor * (1.0 + self.creature.torpor_gain * (self.level - 1.0))
    }

    /// By the published curve, and by the one that ASA's saves show.
    fn drains(&self) -> [f64; 2] {
        let published = 1.0 + (self.level - 1.0).powf(0.800403041) / 22.39671632;
        let pool = (self.max_torpor() / self.creature.torpor).powf(0.625);
        [published, pool]
            .map(|ratio| ratio * self.creature.torpor_rate.unwrap() * self.rates.torpor_drain.get())
    }

    /// Offers the feeds from `from_seconds` on. It takes the best first, each as soon as it will.
    fn feed(&self, offered: &[(&Food, u64)], method: Method, from_seconds: f64) -> Option<Tamed> {
        let creature = self.creature;
        let mut hunger = creature.food_rate.unwrap() * self.rates.food_drain.get();
        let mut liking = 4.0 * self.rates.taming_speed.get();
        let (mut food, mut least_wait, mut slowness, mut appetite) = (self.food, 0.0, 1.0, 0.0);
        if method == Method::Passive {
            hunger *= creature.passive_hunger.unwrap_or(1.0);
            liking *= creature.passive_affinity.unwrap_or(1.0);
            (food, appetite) = (self.max_food, 0.1 * self.max_food);
            least_wait = creature.least_feed_interval.unwrap_or(15.0);
            slowness = self.rates.passive_interval.get();
        }
        let needed = (creature.affinity + creature.affinity_per_level * self.level)
            * if self.elixir { 0.7 } else { 1.0 };
        let affinity_of = |item: &Food| item.affinity * f64::from(item.stack) * liking;
        let mut offered = offered.to_vec();
        offered.sort_by(|a, b| affinity_of(b.0).total_cmp(&affinity_of(a.0)));

        let (mut now, mut affinity, mut ineffectiveness) = (from_seconds, 0.0, 0.0);
        food = (food - hunger * from_seconds).max(0.0);
        for item in offered
            .iter()
            .flat_map(|&(item, feeds)| (0..feeds).map(move |_| item))
        {
            let is_free = method == Method::Passive && affinity == 0.0;
            if !is_free {
                let hungry_at = self.max_food - item.food_value.max(appetite);
                let wait = ((food - hungry_at) / hunger).max(least_wait);
                now += wait * slowness;
                food += item.food_value - hunger * wait;
            }
            affinity += affinity_of(item);
            ineffectiveness += creature.ineffectiveness / affinity_of(item);
            if affinity >= needed * (1.0 - 1e-10) {
                return Some(Tamed {
                    seconds: now,
                    effectiveness: 100.0 / (1.0 + ineffectiveness),
                });
            }
        }
        None
    }

    /// When it wakes, given each batch of doses at its time.
    fn wakes(&self, drain: f64, narcotic: &Narcotic, batches: &[(f64, u64)]) -> f64 {
        let (mut now, mut torpor) = (0.0, self.torpor);
        for &(seconds, doses) in batches {
            let draining = (seconds - now).max(0.0);
            if drain * draining >= torpor {
                break;
            }
            now += draining;
            torpor -= drain * draining;
            for _ in 0..doses {
                now += narcotic.seconds;
                torpor = (torpor + narcotic.torpor).min(self.max_torpor());
            }
        }
        now + torpor / drain
    }

    fn plans(&self, game: Game, constants: &Constants, meal: Vec<Portion>) -> Vec<Plan> {
        let amount = |amount: f64| Some(Amount::new(amount).unwrap());
        let present = Present {
            torpor: amount(self.torpor),
            food: amount(self.food),
            max_food: amount(self.max_food),
        };
        let input = TameInput {
            meal,
            elixir: self.elixir,
            all_foods: true,
            present,
            method: None,
        };
        let calculator = Calculator {
            game,
            constants,
            rates: self.rates,
        };
        calculator
            .tame(self.creature, Level::new(self.level).unwrap(), &input)
            .unwrap()
            .plans
    }

    fn follow_feeding(&self, plan: &Plan) {
        let food = |name: &str| {
            self.creature
                .foods
                .iter()
                .find(|food| food.name == name)
                .unwrap()
        };
        let mut offered: Vec<(&Food, u64)> = plan
            .foods
            .iter()
            .map(|eaten| {
                (
                    food(&eaten.name),
                    eaten.count / u64::from(food(&eaten.name).stack),
                )
            })
            .collect();
        offered.retain(|&(_, feeds)| feeds > 0);
        let starving = plan.remaining.map(|remaining| remaining.starve_seconds);
        for from_seconds in [0.0].into_iter().chain(starving) {
            let tamed = self
                .feed(&offered, plan.method, from_seconds)
                .expect("the meal tames it");
            assert_near(plan.seconds, tamed.seconds, 1e-6 + 1e-7 * tamed.seconds);
            assert_near(plan.effectiveness, tamed.effectiveness, 1e-6);
        }
        offered.last_mut().unwrap().1 -= 1;
        assert!(
            self.feed(&offered, plan.method, 0.0).is_none(),
            "one item fewer tames it too"
        );
    }

    /// The plan must hold under each drain, and have no dose to spare under the fastest.
    fn follow_dosing(&self, plan: &Plan, drains: &[f64], is_exact: bool) {
        let seconds = plan.seconds.unwrap();
        for (narcotic, dosing) in plan.dosing.unwrap().iter() {
            let mut batches: Vec<(f64, u64)> = dosing.batches().collect();
            assert_eq!(
                batches.iter().map(|batch| batch.1).sum::<u64>(),
                dosing.count
            );
            for &drain in drains {
                assert!(
                    self.wakes(drain, narcotic, &batches) >= seconds * (1.0 - 1e-7),
                    "it wakes on {dosing:?}"
                );
            }
            if let Some(last) = batches.last_mut().filter(|_| is_exact) {
                last.1 -= 1;
                assert!(
                    self.wakes(drains[0], narcotic, &batches) < seconds * (1.0 + 1e-9),
                    "{dosing:?} has one to spare"
                );
            }
        }
        assert_eq!(
            plan.narcotics_safe,
            plan.dosing.map(|dosing| dosing.map(|doses| doses.count))
        );
        assert!(!is_exact || plan.narcotics == plan.narcotics_safe);
    }
}

fn found_at_random<'a>(creature: &'a Creature, player: &mut Player) -> Wild<'a> {
    let random = &mut player.random;
    let mut rate = || Multiplier::new(*[0.5, 1.0, 1.0, 2.5, 10.0].choose(random).unwrap()).unwrap();
    let rates = Rates {
        taming_speed: rate(),
        food_drain: rate(),
        torpor_drain: rate(),
        passive_interval: rate(),
        ..Rates::default()
    };
    let level = f64::from(
        *[
            1,
            random.random_range(2..150),
            150,
            random.random_range(151..600),
        ]
        .choose(random)
        .unwrap(),
    );
    let max_food = creature.food
        * (1.0 + creature.food_gain * (level * random.random_range(0.0..0.3)).floor());
    let mut share = || {
        if random.random_bool(0.5) {
            1.0
        } else {
            random.random_range(0.001..1.0)
        }
    };
    let (torpor, food) = (creature.max_torpor(level) * share(), max_food * share());
    Wild {
        creature,
        level,
        rates,
        elixir: random.random_bool(0.2),
        torpor,
        food,
        max_food,
    }
}

#[test]
fn every_plan_tames_on_time_without_a_waking_and_with_nothing_to_spare() {
    let (published, fitted, mut player) = (
        Constants::published(),
        Constants::bundled(),
        Player::new(12),
    );
    let mut followed = 0;
    for game in Game::ALL {
        let timed =
            |creature: &&Creature| creature.rules == Rules::Usual && !creature.foods.is_empty();
        for creature in CATALOGS
            .of(game)
            .tameable()
            .filter(timed)
            .flat_map(|creature| [creature; 3])
        {
            let wild = found_at_random(creature, &mut player);
            let mut foods = creature
                .foods
                .sample(&mut player.random, 2)
                .map(|food| food.name.clone());
            let rest = foods.next().map(|food| Portion { food, count: None });
            let some = foods.next().map(|food| Portion {
                food,
                count: Some(player.random.random_range(1..60)),
            });
            let mixed: Vec<Portion> = rest.into_iter().chain(some).collect();
            println!(
                "{} {} {mixed:?} {:?}",
                creature.name,
                wild.level,
                (wild.rates, wild.torpor, wild.food, wild.max_food)
            );

            for plan in [
                wild.plans(game, &published, Vec::new()),
                wild.plans(game, &published, mixed.clone()),
            ]
            .concat()
            {
                wild.follow_feeding(&plan);
                if plan.method == Method::Knockout {
                    wild.follow_dosing(&plan, &wild.drains()[..1], true);
                }
                followed += 1;
            }
            if game == Game::Asa && creature.knockout {
                wild.follow_dosing(&wild.plans(game, &fitted, mixed)[0], &wild.drains(), false);
            }
        }
    }
    assert!(followed > 15_000, "{followed}");
}

#[test]
fn a_timer_is_its_plan_and_counts_the_doses_down_as_they_are_given() {
    let session = Session::bundled(Settings::default());
    let request =
        json!({"creature": "rex", "level": 150, "food": ["meat"], "current_torpor": "2,000"});
    let request: TameRequest = serde_json::from_value(request).unwrap();
    let plan = &session.tame(&request).unwrap().result.plans[0];
    let dosing = plan.dosing.unwrap().narcotic();
    let mut events = Vec::new();
    let mut timer = session.timer(&request, &events).unwrap();
    assert_eq!(
        (json!(timer.plan), timer.doses_left),
        (json!(plan), plan.dosing)
    );

    let mut given = 0;
    while let Some((seconds, count)) = timer.doses_left.unwrap().narcotic().batches().next() {
        assert!(timer.timeline.earliest_wake_seconds > Some(seconds + 60.0));
        let seconds = Amount::new(seconds).unwrap();
        events.push(TimerEvent::Doses {
            seconds,
            narcotic: "narcotic".into(),
            count: count as u16,
        });
        given += count;
        timer = session.timer(&request, &events).unwrap();
    }
    assert_eq!((given, events.len()), (dosing.count, 3));
    assert!(timer.timeline.earliest_wake_seconds > plan.seconds);
}
