//! An index of the log's marks that pass a filter: by script, by subtree and in order. A mark is anything but a
//! per-frame callback. The index reads the log a little at a time, so that no frame of the editor waits for it.

use super::{Filter, Log, What};
use cuelight_runtime::Callback;
use cuelight_runtime::trace::{Event, Label, NOBODY, Seq};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

/// An open group shows this many of its members: the latest to be made before the end of the view.
pub const MAX_MEMBERS_SHOWN: usize = 200;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Lane {
    /// Reloads and problems that belong to no script.
    Run,
    Entity(u32),
    /// One of an entity's several scripts.
    Script(u32),
    /// Siblings of one name, such as bullets.
    Group(u32),
    /// An index into the run's plots.
    Plot(usize),
}

#[derive(Clone, Copy, Debug)]
pub struct LaneRow {
    pub lane: Lane,
    pub depth: u16,
    /// None if there is nothing to open.
    pub is_open: Option<bool>,
}

#[derive(Clone, Copy, Debug)]
pub enum ListRow {
    Mark(u32),
    /// This many callbacks lie between the marks on either side. The count stops at the type's limit.
    Fold(u32),
}

#[derive(Default)]
struct Group {
    parent: u32,
    /// In order of making.
    members: Vec<u32>,
    /// Of the members and all under them.
    marks: Vec<u32>,
}

#[derive(Default)]
struct Branch {
    groups: Vec<u32>,
    /// Of the descendants.
    marks: Vec<u32>,
}

#[derive(Clone, Copy)]
struct EntityLane {
    /// Nobody, until it has a lane.
    group: u32,
    first_script: u32,
    parent: u32,
    name: Label,
}

#[derive(Clone, Default)]
struct ScriptLane {
    marks: SmallVec<[u32; 4]>,
    next: Option<std::num::NonZeroU32>,
    has_lane: bool,
    /// A bit for each pass that it has joined.
    passes: u8,
}

#[derive(Default)]
pub struct Lanes {
    pub filter: Filter,
    pub list: Vec<ListRow>,
    /// Every script file that has had an instance, whatever the filter.
    pub sources: std::collections::BTreeSet<std::sync::Arc<str>>,
    cursor: usize,
    /// The callbacks since the last mark, and whether a frame has begun since.
    folded: (Seq, bool),
    entities: Vec<EntityLane>,
    scripts: Vec<ScriptLane>,
    groups: Vec<Group>,
    group_by_name: FxHashMap<(u32, Label), u32>,
    branches: FxHashMap<u32, Branch>,
    run_marks: Vec<u32>,
    /// Goes up when there are other rows.
    pub revision: u64,
}

impl Lanes {
    pub fn new(filter: Filter) -> Self {
        Self { filter, ..Self::default() }
    }

    /// How much of the log has been read, from 0 to 1.
    pub fn share_read(&self, log: &Log) -> f32 {
        if self.cursor >= log.events.len() { 1.0 } else { (self.cursor as f32 / log.events.len() as f32).min(0.999) }
    }

    /// The callbacks after the last mark.
    pub fn folded_at_end(&self) -> Seq {
        self.folded.0
    }

    /// Reads at most this many more events.
    pub fn follow(&mut self, log: &Log, budget: usize) {
        let end = log.events.len().min(self.cursor.saturating_add(budget));
        for (index, event) in (self.cursor as u32..).zip(&log.events[self.cursor..end]) {
            if let Event::Join { pass, script, .. } = *event {
                self.scripts[script as usize].passes |= pass.pass().map_or(0, |bit| 1 << bit);
            }
            match *event {
                Event::Frame { .. } => self.folded.1 = true,
                Event::Entity { entity, parent, name } => self.place(entity, parent, name),
                Event::Script { source, .. } => {
                    self.scripts.push(ScriptLane::default());
                    let (script, source) = (self.scripts.len() as u32 - 1, log.names.labels.get(source as usize));
                    self.sources.extend(source.filter(|source| !self.sources.contains(*source)).cloned());
                    if self.filter.is_about_scripts_alone() && self.filter.admits_script(log, script) {
                        self.add_lane(log, script);
                    }
                }
                Event::Join { pass: callback, script, .. } | Event::Call { callback, script, .. }
                    if callback.is_per_frame()
                        && !self.scripts[script as usize].has_lane
                        && self.filter.admits(
                            log,
                            What::Call { callback, seq: 0, other: NOBODY, cause: None },
                            script,
                        ) =>
                {
                    self.add_lane(log, script)
                }
                Event::Call { callback, .. } if callback.is_per_frame() => {}
                Event::Call { .. } | Event::Note(_) if self.add_mark(log, index) => continue,
                _ => {}
            }
            self.folded.0 += event.call_count();
        }
        self.cursor = end;
    }

