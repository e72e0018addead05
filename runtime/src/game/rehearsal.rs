//! Finding a scene's problems without playing it.

use super::Engine;
use crate::components::{Animator, ComponentType};
use crate::world::ComponentKey;

impl Engine {
    /// Builds a scene with its scripts and colliders, to report what is wrong with it. No callback runs.
    pub(crate) fn rehearse(&self, path: &str) {
        let blueprint = self.library.borrow_mut().blueprint(path, |error| self.project.problem_with(path, error));
        let Ok(blueprint) = blueprint.map_err(|problem| self.report(problem)) else { return };
        self.art.font("").problem.clone().into_iter().for_each(|problem| self.report(problem));
        let top = self.world().scene;
        for key in self.build(&blueprint, top, false) {
            self.instantiate_scripts(key, &[]);
            let components = self.world()[key].components().to_vec();
            components.into_iter().for_each(|component| self.check_component(component));
        }
        self.sync_physics();
    }

    /// Reports what it names and the project lacks, and what cannot work. Physics checks its own layers.
    fn check_component(&self, key: ComponentKey) {
        let (entity, data) = (self.world()[key].entity, self.world()[key].data.clone());
        let faults = self.project.settings.faults_of(&data).into_iter().filter(|_| !data.is_physical());
        faults.for_each(|error| self.warn_at(key, "", &error));
        let fault = crate::physics::fault_of(&self.world(), key);
        fault.into_iter().for_each(|fault| self.warn_at(key, "", &fault.into()));
        let (mut assets, place) = (Vec::new(), self.world()[key].place.clone());
        data.record().get("properties").into_iter().for_each(|it| it.collect_assets(&mut assets));
        for (path, place) in
            assets.iter().filter(|it| !it.is_empty() && self.project.files.size(it).is_none()).zip(place.iter().cycle())
        {
            self.project
                .files
                .read(path)
                .err()
                .into_iter()
                .for_each(|error| self.report(place.problem_at("Asset", error)));
        }
        let fault = Animator::of(&data).and_then(|it| it.fault(&self.world(), &self.art, entity));
        fault.into_iter().for_each(|error| self.warn_at(key, "clip", &error));
    }
}
