//! The elements and controls of a game's UI.

use super::{Filter, component};
use crate::schema::{AssetPath, Color, NameList, asset, variants};

component! {
    /// Places a UI element in its parent, or in its cell of a Layout. An element without a Rect is centred.
    Rect: Ui {
        /// Anchors the element to the left, centre or right of its parent, or stretches it across.
        horizontal: Horizontal = Horizontal::Center;
        /// Anchors the element to the top, middle or bottom of its parent, or stretches it from top to bottom.
        vertical: Vertical = Vertical::Middle;
        /// The offset to the right of the anchor, in pixels.
        x: f64 = 0.0;
        /// The offset down from the anchor, in pixels.
        y: f64 = 0.0;
        /// The width in pixels. With 0, the element fits its contents.
        width: f64 = 0.0, at_least(0.0);
        /// The height in pixels. With 0, the element fits its contents.
        height: f64 = 0.0, at_least(0.0);
        /// The space that is kept free all round the element, in pixels.
        margin: f64 = 0.0, at_least(0.0);
        /// Fades the element and all that is under it.
        opacity: f64 = 1.0, range(0.0, 1.0);
        /// Gives the element's control the keyboard and gamepad focus whenever it appears.
        autofocus: bool = false;
        /// Draws the element, with all that is under it, over those of a lower order, wherever they are in the tree.
        /// It is added to the order of the elements above.
        order: f64 = 0.0;
    }

    /// Arranges the UI elements under this one.
    Layout: Ui {
        /// A column, a row or a grid. Children that stretch share the room that is left.
        kind: Arrangement = Arrangement::Column;
        /// The space between the children, in pixels.
        gap: f64 = 12.0, at_least(0.0);
        /// The space around the children, in pixels.
        padding: f64 = 0.0, at_least(0.0);
    }

    /// The look of the UI elements at and under this entity.
    Theme: Ui {
        /// A font file. If it is empty, the font comes from a Theme above, or else from the project.
        font: AssetPath<asset::Font> = AssetPath::NONE;
        /// How bold the letters are. With Default, the weight comes from a Theme above, or else from the font.
        weight: FontWeight = FontWeight::Default;
        /// The size of text, in pixels. Controls are sized by it.
        text_size: f64 = 22.0, range(4.0, 300.0);
        /// The colour of the text on controls.
        text_color: Color = Color::WHITE;
        /// The colour of controls at rest.
        control_color: Color = Color::from_bytes([58, 66, 84, 255]);
        /// The colour of whatever is chosen, and of primary buttons.
        accent: Color = Color::from_bytes([47, 124, 232, 255]);
        /// The radius of controls' corners, in pixels.
        radius: f64 = 8.0, at_least(0.0);
    }

    /// A coloured rectangle of the UI.
    Panel: Ui {
        /// The colour of the panel. It may be see-through.
        color: Color = Color::from_bytes([20, 24, 34, 230]);
        /// The radius of the panel's corners, in pixels.
        radius: f64 = 14.0, at_least(0.0);
        /// Whether the panel stops the pointer from reaching what is behind it.
        pickable: bool = true;
    }

    /// Text in the UI. It wraps at its Rect's width.
    Text: Ui {
        /// The text to show. It may have several lines.
        text: String = "Text".to_owned();
        /// The size of the text, in pixels. With 0, the Theme's text size is used.
        size: f64 = 0.0, range(0.0, 300.0);
        /// How bold the letters are. With Default, the Theme's weight is used.
        weight: FontWeight = FontWeight::Default;
        /// The colour of the letters.
        color: Color = Color::WHITE;
        /// How lines of text are aligned.
        align: TextAlign = TextAlign::Left;
        /// Whether the text stops the pointer from reaching what is behind it.
        pickable: bool = false;
    }

    /// A picture in the UI. Given only a width or a height, it keeps its shape.
    Image: Ui {
        /// The picture to show.
        source: AssetPath<asset::Picture> = AssetPath::NONE;
        /// Multiplies the picture's colours.
        tint: Color = Color::WHITE;
        /// Nearest shows the picture's pixels as sharp squares, for pixel art.
        filter: Filter = Filter::Smooth;
        /// Whether the picture stops the pointer from reaching what is behind it.
        pickable: bool = false;
    }

    /// A button in the UI.
    Button: Control {
        /// The label on the button.
        text: String = "Button".to_owned();
        /// Draws the button in the Theme's accent colour.
        primary: bool = false;
    }

    /// A box in the UI that the player ticks or clears.
    Checkbox: Control {
        /// The label beside the box.
        text: String = "Checkbox".to_owned();
        /// Whether the box is ticked.
        checked: bool = false;
    }

    /// A slider in the UI, which the player drags to choose a number.
    Slider: Control {
        /// The chosen number.
        value: f64 = 0.5;
        /// The value at the left end.
        min: f64 = 0.0;
        /// The value at the right end.
        max: f64 = 1.0;
        /// The value moves in steps of this size. With 0, it moves smoothly.
        step: f64 = 0.0, at_least(0.0);
    }

    /// A list in the UI from which the player chooses one option.
    Dropdown: Control {
        /// The options to choose from.
        options: Vec<String> = Vec::new();
        /// The number of the chosen option, counted from 1.
        selected: u32 = 1, at_least(1.0);
    }

    /// A field in the UI in which the player types one line of text.
    TextEntry: Control {
        /// The text that has been typed.
        text: String = String::new();
        /// A hint that is shown while the field is empty.
        placeholder: String = String::new();
        /// The most characters that can be typed.
        max_length: u32 = 100, range(1.0, 10000.0);
    }

    /// Shows as much of the UI under it as fits, and scrolls to the rest.
    Scroll: Ui {
        /// How far the contents are scrolled from the top, in pixels.
        offset: f64 = 0.0, at_least(0.0), only_when("direction", &["Vertical", "Both"]);
        /// How far the contents are scrolled from the left, in pixels.
        offset_x: f64 = 0.0, at_least(0.0), only_when("direction", &["Horizontal", "Both"]);
        /// Whether the contents scroll up and down, sideways, or both ways.
        direction: ScrollDirection = ScrollDirection::Vertical;
    }

    /// A stick on a touch screen. Leaning it performs actions, or holds keys, as a gamepad's stick does.
    TouchStick: Ui {
        /// What leaning to the left performs.
        left: String = "GamepadLeftStickLeft".to_owned(), one_of(NameList::Inputs);
        /// What leaning to the right performs.
        right: String = "GamepadLeftStickRight".to_owned(), one_of(NameList::Inputs);
        /// What leaning up performs.
        up: String = "GamepadLeftStickUp".to_owned(), one_of(NameList::Inputs);
        /// What leaning down performs.
        down: String = "GamepadLeftStickDown".to_owned(), one_of(NameList::Inputs);
        /// WithTouch shows it from a touch until a key is pressed. With Always, the mouse works it too.
        shown: Shown = Shown::WithTouch;
    }

    /// A round button on a touch screen. It performs an action, or holds a key, for as long as it is touched.
    TouchButton: Ui {
        /// The label on the button.
        text: String = "A".to_owned();
        /// What touching it performs.
        action: String = "GamepadSouth".to_owned(), one_of(NameList::Inputs);
        /// WithTouch shows it from a touch until a key is pressed. With Always, the mouse works it too.
        shown: Shown = Shown::WithTouch;
    }
}

variants! { Shown { WithTouch, Always, } }

variants! { ScrollDirection { Vertical, Horizontal, Both, } }

variants! { Horizontal { Left, Center, Right, Stretch, } }

variants! { Vertical { Top, Middle, Bottom, Stretch, } }

variants! { FontWeight { Default, Thin, ExtraLight, Light, Regular, Medium, SemiBold, Bold, ExtraBold, Black, } }

variants! { TextAlign { Left, Center, Right, } }

variants! {
    Arrangement {
        Column,
        Row,
        Grid {
            /// The number of columns. The grid has as many rows as it needs.
            columns: u32 = 2, range(1.0, 100.0);
        },
    }
}