    /// Returns whether the event passed the filter.
    fn add_mark(&mut self, log: &Log, event: u32) -> bool {
        let script = log.script_of(event);
        if !log.what_is(event).is_some_and(|what| self.filter.admits(log, what, script)) {
            return false;
        }
        if let (count @ 1.., true) = std::mem::take(&mut self.folded) {
            self.list.push(ListRow::Fold(count.min(u32::MAX.into()) as u32));
        }
        self.list.push(ListRow::Mark(event));
        if script == NOBODY {
            self.revision += u64::from(self.run_marks.is_empty());
            self.run_marks.push(event);
            return true;
        }
        self.add_lane(log, script);
        self.scripts[script as usize].marks.push(event);
        let mut entity = log.names.entity_of(script);
        while let Some(group) = self.entities.get(entity as usize).and_then(|it| self.groups.get_mut(it.group as usize))
        {
            group.marks.push(event);
            entity = group.parent;
            if entity != NOBODY {
                self.branches.entry(entity).or_default().marks.push(event);
            }
        }
        true
    }

    /// An entity has been made, moved or renamed.
    fn place(&mut self, entity: u32, parent: u32, name: Label) {
        let size = self.entities.len().max(entity as usize + 1);
        self.entities.resize(size, EntityLane { group: NOBODY, first_script: NOBODY, parent: NOBODY, name: NOBODY });
        let lane = &mut self.entities[entity as usize];
        (lane.parent, lane.name) = (parent, name);
        if let Some(old) = self.groups.get_mut(std::mem::replace(&mut lane.group, NOBODY) as usize) {
            old.members.binary_search(&entity).into_iter().for_each(|index| _ = old.members.remove(index));
            self.show_entity(entity);
        }
    }

    fn show_entity(&mut self, entity: u32) {
        let Some(&EntityLane { group: NOBODY, parent, name, .. }) = self.entities.get(entity as usize) else { return };
        self.show_entity(parent);
        let index = *self.group_by_name.entry((parent, name)).or_insert_with(|| {
            self.branches.entry(parent).or_default().groups.push(self.groups.len() as u32);
            self.groups.push(Group { parent, ..Group::default() });
            self.groups.len() as u32 - 1
        });
        let members = &mut self.groups[index as usize].members;
        members.insert(members.partition_point(|&other| other < entity), entity);
        self.entities[entity as usize].group = index;
        self.revision += 1;
    }

    fn add_lane(&mut self, log: &Log, script: u32) {
        let entity = log.names.entity_of(script);
        if std::mem::replace(&mut self.scripts[script as usize].has_lane, true) {
            return;
        }
        self.show_entity(entity);
        match self.scripts_of(entity).last() {
            Some(last) => self.scripts[last as usize].next = std::num::NonZeroU32::new(script + 1),
            None => self.entities.get_mut(entity as usize).into_iter().for_each(|lane| lane.first_script = script),
        }
        self.revision += 1;
    }

    pub fn scripts_of(&self, entity: u32) -> impl Iterator<Item = u32> {
        let first = self.entities.get(entity as usize).map(|lane| lane.first_script).filter(|&it| it != NOBODY);
        std::iter::successors(first, |&script| self.scripts[script as usize].next.map(|next| next.get() - 1))
    }

    /// The per-frame callbacks that are folded into a script's bar.
    pub fn folded_into(&self, script: u32) -> impl Iterator<Item = Callback> {
        let passes = self.scripts[script as usize].passes;
        (0..)
            .zip(Callback::PASSES)
            .filter(move |(bit, pass)| passes & 1 << bit != 0 && pass.is_per_frame())
            .map(|it| it.1)
    }

