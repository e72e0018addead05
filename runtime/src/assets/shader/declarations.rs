//! A shader's parameters, each declared as in `parameter amount = 0.5, range(0, 1);`.

use super::MAX_PARAMETERS;
use super::words::words;
use crate::base::{Code, Problem, Source};
use crate::schema::{Color, Field, Kind, Value};
use glam::Vec3;

const FORMS: &str = "write a parameter as in `parameter amount = 0.5;` or `parameter amount = 0.5, range(0, 1);`. \
                     Its value is a number, true or false, a vector such as (1, 0, 0), or a colour such as \"#ff8030\"";

/// Reads the declarations in `code`, which is the source without its comments, and turns them into spaces.
pub(super) fn take_parameters(source: &Source, code: &mut String) -> Result<Vec<Field>, Problem> {
    let starts = words(code).into_iter().filter(|word| word.is_top_level && word.text == "parameter");
    let starts: Vec<usize> = starts.map(|word| word.offset).collect();
    let mut fields: Vec<Field> = Vec::new();
    for start in starts {
        let refuse = |message: &str| source.problem(Code::InvalidAsset, start, message);
        let length = code[start..].find(';').ok_or_else(|| refuse(FORMS))?;
        let field = code[start..start + length].strip_prefix("parameter").and_then(parse);
        let field = field.ok_or_else(|| refuse(FORMS))?;
        field.coerce(field.default.clone()).map_err(|error| refuse(error.message()))?;
        if fields.iter().any(|other| other.name == field.name) {
            return Err(refuse(&format!("there is already a parameter `{}`; rename one of them", field.name)));
        }
        if fields.len() == MAX_PARAMETERS {
            return Err(refuse(&format!("a shader may have {MAX_PARAMETERS} parameters; make some of them constants")));
        }
        fields.push(Field { tooltip: comment_above(&source.text, start).into(), ..field });
        code.replace_range(start..=start + length, &" ".repeat(length + 1));
    }
    Ok(fields)
}

fn number(text: &str) -> Option<f64> {
    text.trim().parse().ok()
}

/// Numbers between round brackets.
fn numbers<const N: usize>(text: &str) -> Option<[f64; N]> {
    let inside = text.trim().strip_prefix('(')?.strip_suffix(')')?;
    inside.split(',').map(number).collect::<Option<Vec<_>>>()?.try_into().ok()
}

fn parse(declaration: &str) -> Option<Field> {
    let (name, value) = declaration.split_once('=')?;
    let name = name.trim().to_owned();
    let value = value.trim();
    if !name.starts_with(|it: char| it.is_ascii_alphabetic())
        || !name.chars().all(|it| it.is_ascii_alphanumeric() || it == '_')
    {
        return None;
    }
    let (kind, default) = if let Ok(flag) = value.parse() {
        (Kind::Bool, Value::Bool(flag))
    } else if let Some(quoted) = value.strip_prefix('"') {
        (Kind::Color, Value::Color(Color::parse(quoted.strip_suffix('"')?)?))
    } else if let Some(parts) = numbers::<3>(value) {
        (Kind::Vector, Value::Vector(Vec3::from(parts.map(|it| it as f32))))
    } else if let Some((default, range)) = value.split_once(',') {
        let [min, max] = numbers(range.trim().strip_prefix("range")?)?;
        (Kind::Number { min, max }, Value::Number(number(default)?))
    } else {
        (Kind::NUMBER, Value::Number(number(value)?))
    };
    Some(Field::new(name, kind, default))
}

fn comment_above(text: &str, offset: usize) -> String {
    let lines = text[..offset].rsplit('\n').skip(1).map_while(|line| line.trim().strip_prefix("//"));
    let mut lines: Vec<&str> = lines.map(|line| line.trim_start_matches('/').trim()).collect();
    lines.reverse();
    lines.join(" ")
}

/// The struct that holds the parameters, and the function that fills it. `row` gives the WGSL of one's four numbers.
pub(super) fn parameters_wgsl(fields: &[Field], row: impl Fn(usize) -> String) -> String {
    if fields.is_empty() {
        return "fn load_parameters(row: u32) {}\n".to_owned();
    }
    let mut members = String::new();
    let mut loads = String::new();
    for (index, Field { name, kind, .. }) in fields.iter().enumerate() {
        let (type_name, part) = match kind {
            Kind::Bool => ("bool", ".x > 0.5"),
            Kind::Color => ("vec4f", ""),
            Kind::Vector => ("vec3f", ".xyz"),
            _ => ("f32", ".x"),
        };
        members += &format!("{name}: {type_name}, ");
        loads += &format!("parameters.{name} = {}{part}; ", row(index));
    }
    format!(
        "struct Parameters {{ {members}}}\nvar<private> parameters: Parameters;\n\
         fn load_parameters(row: u32) {{ {loads}}}\n"
    )
}
