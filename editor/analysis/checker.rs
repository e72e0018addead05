//! Luau's analyser, behind a safe interface. Offsets are in bytes, in the text that it was given.
#![allow(unsafe_code, reason = "luaur keeps the raw pointers of the C++ that it is ported from")]

use cuelight_runtime::engine::luau::required_path;
use luaur_analysis::enums::solver_mode::SolverMode;
use luaur_analysis::functions::autocomplete_autocomplete::autocomplete;
use luaur_analysis::functions::find_ast_ancestry_of_position_ast_query::find_ast_ancestry_of_position_source_module_position_bool as ancestry;
use luaur_analysis::functions::find_binding_at_position::find_binding_at_position;
use luaur_analysis::functions::first::first;
use luaur_analysis::functions::follow_type::follow;
use luaur_analysis::functions::register_builtin_globals::register_builtin_globals;
use luaur_analysis::functions::to_string_error::to_string_type_error;
use luaur_analysis::functions::to_string_to_string_alt_c::to_string_type_id;
use luaur_analysis::records::config_resolver::ConfigResolver;
use luaur_analysis::records::file_resolver::{FileResolver, FileResolverVtable};
use luaur_analysis::records::frontend::Frontend;
use luaur_analysis::records::frontend_options::FrontendOptions;
use luaur_analysis::records::module_info::ModuleInfo;
use luaur_analysis::records::source_code::SourceCode;
use luaur_analysis::records::source_module::SourceModule;
use luaur_analysis::records::type_error::TypeError;
use luaur_analysis::type_aliases::type_error_data::TypeErrorData;
use luaur_analysis::type_aliases::type_id::TypeId;
use luaur_analysis::type_aliases::type_variant::TypeVariant;
use luaur_ast::enums::mode::Mode;
use luaur_ast::records::ast_expr::AstExpr;
use luaur_ast::records::ast_expr_constant_string::AstExprConstantString;
use luaur_ast::records::ast_expr_global::AstExprGlobal;
use luaur_ast::records::ast_expr_index_name::AstExprIndexName;
use luaur_ast::records::ast_node::AstNode;
use luaur_ast::records::ast_stat_assign::AstStatAssign;
use luaur_ast::records::position::Position;
use luaur_ast::rtti::{AstNodeClass, ast_node_as};
use luaur_config::records::config::Config;
use std::cell::RefCell;
use std::collections::HashMap;
use std::ops::Range;

thread_local! {
    // luaur's callbacks are plain functions, so this is how they reach the scripts.
    static TEXTS: RefCell<HashMap<String, String>> = RefCell::default();
    static CONFIG: Config = {
        let mut config = Config::default();
        config.mode = Mode::Strict;
        config
    };
}

/// A table's type.
pub(super) struct Table {
    pub name: Option<String>,
    pub members: Vec<String>,
    pub has_functions: bool,
    /// The script that makes it, or `None` for one of the API's or of Luau's library.
    pub file: Option<String>,
}

pub(super) enum Kind {
    Syntax,
    /// A `require` that cannot be followed.
    Require,
    UnknownGlobal(String),
    UnknownMember {
        key: String,
        table: Table,
    },
    Other,
}

pub(super) struct Finding {
    pub range: Range<usize>,
    pub kind: Kind,
    pub message: String,
}

/// What is at a place in a script.
#[derive(Default)]
pub(super) struct Inspection {
    pub luau_type: Option<String>,
    /// The table that it is a member of.
    pub owner: Option<Table>,
    /// Where it is declared, if it is a local.
    pub declaration: Option<usize>,
}

/// The frontend points into itself, and owns every type and node that is read here. It is never freed, since its
/// process is short-lived, and no pointer is kept across a check.
pub(super) struct Checker {
    frontend: &'static mut Frontend,
}

fn position_of(path: &str, offset: usize) -> Position {
    TEXTS.with_borrow(|texts| {
        let before = &texts[path].as_bytes()[..offset];
        let line = before.iter().filter(|&&byte| byte == b'\n').count();
        let column = before.iter().rev().take_while(|&&byte| byte != b'\n').count();
        Position { line: line as u32, column: column as u32 }
    })
}

fn offset_of(path: &str, position: Position) -> usize {
    let lines_before =
        |text: &str| text.split_inclusive('\n').take(position.line as usize).map(str::len).sum::<usize>();
    TEXTS.with_borrow(|texts| lines_before(&texts[path])) + position.column as usize
}