    pub fn members_of(&self, group: u32) -> &[u32] {
        &self.groups[group as usize].members
    }

    /// The lists of events to mark in a row, each in order. A closed row also has those of the rows inside it.
    pub fn marks_of(&self, row: LaneRow) -> Vec<&[u32]> {
        let of_script = |script: u32| &self.scripts[script as usize].marks[..];
        match (row.lane, row.is_open) {
            (Lane::Run, _) => vec![&self.run_marks],
            (Lane::Script(script), _) => vec![of_script(script)],
            (Lane::Group(group), Some(false)) => vec![&self.groups[group as usize].marks],
            (Lane::Entity(entity), Some(true)) if self.scripts_of(entity).nth(1).is_some() => Vec::new(),
            (Lane::Entity(entity), is_open) => {
                let inside = self.branches.get(&entity).filter(|_| is_open == Some(false)).map(|it| &it.marks[..]);
                self.scripts_of(entity).map(of_script).chain(inside).collect()
            }
            _ => Vec::new(),
        }
    }

    /// Entities are open and groups are closed, unless `toggled`. `plotted` has each plot's entity.
    pub fn rows(&self, log: &Log, toggled: &FxHashSet<Lane>, plotted: &[u32], last_event: u32) -> Vec<LaneRow> {
        let mut rows = Rows { lanes: self, log, toggled, plotted, last_event, rows: Vec::new() };
        rows.rows.extend((!self.run_marks.is_empty()).then_some(LaneRow { lane: Lane::Run, depth: 0, is_open: None }));
        rows.branch(NOBODY, 0);
        let is_listed = |index: &usize| rows.rows.iter().any(|row| row.lane == Lane::Plot(*index));
        let strays: Vec<usize> = (0..plotted.len()).filter(|index| !is_listed(index)).collect();
        rows.rows
            .splice(0..0, strays.into_iter().map(|index| LaneRow { lane: Lane::Plot(index), depth: 0, is_open: None }));
        rows.rows
    }
}

struct Rows<'a> {
    lanes: &'a Lanes,
    log: &'a Log,
    toggled: &'a FxHashSet<Lane>,
    plotted: &'a [u32],
    last_event: u32,
    rows: Vec<LaneRow>,
}

impl Rows<'_> {
    fn branch(&mut self, parent: u32, depth: u16) {
        for &group in self.lanes.branches.get(&parent).map_or(&[][..], |branch| &branch.groups) {
            let (members, lane) = (self.lanes.members_of(group), Lane::Group(group));
            if members.len() < 4 {
                members.iter().for_each(|&entity| self.entity(entity, depth));
                continue;
            }
            let is_open = self.toggled.contains(&lane);
            self.rows.push(LaneRow { lane, depth, is_open: Some(is_open) });
            if is_open {
                let birth =
                    |entity| self.lanes.scripts_of(entity).next().map_or(0, |script| self.log.life_of(script)[0]);
                let made = members.partition_point(|&entity| birth(entity) <= self.last_event);
                let shown = members.iter().skip(made.saturating_sub(MAX_MEMBERS_SHOWN)).take(MAX_MEMBERS_SHOWN);
                shown.for_each(|&entity| self.entity(entity, depth + 1));
            }
        }
    }

    fn entity(&mut self, entity: u32, depth: u16) {
        let (lanes, lane) = (self.lanes, Lane::Entity(entity));
        let has_several = lanes.scripts_of(entity).nth(1).is_some();
        let is_open = (has_several || lanes.branches.contains_key(&entity)).then(|| !self.toggled.contains(&lane));
        self.rows.push(LaneRow { lane, depth, is_open });
        let inner = |lane| LaneRow { lane, depth: depth + 1, is_open: None };
        self.rows
            .extend((0..self.plotted.len()).filter(|&index| self.plotted[index] == entity).map(Lane::Plot).map(inner));
        if is_open == Some(true) {
            self.rows.extend(lanes.scripts_of(entity).filter(|_| has_several).map(Lane::Script).map(inner));
            self.branch(entity, depth + 1);
        }
    }
}
