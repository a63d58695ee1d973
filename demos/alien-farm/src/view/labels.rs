//! What is written over the world: bubbles, badges, bars, and what the pointer is on.

use shell::egui::{self, Align2, Color32, FontId, Painter, Pos2, Rect, vec2};
use shell::{Frame, theme};

use super::creatures::HEIGHT;
use super::{ColonyView, art, place_of, speech};
use crate::sim::{Alien, BEDS, Colony, Job, Kind, Site};

/// The most speech bubbles at once.
const BUBBLES: usize = 6;

impl ColonyView {
    pub(super) fn paint_labels(&self, colony: &Colony, frame: &Frame, ctx: &egui::Context) {
        let painter = ctx.layer_painter(egui::LayerId::background());
        let head = |alien: &Alien| {
            self.camera.to_screen(place_of(alien, frame))
                - vec2(0.0, 0.9 * HEIGHT * self.camera.scale())
        };
        let seen = || colony.aliens.iter().filter(|alien| self.camera.sees(alien.position, 40.0));
        for alien in seen().take(300) {
            let at = head(alien);
            let selected = self.controls.is_selected(alien);
            if selected {
                let happiness = alien.mood.happiness_bar();
                bar(&painter, at - vec2(0.0, 7.0), happiness, art::of_happiness(happiness));
                bar(&painter, at, alien.mood.activity_bar(), art::ACTIVE);
            }
            if let Some((sign, colour)) = badge(alien) {
                let place = at - vec2(if selected { 28.0 } else { 0.0 }, 4.0);
                outlined(&painter, place, sign, 15.0, colour);
            }
        }
        for floater in &self.news.floaters {
            let at = self.camera.to_screen(floater.at) - vec2(0.0, 45.0 + 30.0 * floater.age);
            let colour = floater.colour.gamma_multiply((3.0 - 3.0 * floater.age).min(1.0));
            outlined(&painter, at, &floater.text, 15.0, colour);
        }
        let remarks =
            seen().filter_map(|alien| Some((alien, self.news.remark_of(alien.id)?.into())));
        let chatty =
            seen().filter(|a| self.controls.is_selected(a) && self.news.remark_of(a.id).is_none());
        // The one at the back speaks for a group, as its bubble covers none of the others.
        let speaker = chatty.min_by(|a, b| a.position.y.total_cmp(&b.position.y));
        let chatter = speaker.map(|alien| (alien, speech::chatter(alien, colony).to_owned()));
        let mut taken = Vec::new();
        for (alien, text) in remarks.chain(chatter).take(BUBBLES) {
            bubble(&painter, head(alien) - vec2(0.0, 14.0), text, &mut taken);
        }
        if let Some((text, colour)) =
            self.under_pointer(colony, frame).filter(|_| frame.pointer_free)
        {
            let galley = painter.layout_no_wrap(text, FontId::proportional(14.0), colour);
            let drop =
                if self.controls.placing.is_some() { 56.0 * self.camera.scale() } else { 16.0 };
            let below = self.camera.to_screen(self.pointer()) + vec2(0.0, drop + 8.0);
            let mut area = Align2::CENTER_TOP.anchor_size(below, galley.size());
            let room = ctx.screen_rect().shrink(8.0);
            area = area.translate((room.max - area.max).min(egui::Vec2::ZERO));
            area = area.translate((room.min - area.min).max(egui::Vec2::ZERO));
            let top = ctx.layer_painter(egui::LayerId::new(egui::Order::Tooltip, "hint".into()));
            top.rect_filled(area.expand(5.0), 5, art::VOID.gamma_multiply(0.9));
            top.galley(area.min, galley, colour);
        }
    }

    fn under_pointer(&self, colony: &Colony, frame: &Frame) -> Option<(String, Color32)> {
        let point = self.pointer();
        if let Some(kind) = self.controls.placing {
            return Some(match colony.may_build(kind, point) {
                Ok(_) => (
                    format!("Build a {} for {} crystals", kind.name(), colony.cost(kind)),
                    art::GOOD,
                ),
                Err(why) => (why.to_string(), art::BAD),
            });
        }
        let alien = self.alien_at(colony, self.camera.pointer(), frame);
        let grave = || colony.graves.iter().find(|grave| (grave.position - point).norm() < 26.0);
        let text = (alien.map(|alien| format!("{}: {}", alien.name, speech::doing(alien))))
            .or_else(|| grave().map(|grave| format!("Here lies {}", grave.name)))
            .or_else(|| describe(colony.land.at(point)?.1));
        text.map(|text| (text, art::PLAIN))
    }
}

fn describe(site: &Site) -> Option<String> {
    Some(match site.kind {
        Kind::Swamp => "Swamp: slow to cross, and the only place for farms".into(),
        Kind::Crystals => format!("Crystal field: {} of 3 miners", site.workers),
        Kind::Farm if site.workers == 0 => "Farm: needs a farmer".into(),
        Kind::Farm => "Farm: taken".into(),
        Kind::House => format!("House: {BEDS} beds"),
        Kind::Silo => "Silo: carts unload here".into(),
        Kind::Rock | Kind::Grove => return None,
    })
}

/// A sign for what an alien thinks of its job.
pub fn badge(alien: &Alien) -> Option<(&'static str, Color32)> {
    let job = alien.job()?;
    Some(match alien.likes.verdict(job) {
        _ if alien.hunger > 0 => ("!", art::BAD),
        Some(true) => ("♥", art::GOOD),
        _ if job == Job::Idling => ("z", art::PLAIN),
        Some(false) => ("✗", art::BAD),
        None => ("?", art::GRAIN),
    })
}

fn outlined(painter: &Painter, at: Pos2, text: &str, size: f32, colour: Color32) {
    let shadow = art::VOID.gamma_multiply_u8(colour.a());
    for (offset, colour) in [(vec2(1.0, 1.5), shadow), (vec2(0.0, 0.0), colour)] {
        painter.text(at + offset, Align2::CENTER_CENTER, text, theme::bold_font(size), colour);
    }
}

fn bar(painter: &Painter, centre: Pos2, share: f32, colour: Color32) {
    let area = Rect::from_center_size(centre, vec2(36.0, 4.0));
    painter.rect_filled(area.expand(1.5), 3, art::VOID);
    painter.rect_filled(area.with_max_x(area.left() + share * area.width()), 2, colour);
}

/// A speech bubble whose tail ends at `tip`, unless it would cover another.
fn bubble(painter: &Painter, tip: Pos2, text: String, taken: &mut Vec<Rect>) {
    let galley = painter.layout(text, FontId::proportional(13.0), art::VOID, 190.0);
    let inner = Align2::CENTER_BOTTOM.anchor_size(tip - vec2(0.0, 13.0), galley.size());
    let outer = inner.expand2(vec2(9.0, 6.0));
    if taken.iter().all(|other| !other.intersects(outer)) {
        taken.push(outer);
        let tail = vec![tip, tip + vec2(-6.0, -9.0), tip + vec2(6.0, -9.0)];
        painter.add(egui::Shape::convex_polygon(tail, art::PLAIN, egui::Stroke::NONE));
        painter.rect_filled(outer, 9, art::PLAIN);
        painter.galley(inner.min, galley, art::VOID);
    }
}