/// # Safety
/// `node` is null, or is in a tree that outlives the result.
unsafe fn node_as<'a, T: AstNodeClass>(node: *mut AstNode) -> Option<&'a T> {
    if node.is_null() { None } else { unsafe { ast_node_as::<T>(node).as_ref() } }
}

/// Looks through `?` and through metatables.
///
/// # Safety
/// The type's module has not been checked again since.
unsafe fn table_of(id: TypeId) -> Option<Table> {
    let found = unsafe { &*follow(id) };
    let is_function = |member| matches!(unsafe { &*follow(member) }.ty, TypeVariant::Function(_));
    match &found.ty {
        TypeVariant::Table(table) => Some(Table {
            name: table.name.clone(),
            members: table.props.keys().cloned().collect(),
            has_functions: table.props.values().filter_map(|member| member.read_ty).any(is_function),
            file: if found.persistent { None } else { Some(table.definition_module_name.clone()) },
        }),
        TypeVariant::Metatable(both) => unsafe { table_of(both.table()) },
        TypeVariant::Union(union) => {
            let options: Vec<TypeId> =
                union.options.iter().copied().filter(|&it| to_string_type_id(it) != "nil").collect();
            if let [only] = options[..] { unsafe { table_of(only) } } else { None }
        }
        _ => None,
    }
}

