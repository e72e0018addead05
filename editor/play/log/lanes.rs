//! An index of the log's marks that pass a filter: by script, by subtree and in order. A mark is anything but a
//! per-frame callback. The index reads the log a little at a time, so that no frame of the editor waits for it.

use super::{Filter, Log, SpanKind};
use cuelight_runtime::Callback;
use cuelight_runtime::trace::{Event, Label, NOBODY, Seq};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

/// An open group shows this many of its members: the latest to be made before the end of the view.
pub const MAX_MEMBERS_SHOWN: usize = 200;
/// Fewer siblings of one name than this get a row each, and no group.
const MIN_GROUP_SIZE: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Lane {
    /// The lane of reloads, and of problems that belong to no script.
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
    /// `None` for a row that has no rows inside it.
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
    /// Entities, in the order in which they were made.
    members: Vec<u32>,
    /// The marks of the members and of their descendants.
    marks: Vec<u32>,
}

/// What lies under one entity.
#[derive(Default)]
struct Branch {
    groups: Vec<u32>,
    /// The marks of the entity's descendants.
    marks: Vec<u32>,
}

#[derive(Clone, Copy)]
struct EntityLane {
    /// `NOBODY` until the entity has a lane.
    group: u32,
    first_script: u32,
    parent: u32,
    name: Label,
}

#[derive(Clone, Default)]
struct ScriptLane {
    marks: SmallVec<[u32; 4]>,
    /// The entity's next script that has a lane, plus one.
    next: Option<std::num::NonZeroU32>,
    has_lane: bool,
    /// A bit for each pass that the script has joined.
    passes: u8,
}

#[derive(Default)]
pub struct Lanes {
    pub filter: Filter,
    pub list: Vec<ListRow>,
    /// Every script file that has had an instance, whatever the filter.
    pub sources: std::collections::BTreeSet<std::sync::Arc<str>>,
    /// How many events have been read.
    cursor: usize,
    calls_since_mark: Seq,
    has_frame_begun_since_mark: bool,
    entities: Vec<EntityLane>,
    scripts: Vec<ScriptLane>,
    groups: Vec<Group>,
    group_by_name: FxHashMap<(u32, Label), u32>,
    branches: FxHashMap<u32, Branch>,
    run_marks: Vec<u32>,
    /// Goes up whenever the rows change.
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

    /// How many callbacks came after the last mark.
    pub fn folded_at_end(&self) -> Seq {
        self.calls_since_mark
    }

    /// Reads at most this many more events.
    pub fn follow(&mut self, log: &Log, budget: usize) {
        let end = log.events.len().min(self.cursor.saturating_add(budget));
        for (index, event) in (self.cursor as u32..).zip(&log.events[self.cursor..end]) {
            if let Event::Join { pass, script, .. } = *event {
                self.scripts[script as usize].passes |= pass.pass().map_or(0, |bit| 1 << bit);
            }
            match *event {
                Event::Frame { .. } => self.has_frame_begun_since_mark = true,
                Event::Entity { entity, parent, name } => self.place(entity, parent, name),
                Event::Script { source, .. } => {
                    self.scripts.push(ScriptLane::default());
                    let script = self.scripts.len() as u32 - 1;
                    if let Some(source) = log.names.labels.get(source as usize)
                        && !self.sources.contains(source)
                    {
                        self.sources.insert(source.clone());
                    }
                    if self.filter.is_about_scripts_alone() && self.filter.admits_script(log, script) {
                        self.add_lane(log, script);
                    }
                }
                Event::Join { pass: callback, script, .. } | Event::Call { callback, script, .. }
                    if callback.is_per_frame()
                        && !self.scripts[script as usize].has_lane
                        && self.filter.admits(
                            log,
                            SpanKind::Call { callback, seq: 0, other: NOBODY, cause: None },
                            script,
                        ) =>
                {
                    self.add_lane(log, script)
                }
                Event::Call { callback, .. } if callback.is_per_frame() => {}
                Event::Call { .. } | Event::Note(_) if self.add_mark(log, index) => continue,
                _ => {}
            }
            self.calls_since_mark += event.call_count();
        }
        self.cursor = end;
    }

