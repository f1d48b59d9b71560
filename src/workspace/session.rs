//! A workspace's game data, constants and settings, put together for the calculator.

use std::path::Path;

use super::Workspace;
use crate::api::Session;
use crate::error::Result;
use crate::game::Settings;

impl Workspace {
    /// With its own constants, unless `constants` names others. Settings that aren't given come from its memory.
    pub fn session(&self, settings: Settings, constants: Option<&Path>) -> Result<Session> {
        let mut session = self.open_session(settings, constants)?;
        session.out_of_date = constants.is_none() && self.has_changed_since(&session.constants);
        Ok(session)
    }

    /// For answers that don't say whether the constants are out of date, which is slow to find.
    pub fn session_for_game_data(&self, settings: Settings) -> Result<Session> {
        self.open_session(settings, None)
    }

    fn open_session(&self, settings: Settings, constants: Option<&Path>) -> Result<Session> {
        let settings = settings.or(self.remembered()?);
        let (constants, source) = self.constants(constants)?;
        Ok(Session {
            catalog: self.catalog(settings.game.unwrap_or_default())?,
            constants,
            source,
            out_of_date: false,
            settings,
        })
    }
}
