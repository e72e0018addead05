//! What a breakpoint or a question is about: a callback, or a rule.

use super::rules::summary;
use crate::ui::kit::picker::Choice;
use cuelight_runtime::Callback;
use cuelight_runtime::components::Actions;
use cuelight_runtime::schema::Id;
use cuelight_runtime::world::World;
use lucide_icons::Icon;

#[derive(Clone, Copy, PartialEq)]
pub enum Topic {
    Callback(Callback),
    /// The rule at this index.
    Rule(usize),
}

impl Topic {
    pub fn label(self) -> String {
        match self {
            Self::Callback(callback) => callback.name().to_owned(),
            Self::Rule(index) => format!("Rule {}", index + 1),
        }
    }

    /// An entity's rules, and then every callback.
    pub fn choices(world: &World, entity: Option<&Id>) -> impl Iterator<Item = Choice<Option<Self>>> {
        let components =
            entity.and_then(|id| world.by_id(id)).into_iter().flat_map(|key| world.components_of::<Actions>(key));
        let rules = components.flat_map(|(_, actions)| &actions.rules).enumerate().map(|(index, rule)| {
            Choice::new(Some(Self::Rule(index)), Self::Rule(index).label()).remark(summary(&rule.when)).icon(Icon::Zap)
        });
        rules.chain(Callback::ALL.iter().map(|&callback| Choice::new(Some(Self::Callback(callback)), callback.name())))
    }
}