    /// Returns whether the event passed the filter.
    fn add_mark(&mut self, log: &Log, event: u32) -> bool {
        let script = log.script_of(event);
        if !log.kind_of(event).is_some_and(|kind| self.filter.admits(log, kind, script)) {
            return false;
        }
        if self.calls_since_mark > 0 && self.has_frame_begun_since_mark {
            self.list.push(ListRow::Fold(self.calls_since_mark.min(u32::MAX.into()) as u32));
        }
        self.calls_since_mark = 0;
        self.has_frame_begun_since_mark = false;
        self.list.push(ListRow::Mark(event));
        if script == NOBODY {
            if self.run_marks.is_empty() {
                self.revision += 1;
            }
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

    /// Puts an entity that has been made, moved or renamed into the right group.
    fn place(&mut self, entity: u32, parent: u32, name: Label) {
        let size = self.entities.len().max(entity as usize + 1);
        self.entities.resize(size, EntityLane { group: NOBODY, first_script: NOBODY, parent: NOBODY, name: NOBODY });
        let lane = &mut self.entities[entity as usize];
        lane.parent = parent;
        lane.name = name;
        if let Some(old) = self.groups.get_mut(std::mem::replace(&mut lane.group, NOBODY) as usize) {
            if let Ok(index) = old.members.binary_search(&entity) {
                old.members.remove(index);
            }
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
        if self.scripts[script as usize].has_lane {
            return;
        }
        self.scripts[script as usize].has_lane = true;
        self.show_entity(entity);
        if let Some(last) = self.scripts_of(entity).last() {
            self.scripts[last as usize].next = std::num::NonZeroU32::new(script + 1);
        } else if let Some(lane) = self.entities.get_mut(entity as usize) {
            lane.first_script = script;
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
                let mut marks: Vec<&[u32]> = self.scripts_of(entity).map(of_script).collect();
                if is_open == Some(false)
                    && let Some(branch) = self.branches.get(&entity)
                {
                    marks.push(&branch.marks);
                }
                marks
            }
            _ => Vec::new(),
        }
    }

    /// The rows to show. Entities are open and groups are closed, unless `toggled`. `plotted` has each plot's entity.
    pub fn rows(&self, log: &Log, toggled: &FxHashSet<Lane>, plotted: &[u32], last_event: u32) -> Vec<LaneRow> {
        let mut builder = RowBuilder { lanes: self, log, toggled, plotted, last_event, rows: Vec::new() };
        if !self.run_marks.is_empty() {
            builder.rows.push(LaneRow { lane: Lane::Run, depth: 0, is_open: None });
        }
        builder.branch(NOBODY, 0);
        // A plot whose entity has no row goes at the top.
        let is_listed = |index: &usize| builder.rows.iter().any(|row| row.lane == Lane::Plot(*index));
        let strays: Vec<usize> = (0..plotted.len()).filter(|index| !is_listed(index)).collect();
        builder
            .rows
            .splice(0..0, strays.into_iter().map(|index| LaneRow { lane: Lane::Plot(index), depth: 0, is_open: None }));
        builder.rows
    }
}

struct RowBuilder<'a> {
    lanes: &'a Lanes,
    log: &'a Log,
    toggled: &'a FxHashSet<Lane>,
    plotted: &'a [u32],
    last_event: u32,
    rows: Vec<LaneRow>,
}

impl RowBuilder<'_> {
    fn branch(&mut self, parent: u32, depth: u16) {
        for &group in self.lanes.branches.get(&parent).map_or(&[][..], |branch| &branch.groups) {
            let members = self.lanes.members_of(group);
            let lane = Lane::Group(group);
            if members.len() < MIN_GROUP_SIZE {
                for &entity in members {
                    self.entity(entity, depth);
                }
                continue;
            }
            let is_open = self.toggled.contains(&lane);
            self.rows.push(LaneRow { lane, depth, is_open: Some(is_open) });
            if is_open {
                let birth =
                    |entity| self.lanes.scripts_of(entity).next().map_or(0, |script| self.log.life_of(script)[0]);
                let made = members.partition_point(|&entity| birth(entity) <= self.last_event);
                let shown = members.iter().skip(made.saturating_sub(MAX_MEMBERS_SHOWN)).take(MAX_MEMBERS_SHOWN);
                for &entity in shown {
                    self.entity(entity, depth + 1);
                }
            }
        }
    }

    fn entity(&mut self, entity: u32, depth: u16) {
        let lanes = self.lanes;
        let lane = Lane::Entity(entity);
        let has_several = lanes.scripts_of(entity).nth(1).is_some();
        let is_open = (has_several || lanes.branches.contains_key(&entity)).then(|| !self.toggled.contains(&lane));
        self.rows.push(LaneRow { lane, depth, is_open });
        let inner = |lane| LaneRow { lane, depth: depth + 1, is_open: None };
        self.rows
            .extend((0..self.plotted.len()).filter(|&index| self.plotted[index] == entity).map(Lane::Plot).map(inner));
        if is_open == Some(true) {
            if has_several {
                self.rows.extend(lanes.scripts_of(entity).map(Lane::Script).map(inner));
            }
            self.branch(entity, depth + 1);
        }
    }
}
