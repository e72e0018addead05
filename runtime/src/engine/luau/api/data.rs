//! The project's JSON and CSV files, as tables.

use super::call::{Call, Outcome};
use super::{Form, Section, function};
use crate::files::tables::{read_csv, read_json};
use mlua::{IntoLua, Lua, Value};
use serde_json::Value as Json;

pub(super) static DATA: Section = Section {
    name: "Data",
    form: Form::Library,
    about: "Reads files of the project, by paths such as `\"data/waves.csv\"`. Each call gives new tables.",
    members: &[
        function("readJson", "(path: string) -> any", "What a JSON file holds. A `null` is nil.", |c| {
            give(c, &read_json(&c.project.files, &c.text()?)?)
        }),
        function(
            "readCsv",
            "(path: string) -> { { [string]: any } }",
            "The rows of a CSV file, each keyed by the names in the file's first row. A column that holds only \
             numbers, or only true and false, gives those; any other gives strings. An empty cell is nil.",
            |c| give(c, &read_csv(&c.project.files, &c.text()?)?),
        ),
        function("readText", "(path: string) -> string", "A text file, with each line ending as `\\n`.", |c| {
            c.give(c.project.files.read_text(&c.text()?)?.replace("\r\n", "\n"))
        }),
    ],
};

fn give(c: &Call, json: &Json) -> Outcome {
    Ok(to_lua(&c.vm().lua, json)?)
}

fn to_lua(lua: &Lua, json: &Json) -> mlua::Result<Value> {
    match json {
        Json::Null => Ok(Value::Nil),
        Json::Bool(flag) => flag.into_lua(lua),
        Json::Number(number) => number.as_f64().into_lua(lua),
        Json::String(text) => text.as_str().into_lua(lua),
        Json::Array(items) => {
            let table = lua.create_table_with_capacity(items.len(), 0)?;
            for (index, item) in items.iter().enumerate() {
                table.raw_set(index + 1, to_lua(lua, item)?)?;
            }
            table.into_lua(lua)
        }
        Json::Object(entries) => {
            let table = lua.create_table()?;
            for (name, item) in entries {
                table.raw_set(name.as_str(), to_lua(lua, item)?)?;
            }
            table.into_lua(lua)
        }
    }
}
