//! Stock behaviours in the Inspector.

use super::Inspector;
use super::matching::SharedComponent;
use crate::ui::kit::theme::{PADDING, ROW};
use crate::ui::kit::widgets::{self, Look, from_left};
use crate::ui::shared::rules::RuleEditor;
use cuelight_runtime::components::{ActionTarget, Script};
use cuelight_runtime::files::stock::StockScript;
use eframe::egui::{Ui, vec2};
use lucide_icons::Icon;

/// What a stock behaviour does: the comment at the top of its file.
fn about(stock: &StockScript) -> String {
    stock.text.lines().skip(1).map_while(|line| line.strip_prefix("-- ")).collect::<Vec<_>>().join(" ")
}

/// Stands where another script has the row of its file.
pub(super) fn header(ui: &mut Ui, inspector: &mut Inspector, component: &SharedComponent, stock: &'static StockScript) {
    widgets::padded(ui, |ui| widgets::subdued(ui, about(stock)));
    if !inspector.work.is_editing() {
        return;
    }
    let (_, rect) = ui.allocate_space(vec2(ui.available_width(), ROW + 4.0));
    let row = &mut from_left(ui, rect.shrink2(vec2(PADDING - 6.0, 3.0)));
    let button = widgets::button(row, Some(Icon::FileCode), "Copy to project", Look::Link);
    if button.on_hover_text("Make this behaviour a script of your own, with the same properties").clicked() {
        let scripts = component.on_selection(inspector.work);
        inspector.queue.later(move |work| match work.actions().copy_stock(stock, &scripts) {
            Ok(path) => work.notices_mut().tell(format!("Copied to {path}")),
            Err(problem) => work.notices_mut().report(&problem),
        });
    }
}

/// Offers to make the variable that a stock behaviour names, if nothing has it.
pub(super) fn footer(ui: &mut Ui, inspector: &mut Inspector, script: &Script) {
    let work = inspector.work;
    if let Some(name) =
        work.catalog().class_of(script).and_then(|class| StockScript::variable_of(script, &class.properties))
    {
        let mut editor = RuleEditor { work, queue: inspector.queue, this: inspector.primary, has_other: false };
        editor.offer_variable(ui, &ActionTarget::Other, &name);
    }
}
