//! RON text: reading it by a schema, writing it canonically, and finding where each part of it stands.

mod lexer;
pub mod outline;
pub(crate) mod read;
mod untyped;
pub(crate) mod write;

pub(crate) use lexer::{comment_lines, comments, find_lookalike, skip_blank};
pub(crate) use read::read_record;
pub(crate) use write::{write_record, write_values};

/// The newest version of projects, scenes and saved games that this build reads, and the one that it writes.
pub const VERSION: i64 = 1;

/// Begins a conflict that `cuelight merge` has marked. The rest of the line names the entity and the field.
pub const MERGE_MARKER: &str = "<<<<<<< ours: ";

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::Source;
    use crate::schema::{AssetPath, EntityRef, FieldType, Kind, Record, asset, record};

    record! {
        Stop {
            /// Seconds to wait.
            wait: f64 = 1.0, at_least(0.0);
            /// What to look at.
            target: Option<EntityRef> = None;
            /// What to play.
            sound: AssetPath<asset::Sound> = AssetPath::NONE;
        }
    }

    record! {
        Route {
            /// In order.
            stops: Vec<Stop> = Vec::new();
        }
    }

    const ROUTE: &str = r#"Route(
    version: 1,
    stops: [
        (wait: 2.5, target: Entity(["door"])),
        (),
        (sound: "bell.wav"),
    ],
)
"#;

    fn read(text: &str) -> Result<Route, crate::base::Problem> {
        Ok(Route::from_value(read_record(&Source::new("route.ron", text), "Route", Route::schema())?).unwrap())
    }

    #[test]
    fn a_list_of_records_is_read_with_its_defaults_and_written_without_them() {
        let route = read(ROUTE).unwrap();
        assert_eq!(Vec::from_iter(route.stops.iter().map(|stop| stop.wait)), [2.5, 1.0, 1.0]);
        assert_eq!(write_record("Route", Route::schema(), &route.values()), ROUTE);
    }

    #[test]
    fn a_fault_in_a_listed_record_has_its_line() {
        for (wrong, message) in [("(wait: -1)", "must be at least 0"), ("(wiat: 1)", "did you mean `wait`?")] {
            let problem = read(&ROUTE.replace("()", wrong)).unwrap_err();
            assert!(problem.line == Some(5) && problem.message.contains(message), "{problem}");
        }
    }

    #[test]
    fn references_and_paths_in_listed_records_are_found() {
        let mut route = read(ROUTE).unwrap();
        route.map_references(&mut |_| Some(EntityRef::Address("gate".into())));
        assert_eq!(route.stops[0].target, Some(EntityRef::Address("gate".into())));
        let mut paths = Vec::new();
        Route::kind().visit_paths(&mut route.to_value(), &mut |_, path| paths.push(path.clone()));
        assert!(Kind::declares_path(&Route::kind()) && paths == ["", "", "bell.wav"]);
    }
}
