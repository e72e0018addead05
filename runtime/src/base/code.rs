/// What kind of thing went wrong. Code matches on this, so that a message can be reworded freely.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Code {
    /// A request that the engine or the editor would not carry out, and that has no code of its own.
    Refused,

    // Files
    /// The folder has no `project.ron`.
    NotAProject,
    /// A path leads out of the project, or to a hidden file.
    InvalidPath,
    MissingFile,
    /// The file is in the project's folder, but not in the exported game.
    ExcludedFile,
    /// The file is there, but its bytes or its text cannot be read.
    UnreadableFile,
    UnwritableFile,
    /// The file on disk is not the one that an edit began from.
    ChangedOnDisk,
    /// The text is not valid RON.
    Syntax,
    /// Git left conflict markers in the file.
    MergeConflict,
    /// A field is unknown or repeated, or holds a value that it may not.
    InvalidValue,
    /// The input is past a stated limit.
    LimitExceeded,

    // Assets
    /// A model, picture, font or sound cannot be decoded.
    InvalidAsset,
    /// An asset loads, but part of it is left out or approximated.
    UnsupportedAsset,

    // Scenes
    DuplicateId,
    UnknownComponent,
    /// A prefab contains itself.
    PrefabCycle,
    /// A prefab's file does not have exactly one top-level entity.
    InvalidPrefab,
    /// An override, addition or removal no longer fits its prefab or model.
    OrphanedOverride,
    /// A field refers to an entity that is not in the scene.
    DanglingReference,
    UnknownLayer,
    UnknownBus,
    UnknownControl,
    UnknownClip,
    UnknownBone,
    /// A state machine has no state or parameter of that name, or cannot work as it is set up.
    InvalidMachine,
    UnknownVariable,
    /// A rule, or one of its actions, cannot work as it is set up.
    InvalidAction,
    /// A component cannot work without another one that the entity lacks.
    MissingComponent,
    /// An entity's bodies, colliders or joints cannot work as they are set up.
    InvalidPhysics,
    /// The scene is closing, so nothing can be added to it.
    SceneClosing,

    // Scripts
    /// A Script component names neither a file nor a Rust script.
    EmptyScript,
    /// A Script component names a Rust script that this program has not registered.
    UnregisteredScript,
    ScriptSyntax,
    /// A script's file does not return a usable table of callbacks and properties.
    InvalidScript,
    MisspeltCallback,
    UnknownProperty,
    /// A script uses a global, or a member of the API, that does not exist.
    UnknownName,
    /// A `--!strict` script does not fit its types.
    ScriptType,
    InvalidProperty,
    /// A script raised an error, or the engine refused one of its calls.
    ScriptError,
    /// A script called `warn`.
    ScriptWarning,
    ScriptTimeout,
    OutOfMemory,
    /// A string in a script may name a file that has moved.
    SuspectPath,

    // Running and tools
    InvalidArgument,
    InvalidInputFile,
    InvalidRecording,
    /// A gameplay test cannot be run, or did not reach its end.
    TestFailed,
    /// A replay no longer matches its recording.
    ReplayDrift,
    /// The program to export with is not a bare player of this version.
    InvalidPlayer,
    /// The system has no window, GPU, sound device, file watcher or thread to give.
    Unavailable,
    Cancelled,
    /// A fault in Cuelight itself, such as a panic in a background task.
    Internal,
}
