//! `cuelight who`: every change to a field in a run, with what made it.

use super::{say, start_inquiry};
use cuelight_runtime::base::{Code, Problem};
use cuelight_runtime::engine::writes::{FieldPath, Whose};
use cuelight_runtime::files::Project;
use cuelight_runtime::player::{Inquiry, Options};
use std::io::Write;

pub fn list_writes(project: Project, entity: &str, field: &str, options: Options) -> Result<(), Problem> {
    let refusal = |error| Problem::error(Code::InvalidArgument, format!("{entity}, {field}"), error);
    let path = FieldPath::parse(Whose::Path(entity.to_owned()), field).map_err(refusal)?;
    let mut session = start_inquiry(project, Inquiry::Who(path), options)?;
    session.run_headless()?;
    let writes = session.game.take_writes();
    let last_value = session.game.watched_value(0);
    let last_frame = session.game.clock().frame;
    session.finish()?;

    let has_namesakes = writes.iter().any(|write| write.entity.1 != writes[0].entity.1);
    for write in &writes {
        let (path, serial) = &write.entity;
        let whose = if has_namesakes { format!("{path}#{serial}  ") } else { String::new() };
        say(format_args!("frame {}  {whose}{}  {}", write.frame, write.change(), write.writer));
    }
    let last_value = last_value.map_err(refusal)?;
    if writes.is_empty() {
        _ = writeln!(std::io::stderr(), "Nothing changed `{field}` up to frame {last_frame}. It is {last_value}.");
    }
    Ok(())
}
