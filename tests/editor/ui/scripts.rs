//! The script editor.

use super::*;
use crate::support::assert_has;

impl App {
    /// Types text one key at a time.
    pub(super) fn write(&mut self, text: &str) {
        for letter in text.chars() {
            match letter {
                '\n' => self.harness.key_press(Key::Enter),
                '\t' => self.harness.key_press(Key::Tab),
                _ => self.harness.event(Event::Text(letter.into())),
            }
            for _ in 0..2 {
                self.step();
            }
        }
        self.settle();
    }

    pub(super) fn code(&self) -> &str {
        self.work().documents().scripts().current().unwrap().text()
    }
}

#[test]
fn a_new_script_is_written_with_completion_and_checked_as_it_is_typed() {
    let folder = Folder::with_scene(r#"(name: "Gold coin")"#);
    let mut app = App::open(&folder);
    app.select("Gold coin");
    app.choose("Add component", "New script…");
    app.key(Key::Enter);
    assert!(app.code().starts_with("local GoldCoin = {") && app.value("gold-coin.luau Speed") == "1");
    app.type_over("local Coin = {}");
    app.write("\nfunction Coin:onTriggerE");
    assert_eq!(app.texts(Role::ListBoxOption), ["onTriggerEnter", "onTriggerExit"], "{}", app.code());
    app.write("\tif other:isInG\n('a') then\nScene.qu\t(");
    app.wait_for_text("does not compile");
    app.write(")\nend");
    app.key(Key::ArrowDown);
    app.write("\nfunction Coin:onUpdat() end\nreturn Coin");
    app.wait_for_text("did you mean `onUpdate`");
    assert!(!folder.read("scripts/gold-coin.luau").contains("quit"));
    app.chord(CTRL, Key::S);
    assert_has(
        &folder.read("scripts/gold-coin.luau"),
        "(other: Entity)\n    if other:isInGroup('a') then\n        Scene.quit()\n    end\nend\n",
    );
}

#[test]
fn typing_undoes_in_the_script_and_leaves_the_scene_alone() {
    let folder = Folder::with_script("");
    let mut app = App::open(&folder);
    app.select("Hero");
    app.fill("Name", "Heroine");
    app.asset_menu("hero.luau", "Edit script");
    let original = app.code().to_owned();
    app.click("Script text");
    app.type_over("return {}");
    app.chord(CTRL, Key::Z);
    assert_eq!((app.code(), app.paths()), (&*original, vec!["Heroine".into()]));
    // What is typed in the same frame as Redo goes after the text that comes back.
    app.harness.input_mut().events.extend([
        Event::Key { key: Key::Y, physical_key: None, pressed: true, repeat: false, modifiers: CTRL },
        Event::Text(" --".into()),
    ]);
    app.settle();
    assert_eq!(app.code().trim_end(), "return {} --");
}

#[test]
fn find_steps_through_the_matches() {
    let folder = Folder::with_script("-- é one\r\n-- ONE\r\n-- one");
    let mut app = App::open(&folder);
    app.asset_menu("hero.luau", "Edit script");
    app.chord(CTRL, Key::F);
    app.write("one\n");
    assert!(app.shows("2 of 3 found"), "{:?}", app.texts(Role::Label));
    app.key(Key::Escape);
    app.write("2");
    app.chord(CTRL, Key::S);
    assert_has(&folder.read("hero.luau"), "-- é one\r\n-- 2\r\n-- one");
}

#[test]
fn the_console_and_the_timeline_jump_to_their_lines() {
    let folder =
        Folder::with_script("function S:onStart()\nprint('hi')\nself:destroy()\nend\nfunction S:onDestroy()\nend");
    let mut app = App::open(&folder);
    app.play_past(2);
    app.click("List");
    app.click_on(Role::ListItem, "onDestroy");
    for (tab, link) in [
        ("Timeline tab", "Go to this event's source"),
        ("Timeline tab", "at hero.luau:4"),
        ("Console tab", "hero.luau:3"),
    ] {
        app.click(tab);
        app.click(link);
        app.write(" --");
    }
    assert_eq!(
        app.code().lines().filter(|it| it.ends_with("--")).collect::<Vec<_>>(),
        ["print('hi') --", "self:destroy() --", "function S:onDestroy() --"]
    );
}

#[cfg(unix)]
#[test]
fn scripts_can_open_in_the_designers_own_editor() {
    let folder = Folder::with_script("function (");
    let mut app = App::open(&folder);
    app.menu("File", "Choose my editor…");
    app.type_over("cp {file} \"{file} at {line}\"");
    app.key(Key::Enter);
    app.click("Problems tab");
    app.click_on(Role::ListItem, "does not compile");
    app.wait_until(|_| folder.root().join("hero.luau at 2").exists());
    assert!(app.work().documents().scripts().all().is_empty());
}

#[test]
fn unsaved_text_is_asked_about_recovered_after_a_kill_and_never_overwrites_anothers() {
    let folder = Folder::with_script("");
    let mut app = App::open(&folder);
    app.asset_menu("hero.luau", "Edit script");
    app.click("Script text");
    app.write("-- mine");
    app.click("Close this script");
    app.click("Cancel");
    app.wait_until(|_| {
        walkdir::WalkDir::new(folder.beside("home"))
            .into_iter()
            .flatten()
            .any(|it| std::fs::read_to_string(it.path()).is_ok_and(|it| it.contains("-- mine")))
    });
    drop(app);
    let mut app = App::open(&folder);
    app.click_on(Role::Button, "Recover");
    folder.write("hero.luau", "-- theirs");
    app.chord(CTRL, Key::S);
    assert_eq!(folder.read("hero.luau"), "-- theirs");
    app.click("Keep my version");
    app.chord(CTRL, Key::S);
    assert_has(&folder.read("hero.luau"), "-- mine");
}

#[test]
fn the_lexer_covers_any_text_and_knows_strings_from_comments() {
    use cuelight_runtime::engine::luau::lexer::{Token, tokens};
    let text = "f('a\\'--') --[==[ \"é ]] ]==] [[x]] end `open\n1e3";
    let found: Vec<_> = tokens(text)
        .filter(|it| it.0 != Token::Other)
        .map(|(token, range)| format!("{token:?} {}", &text[range]))
        .collect();
    assert_eq!(
        found,
        [
            "Call f",
            "Text 'a\\'--'",
            "Comment --[==[ \"é ]] ]==]",
            "Text [[x]]",
            "Keyword end",
            "Text `open",
            "Number 1e3"
        ]
    );
    for (end, _) in text.char_indices() {
        assert_eq!(tokens(&text[..end]).map(|it| it.1.len()).sum::<usize>(), end);
        cuelight::documents::script::completion::suggest(text, end, &[]);
    }
}

#[test]
fn keys_that_come_in_one_frame_keep_their_order_and_saving_keeps_the_keyboard() {
    let folder = Folder::with_script("");
    let mut app = App::open(&folder);
    app.asset_menu("hero.luau", "Edit script");
    app.click("Script text");
    let key = |key, modifiers| Event::Key { key, physical_key: None, pressed: true, repeat: false, modifiers };
    let enter = || key(Key::Enter, Modifiers::NONE);
    app.harness.input_mut().events.extend([
        Event::Text("do".into()),
        enter(),
        Event::Text("--a".into()),
        enter(),
        Event::Text("--b".into()),
        key(Key::S, CTRL),
    ]);
    app.wait_until(|_| folder.read("hero.luau").contains("--"));
    app.write("c");
    assert!(
        folder.read("hero.luau").ends_with("do\n    --a\n    --b") && app.code().ends_with("--bc"),
        "{}",
        app.code()
    );
}
