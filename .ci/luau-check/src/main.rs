//! `luau-check DEFINITIONS FILE...` fails on any error or warning.

use std::error::Error;
use std::fs::read_to_string;

fn main() -> Result<(), Box<dyn Error>> {
    let mut paths = std::env::args().skip(1);
    let mut checker = luau_analyze::Checker::new()?;
    checker
        .add_definitions(&read_to_string(paths.next().ok_or("give a definitions file, then the files to check")?)?)?;
    let mut count = 0;
    for path in paths {
        for found in checker.check(&read_to_string(&path)?)?.diagnostics {
            eprintln!("{path}:{}:{}: {}", found.line + 1, found.col + 1, found.message);
            count += 1;
        }
    }
    if count == 0 { Ok(()) } else { Err(format!("{count} problems in Luau files").into()) }
}
