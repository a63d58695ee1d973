use ai_steering::{Body, behaviour::arrive};
use godot::classes::{CharacterBody2D, ICharacterBody2D};
use godot::prelude::*;

struct Extension;

#[gdextension]
unsafe impl ExtensionLibrary for Extension {}

/// A body that steers to a point, and slows down as it arrives.
#[derive(GodotClass)]
#[class(init, base = CharacterBody2D)]
struct Follower {
    #[export]
    target: Vector2,
    /// In pixels a second.
    #[export]
    #[init(val = 200.0)]
    max_speed: f32,
    base: Base<CharacterBody2D>,
}

#[godot_api]
impl ICharacterBody2D for Follower {
    fn physics_process(&mut self, dt: f64) {
        let mut body = Body::new(self.base().get_global_position().to_array(), self.max_speed);
        body.velocity = self.base().get_velocity().to_array().into();
        body.accelerate(arrive(&body, self.target.to_array()), dt as f32);
        self.base_mut().set_velocity(Vector2::from_array(body.velocity.into()));
        self.base_mut().move_and_slide();
    }
}