/// # Safety
/// As for [`table_of`].
unsafe fn kind_of(error: &TypeError) -> Kind {
    let member = |id, key: &str| match unsafe { table_of(id) } {
        Some(table) => Kind::UnknownMember { key: key.to_owned(), table },
        None => Kind::Other,
    };
    match &error.data {
        TypeErrorData::SyntaxError(_) => Kind::Syntax,
        TypeErrorData::UnknownRequire(_) | TypeErrorData::ModuleHasCyclicDependency(_) => Kind::Require,
        TypeErrorData::UnknownSymbol(it)
            if it.context() == luaur_analysis::records::unknown_symbol::Context::Binding =>
        {
            Kind::UnknownGlobal(it.name().to_owned())
        }
        TypeErrorData::UnknownProperty(it) => member(it.table(), it.key()),
        TypeErrorData::UnknownPropButFoundLikeProp(it) => member(it.table(), it.key()),
        TypeErrorData::MissingUnionProperty(it) => member(it.r#type(), it.key()),
        TypeErrorData::CannotExtendTable(it) => member(it.tableType(), it.prop()),
        _ => Kind::Other,
    }
}

const RESOLVER: FileResolverVtable = FileResolverVtable {
    read_source: |_, path| {
        TEXTS.with_borrow(|texts| Some(SourceCode { source: texts.get(path)?.clone(), r#type: SourceCode::Module }))
    },
    resolve_module: |_, context, request, _| {
        // SAFETY: luaur passes the module that it is tracing, and a node of that module's tree.
        let (from, request) = unsafe { (context.as_ref()?, node_as::<AstExprConstantString>(request.cast())?) };
        let request: Vec<u8> = request.value.iter().map(|byte| byte.to_ne_bytes()[0]).collect();
        let path = required_path(&from.name, str::from_utf8(&request).ok()?).ok()?;
        Some(ModuleInfo { name: path.into(), optional: false })
    },
    get_human_readable_module_name: |_, path| path.clone(),
    get_environment_for_module: |_, _| None,
};

impl Checker {
    /// Fails with what is wrong with the definitions.
    pub fn new(definitions: &str) -> Result<Self, String> {
        let files = Box::leak(Box::new(FileResolver { vtable: RESOLVER, require_suggester: None }));
        let configs =
            Box::leak(Box::new(ConfigResolver { get_config: Some(|_, _, _| CONFIG.with(std::ptr::from_ref)) }));
        let options = FrontendOptions { retain_full_type_graphs: true, ..FrontendOptions::default() };
        let frontend = Frontend::frontend_file_resolver_config_resolver_frontend_options(files, configs, &options);
        let frontend = Box::into_raw(Box::new(frontend));
        // SAFETY: the frontend never moves or is freed. Its functions want it and its own globals at once.
        unsafe {
            (*frontend).wire_self_pointers();
            (*frontend).set_luau_solver_mode(SolverMode::New);
            let globals = &raw mut (*frontend).globals;
            register_builtin_globals(&mut *frontend, &mut *globals, false);
            let scope = (*globals).global_scope();
            let loaded =
                (*frontend).load_definition_file(&mut *globals, scope, definitions, "@cuelight".into(), false, false);
            if !loaded.success {
                let syntax = loaded.parse_result.errors.iter().map(|error| error.get_message().to_string());
                let types = loaded.module.iter().flat_map(|module| &module.errors).map(to_string_type_error);
                return Err(syntax.chain(types).collect::<Vec<_>>().join("; "));
            }
            Ok(Self { frontend: &mut *frontend })
        }
    }

    pub fn set_text(&mut self, path: &str, text: &str) {
        if TEXTS.with_borrow_mut(|texts| texts.insert(path.to_owned(), text.to_owned())).is_some_and(|old| old != text)
        {
            self.frontend.mark_dirty(&path.to_owned(), None);
        }
    }

    /// The other methods tell of a script only once it has been checked.
    pub fn check(&mut self, path: &str) -> Vec<Finding> {
        let errors = self.frontend.check_module_name_optional_frontend_options(&path.to_owned(), None).errors;
        let finding = |error: &TypeError| Finding {
            range: offset_of(path, error.location.begin)..offset_of(path, error.location.end),
            // SAFETY: the error is from the check that has just ended.
            kind: unsafe { kind_of(error) },
            message: to_string_type_error(error),
        };
        errors.iter().filter(|error| error.module_name == path).map(finding).collect()
    }

    fn source(&self, path: &str) -> Option<&SourceModule> {
        // SAFETY: the pointer is null, or into the frontend, which cannot check again while it is borrowed.
        unsafe { self.frontend.get_source_module(&path.to_owned()).as_ref() }
    }

    /// The innermost node at an offset, if it is a `T`.
    fn node_at<T: AstNodeClass>(&self, path: &str, offset: usize) -> Option<&T> {
        let node = ancestry(self.source(path)?, position_of(path, offset), false).pop()?;
        // SAFETY: the node is in the tree that the frontend holds.
        unsafe { node_as(node) }
    }

    fn type_of(&self, path: &str, expression: *const AstExpr) -> Option<TypeId> {
        self.frontend.module_resolver.get_module(&path.to_owned()).ast_types.find(&expression).copied()
    }

    /// The type of the one value that is assigned by the `=` at an offset.
    pub fn assigned_type(&self, path: &str, offset: usize) -> Option<String> {
        let assignment = self.node_at::<AstStatAssign>(path, offset)?;
        let ([_], [value]) = (assignment.vars.as_slice(), assignment.values.as_slice()) else { return None };
        // A call gives a list of values.
        let module = self.frontend.module_resolver.get_module(&path.to_owned());
        let first_result = module.ast_type_packs.find(&value.cast_const()).and_then(|&pack| first(pack, true));
        first_result.or(self.type_of(path, *value)).map(to_string_type_id)
    }

    pub fn inspect(&self, path: &str, offset: usize) -> Inspection {
        if let Some(member) = self.node_at::<AstExprIndexName>(path, offset) {
            return Inspection {
                luau_type: self.type_of(path, &member.base).map(to_string_type_id),
                // SAFETY: the type is from the latest check.
                owner: self.type_of(path, member.expr).and_then(|id| unsafe { table_of(id) }),
                declaration: None,
            };
        }
        let module = self.frontend.module_resolver.get_module(&path.to_owned());
        let binding =
            self.source(path).and_then(|source| find_binding_at_position(&module, source, position_of(path, offset)));
        let Some(binding) = binding else { return Inspection::default() };
        let is_local = self.node_at::<AstExprGlobal>(path, offset).is_none();
        Inspection {
            luau_type: Some(to_string_type_id(binding.type_id)),
            owner: None,
            declaration: is_local.then(|| offset_of(path, binding.location.begin)),
        }
    }

    /// The names that fit at an offset, each with its type. Keywords have none, and are left out.
    pub fn complete(&mut self, path: &str, offset: usize) -> Vec<(String, String)> {
        let found = autocomplete(self.frontend, &path.to_owned(), position_of(path, offset), Box::new(|_, _, _| None));
        let fitting = found.entry_map.into_iter().filter(|(_, entry)| !entry.wrong_index_type);
        fitting.filter_map(|(name, entry)| Some((name, to_string_type_id(entry.r#type?)))).collect()
    }
}
