//! Spares the walks from looking again at scripts that need nothing. Without this, each script that is added to an
//! entity would cost as much as all those before it.

use crate::engine::scripts::Progress;
use crate::world::{Attached, ComponentKey, EntityKey};
use slotmap::SecondaryMap;

/// A walk that looks at an entity's scripts to see which are due a callback.
#[derive(Clone, Copy)]
pub(in crate::engine) enum Stage {
    Init,
    Wake,
    Enter,
    Ready,
    /// The disable walk, on an entity that is in play.
    Disable,
    /// The disable walk, on an entity that is not.
    Deactivate,
}

impl Stage {
    const COUNT: usize = Self::Deactivate as usize + 1;

    /// Whether this stage may have something to do for a script.
    pub fn concerns(self, script: &Attached, progress: Progress) -> bool {
        let is_enabled = script.data.is_enabled() && !script.destroyed;
        match self {
            Self::Init => !progress.initialised,
            Self::Wake if progress.awake => is_enabled && !progress.live,
            Self::Wake => !progress.waking && !script.destroyed,
            Self::Enter => !progress.entered && !script.destroyed,
            Self::Ready => !progress.ready && !script.destroyed,
            Self::Disable => progress.live && !is_enabled,
            Self::Deactivate => progress.live,
        }
    }
}

/// Where each stage must start on the entities that have many components.
#[derive(Default)]
pub(in crate::engine) struct Backlog {
    /// For each stage, how many of an entity's first components do not concern it.
    starts: SecondaryMap<EntityKey, [usize; Stage::COUNT]>,
    /// The entity and the index of each component that some stage starts after.
    skipped: SecondaryMap<ComponentKey, (EntityKey, usize)>,
}

impl Backlog {
    /// An entity with no more components than this is simply looked at in full.
    const FEW: usize = 16;

    /// An entity's components, less some of the first ones that `is_due` is false for.
    pub fn remaining<'a>(
        &mut self,
        entity: EntityKey,
        components: &'a [ComponentKey],
        stage: Stage,
        is_due: impl Fn(ComponentKey) -> bool,
    ) -> &'a [ComponentKey] {
        if components.len() <= Self::FEW {
            return components;
        }
        let Some(starts) = self.starts.entry(entity) else { return components };
        let start = &mut starts.or_default()[stage as usize];
        while let Some(&component) = components.get(*start)
            && !is_due(component)
        {
            self.skipped.insert(component, (entity, *start));
            *start += 1;
        }
        &components[*start..]
    }

    /// Call this whenever something that [`Stage::concerns`] reads has changed for a component.
    pub fn note_change(&mut self, component: ComponentKey) {
        if let Some((entity, index)) = self.skipped.remove(component)
            && let Some(starts) = self.starts.get_mut(entity)
        {
            *starts = starts.map(|start| start.min(index));
        }
    }

    /// Call this when one of an entity's components is freed, which changes the indices of those after it.
    pub fn reset(&mut self, entity: EntityKey) {
        self.starts.remove(entity);
    }
}
