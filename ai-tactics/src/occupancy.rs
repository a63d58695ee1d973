//! Occupancy maps, for finding a lost target.

use crate::distances::MinQueue;
use crate::error::{FRACTION, NON_NEGATIVE, POSITIVE, check, check_size, time_step};
use crate::geometry::distance;
use crate::perception::{EventKind, Id, Level, Perception, Sense, View};
use crate::saved::{Scratch, versioned};
use crate::{Claims, Distances, Error, MAX_COORDINATE, Peak, Point, Space};

/// The weight that a place gets when the front reaches it. Weights are integers, so their total can
/// be kept up to date exactly.
const FULL_WEIGHT: u32 = 1 << 20;
/// A prior of 1, in fixed point.
const UNIT_PRIOR: f32 = 256.0;
/// The seconds of game time in one spreading step. A fixed step makes the result independent of the
/// tick rate.
const STEP_SECONDS: f32 = 1.0 / 32.0;
/// Each step diffuses one of this many slices of the places, so that no frame does all the work. A
/// sweep of every slice takes a quarter of a second.
const SLICES: u8 = 8;
/// A place counts as watched for this many sweeps after it was cleared, so the game need not clear on
/// every tick.
const WATCHED_SWEEPS: u8 = 3;
/// A scan for the highest probability skips places in blocks of this many.
const BLOCK: usize = 32;
/// A searcher that is this many half-distances from its claim walks on even if the place has been seen.
/// Any other place would lie in much the same direction, and finding one would take a long flood.
const FAR: f32 = 3.0;
/// A searcher that is this many half-distances from a search heads for its most probable place.
const DISTANT: f32 = 10.0;
/// The most steps that one call runs. Any further time is carried over to the next call.
const MAX_STEPS_PER_CALL: u32 = 2048;

/// How the target of an [`OccupancyMap`] is assumed to move, and how searchers choose places.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct OccupancySettings {
    /// The speed at which the target runs away, in world units a second. Positive; the default is 4.
    pub speed: f32,
    /// The path distance, in world units, within which half of all targets stop and hide. Places beyond
    /// it quickly become improbable, which keeps searchers near the last known position until they have
    /// been thorough there. Positive; the default is `None`, for a target that keeps running.
    pub hiding_distance: Option<f32>,
    /// How fast probability diffuses back into cleared places, relative to `speed`. From 0 to 1; the
    /// default is 0.2. At 0 the target is assumed to stay in its hiding place.
    pub wander: f32,
    /// The relative probability of places whose shortest path was being watched when the target would
    /// have passed. From 0 to 1; the default is 0.02.
    pub slip_chance: f32,
    /// The path distance, in world units, at which a place is worth half as much to a searcher.
    /// Positive; the default is 10.
    pub half_distance: f32,
    /// The distance that searchers keep between the places that they claim, in world units. At least
    /// 0; the default is 3.
    pub claim_radius: f32,
}

impl Default for OccupancySettings {
    fn default() -> Self {
        Self {
            speed: 4.0,
            hiding_distance: None,
            wander: 0.2,
            slip_chance: 0.02,
            half_distance: 10.0,
            claim_radius: 3.0,
        }
    }
}

impl OccupancySettings {
    fn validate(&self) -> Result<(), Error> {
        check("speed", self.speed, POSITIVE)?;
        check("hiding_distance", self.hiding_distance.unwrap_or(1.0), POSITIVE)?;
        check("wander", self.wander, FRACTION)?;
        check("slip_chance", self.slip_chance, FRACTION)?;
        check("half_distance", self.half_distance, POSITIVE)?;
        check("claim_radius", self.claim_radius, NON_NEGATIVE)
    }

    /// The weight of a place that the front reaches after `distance`. It is never 0, so that no
    /// place is ruled out unseen.
    fn weight(&self, distance: f32, slipped: bool) -> u32 {
        // A log-logistic survival curve: 94% at half the hiding distance, and 6% at twice.
        let ratio = self.hiding_distance.map_or(0.0, |hiding| distance / hiding);
        let still_running = 1.0 / (1.0 + ratio * ratio * ratio * ratio);
        let unseen = if slipped { self.slip_chance } else { 1.0 };
        ((still_running * unseen * FULL_WEIGHT as f32) as u32).max(1)
    }
}

/// The probability that a lost target is at each place of a [`Space`] (after Damián Isla,
/// "Probabilistic Target Tracking and Search Using Occupancy Maps", 2006).
///
/// [`reset`](Self::reset) puts all probability at the last known position. A front then moves out
/// along the edges at the target's speed, and each place that it reaches becomes a possible hiding
/// place. Behind the front, probability diffuses slowly. Searchers clear what they see, which raises
/// the probability everywhere else. The probabilities sum to 1 until every place that the target can
/// reach has been seen.
///
/// A method that is given a space of another size does nothing.
///
/// ```
/// use ai_tactics::{Claims, Grid, OccupancyMap, OccupancySettings};
///
/// let corridor = Grid::new(30, 1)?;
/// let mut map = OccupancyMap::new(&corridor, OccupancySettings::default())?;
/// map.reset(&corridor, [10.5, 0.5])?;
/// map.spread(&corridor, 2.0);
/// map.clear_where(&corridor, [5.0, 0.5], 8.0, |_| true); // the west end is empty
///
/// let mut claims = Claims::new();
/// let next = map.claim_best(&corridor, [5.0, 0.5], &mut claims, 1u64).unwrap();
/// assert!(next.position.x > 13.0);
/// # Ok::<(), ai_tactics::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct OccupancyMap {
    state: State,
    /// The sum of [`Place::mass`] over all places.
    total: u128,
    /// The places that the front is approaching, by distance. It may hold stale entries.
    front: MinQueue,
    /// For each block of places, whether the front has entered it. The others have no probability.
    entered: Vec<bool>,
    scratch: Scratch<Distances>,
}

#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct State {
    settings: OccupancySettings,
    places: Vec<Place>,
    /// How far the front has moved.
    travelled: f32,
    /// Game time that is not yet a whole step.
    seconds_owed: f32,
    /// The slice that the next step diffuses.
    slice: u8,
}

#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Place {
    front: Front,
    weight: u32,
    prior: u16,
    /// The number of sweeps for which the place still counts as watched.
    watched: u8,
}

/// Where the front is in relation to a place.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
enum Front {
    Far,
    /// `slipped` says that every route so far passes through a watched place.
    Approaching {
        distance: f32,
        slipped: bool,
    },
    Passed,
}

impl Place {
    /// The probability before normalisation.
    fn mass(&self) -> u64 {
        u64::from(self.weight) * u64::from(self.prior)
    }
}

impl OccupancyMap {
    /// An empty map for `space`, with the same prior everywhere.
    ///
    /// # Errors
    ///
    /// [`Error::Number`] if a setting is out of range.
    pub fn new<const D: usize>(
        space: &impl Space<D>,
        settings: OccupancySettings,
    ) -> Result<Self, Error> {
        let place = Place { front: Front::Far, weight: 0, prior: UNIT_PRIOR as u16, watched: 0 };
        let places = vec![place; space.place_count()];
        Self::load(State { settings, places, travelled: 0.0, seconds_owed: 0.0, slice: 0 })
    }

    /// The settings.
    pub fn settings(&self) -> OccupancySettings {
        self.state.settings
    }

    /// Replaces the settings, and keeps the probabilities.
    ///
    /// # Errors
    ///
    /// [`Error::Number`] if a setting is out of range.
    pub fn set_settings(&mut self, settings: OccupancySettings) -> Result<(), Error> {
        settings.validate()?;
        self.state.settings = settings;
        Ok(())
    }

    /// Sets how likely the target is to choose a place, relative to others: from 0.01 to 250, and 1
    /// by default. Use it for shadows or a player's habits. Priors survive a [`reset`](Self::reset).
    ///
    /// # Errors
    ///
    /// [`Error::UnknownPlace`], or [`Error::Number`] if the prior is out of range.
    pub fn set_prior(&mut self, place: usize, prior: f32) -> Result<(), Error> {
        check("prior", prior, 0.01..=250.0)?;
        let place = self.state.places.get_mut(place).ok_or(Error::UnknownPlace(place))?;
        self.total -= u128::from(place.mass());
        place.prior = (prior * UNIT_PRIOR + 0.5) as u16;
        self.total += u128::from(place.mass());
        Ok(())
    }

    /// Starts a new search, with all probability at the target's last known position.
    ///
    /// # Errors
    ///
    /// [`Error::SizeMismatch`] for a space of another size, and [`Error::Invalid`] if there is no
    /// open place at the position. The map is then unchanged.
    pub fn reset<const D: usize>(
        &mut self,
        space: &impl Space<D>,
        position: impl Into<[f32; D]>,
    ) -> Result<(), Error> {
        check_size(self.state.places.len(), space.place_count())?;
        let start = space.place_at(position.into().into()).ok_or(Error::Invalid {
            item: "the last known position",
            cause: "is not at an open place",
        })?;
        self.clear();
        self.state.places[start].front = Front::Approaching { distance: 0.0, slipped: false };
        self.front.push(0.0, start);
        self.advance_front(space);
        Ok(())
    }

    /// Ends the search: the probability becomes zero everywhere.
    pub fn clear(&mut self) {
        for place in &mut self.state.places {
            *place = Place { front: Front::Far, weight: 0, prior: place.prior, watched: 0 };
        }
        self.state.travelled = 0.0;
        self.state.seconds_owed = 0.0;
        self.state.slice = 0;
        self.total = 0;
        self.front.clear();
        self.entered.fill(false);
    }

    /// Lets `dt` seconds pass. Each place is updated four times a game second, whatever the tick rate. One
    /// call covers at most 64 seconds, and carries the rest over to the next.
    pub fn spread<const D: usize>(&mut self, space: &impl Space<D>, dt: f32) {
        if !self.is_searching(space) {
            return;
        }
        self.state.seconds_owed = (self.state.seconds_owed + time_step(dt)).min(MAX_COORDINATE);
        // The margin stops the rounding of many small ticks from delaying a step.
        let steps =
            ((self.state.seconds_owed / STEP_SECONDS + 1e-2) as u32).min(MAX_STEPS_PER_CALL);
        for _ in 0..steps {
            self.state.seconds_owed -= STEP_SECONDS;
            self.diffuse(space);
            self.state.travelled += self.state.settings.speed * STEP_SECONDS;
            self.advance_front(space);
        }
    }

    /// Follows a team's search for `target`, and then calls [`spread`](Self::spread). Call it once after
    /// each step of `perception`.
    ///
    /// A search starts where an alert observer loses sight of the target, or where one perceives the
    /// target in another way. Any later glimpse or noise of the target moves the search there. The
    /// search ends when no observer remembers the target. Only the observers on `team` count.
    pub fn track<const D: usize>(
        &mut self,
        space: &impl Space<D>,
        perception: &Perception<D>,
        team: u8,
        target: Id,
        dt: f32,
    ) {
        let is_on_team = |id: Id| perception.get(id).is_some_and(|agent| agent.team == team);
        let mut start = None;
        let mut may_be_over = perception.get(target).is_none();
        for event in perception.events() {
            if event.target != Some(target) || !is_on_team(event.observer) {
                continue;
            }
            let memory = perception.memory(event.observer, target);
            let is_alert = memory.is_some_and(|memory| memory.level == Level::Alert);
            let is_sign = match event.kind {
                // A report is older than what its sender has already given the search.
                EventKind::Sensed(Sense::Report) => is_alert && self.is_empty(),
                EventKind::Lost | EventKind::Sensed(_) => is_alert || !self.is_empty(),
                _ => false,
            };
            start = is_sign.then_some(event.position).or(start);
            may_be_over |= event.kind == EventKind::Forgotten;
        }
        let remembers = |(id, _)| is_on_team(id) && perception.memory(id, target).is_some();
        if may_be_over && !self.is_empty() && !perception.agents().any(remembers) {
            self.clear();
        } else if let Some(start) = start {
            // A sign from inside a wall leaves the search as it was.
            _ = self.reset(space, start);
        }
        self.spread(space, dt);
    }

    fn is_searching<const D: usize>(&self, space: &impl Space<D>) -> bool {
        self.total > 0 && space.place_count() == self.state.places.len()
    }

    /// Continues Dijkstra's algorithm up to the distance that the target can have run. If everything
    /// within that distance has been ruled out, the target must be further, so the front goes on.
    fn advance_front<const D: usize>(&mut self, space: &impl Space<D>) {
        let State { settings, places, travelled, .. } = &mut self.state;
        while let Some((nearest, index)) = self.front.peek() {
            if nearest > *travelled && self.total > 0 {
                break;
            }
            self.front.pop();
            let place = &mut places[index];
            let Front::Approaching { distance, slipped } = place.front else { continue };
            *travelled = travelled.max(distance);
            place.front = Front::Passed;
            self.entered[index / BLOCK] = true;
            if place.watched == 0 {
                place.weight = settings.weight(distance, slipped);
                self.total += u128::from(place.mass());
            }
            let slipped = slipped || place.watched > 0;
            space.visit_neighbours(index, |next, length| {
                let distance = distance + length;
                let (known, known_slipped) = match places[next].front {
                    Front::Far => (f32::INFINITY, true),
                    Front::Approaching { distance, slipped } => (distance, slipped),
                    Front::Passed => return,
                };
                if distance < known {
                    self.front.push(distance, next);
                }
                places[next].front = Front::Approaching {
                    distance: distance.min(known),
                    slipped: slipped && known_slipped,
                };
            });
        }
    }

    /// Moves weight from the places of one slice to their lighter neighbours that are not watched.
    fn diffuse<const D: usize>(&mut self, space: &impl Space<D>) {
        let State { settings, places, travelled, slice, .. } = &mut self.state;
        let stride = settings.wander * settings.speed * STEP_SECONDS * f32::from(SLICES);
        let slice_length = places.len().div_ceil(SLICES.into());
        let first = usize::from(*slice) * slice_length;
        *slice = (*slice + 1) % SLICES;
        for index in first..places.len().min(first + slice_length) {
            places[index].watched = places[index].watched.saturating_sub(1);
            let mut weight = places[index].weight;
            if weight == 0 {
                continue;
            }
            space.visit_neighbours(index, |next_index, length| {
                let next = &mut places[next_index];
                match next.front {
                    Front::Passed if next.weight < weight && next.watched == 0 && stride > 0.0 => {
                        // At most a sixteenth for each edge keeps eight neighbours from overshooting.
                        let share = ((weight - next.weight) as f32 * (stride / length).min(1.0)
                            / 16.0) as u32;
                        weight -= share;
                        next.weight += share;
                        self.total += u128::from(share) * u128::from(next.prior);
                    }
                    // The edge was closed when the front passed, and has been opened since.
                    Front::Far => {
                        let distance = *travelled + length;
                        next.front = Front::Approaching { distance, slipped: false };
                        self.front.push(distance, next_index);
                    }
                    _ => {}
                }
            });
            let place = &mut places[index];
            self.total -= u128::from(place.mass());
            // Nobody can look at a place that has been closed, so it must not keep any probability.
            place.weight = if space.is_place_open(index) { weight } else { 0 };
            self.total += u128::from(place.mass());
        }
    }

    /// Rules out the places within `radius` of `centre` for which `is_seen` is true.
    ///
    /// To save ray casts, `is_seen` is not called for a place that has been cleared since its last
    /// update, which is at most a quarter of a second ago.
    pub fn clear_where<const D: usize>(
        &mut self,
        space: &impl Space<D>,
        centre: impl Into<[f32; D]>,
        radius: f32,
        mut is_seen: impl FnMut(Point<D>) -> bool,
    ) {
        if !self.is_searching(space) {
            return;
        }
        space.visit_within(centre.into().into(), radius, &mut |index, position| {
            let place = &mut self.state.places[index];
            if place.watched < WATCHED_SWEEPS && is_seen(position) {
                self.total -= u128::from(place.mass());
                place.weight = 0;
                place.watched = WATCHED_SWEEPS;
            }
        });
        self.advance_front(space);
    }

    /// Rules out the places that an observer sees. Call it at least twice a second for each searcher.
    ///
    /// `line_of_sight` is given the eye and a place's position. In 3D, raise that position to the
    /// height of a hiding target.
    pub fn clear_view<const D: usize>(
        &mut self,
        space: &impl Space<D>,
        view: &View<D>,
        mut line_of_sight: impl FnMut(Point<D>, Point<D>) -> bool,
    ) {
        let is_seen = |point| view.contains(point) && line_of_sight(view.eye(), point);
        self.clear_where(space, view.eye(), view.range(), is_seen);
    }

    /// Whether the probability is zero everywhere: there is no search, or every place has been seen.
    pub fn is_empty(&self) -> bool {
        self.total == 0
    }

    /// The probability that the target is at a place. It is 0 if `place` is out of range.
    pub fn probability(&self, place: usize) -> f32 {
        match self.state.places.get(place) {
            Some(place) if place.weight > 0 => place.mass() as f32 / self.total as f32,
            _ => 0.0,
        }
    }

    /// The probability at the place that stands for a point.
    pub fn at<const D: usize>(&self, space: &impl Space<D>, point: impl Into<[f32; D]>) -> f32 {
        space.place_at(point.into().into()).map_or(0.0, |place| self.probability(place))
    }

    /// The probability at a point divided by the highest probability anywhere, as a function for many
    /// points. Its range of 0 to 1 suits a query's score or a colour.
    pub fn relative<const D: usize>(&self, space: &impl Space<D>) -> impl Fn(Point<D>) -> f32 {
        let highest = self.highest_mass().max(1) as f32;
        move |point| {
            let place = space.place_at(point).and_then(|place| self.state.places.get(place));
            place.map_or(0.0, |place| place.mass() as f32 / highest)
        }
    }

    fn highest_mass(&self) -> u64 {
        self.masses().map(|(_, mass)| mass).max().unwrap_or(0)
    }

    /// Places and their masses, in order. Those that are left out have none.
    fn masses(&self) -> impl Iterator<Item = (usize, u64)> {
        let blocks = self.state.places.chunks(BLOCK).enumerate();
        let entered = blocks.filter(|&(block, _)| self.entered[block]);
        entered.flat_map(|(block, places)| (block * BLOCK..).zip(places.iter().map(Place::mass)))
    }

    /// The most probable place, or the first of several. `None` if the map is empty.
    pub fn most_likely<const D: usize>(&self, space: &impl Space<D>) -> Option<Peak<D>> {
        let highest = self.highest_mass();
        let place = self.state.places.iter().position(|place| place.mass() == highest)?;
        self.peak(space, place).filter(|_| self.is_searching(space))
    }

    fn peak<const D: usize>(&self, space: &impl Space<D>, place: usize) -> Option<Peak<D>> {
        Some(Peak { place, position: space.position(place)?, value: self.probability(place) })
    }

    /// Chooses where a searcher at `from` should look next, and claims that place for `owner`.
    ///
    /// The place has the highest probability, discounted by path distance, among those that the
    /// searcher can reach and no other owner has claimed. If there is none, the owner's claim is
    /// released. A searcher who is far outside the search gets the most probable such place.
    /// The cost is at most one flood of the space, so call this when a searcher needs a new
    /// place and not on every tick.
    pub fn claim_best<const D: usize>(
        &mut self,
        space: &impl Space<D>,
        from: impl Into<[f32; D]>,
        claims: &mut Claims<D>,
        owner: impl Into<u64>,
    ) -> Option<Peak<D>> {
        let owner = owner.into();
        claims.release(owner);
        let radius = self.state.settings.claim_radius;
        let place = self.choose(space, from.into().into(), claims.free_test(owner, radius))?;
        let peak = self.peak(space, place)?;
        (claims.claim(owner, peak.position, radius) == Ok(true)).then_some(peak)
    }

    /// The place that [`claim_best`](Self::claim_best) claims.
    fn choose<const D: usize>(
        &mut self,
        space: &impl Space<D>,
        from: Point<D>,
        mut is_free: impl FnMut(Point<D>) -> bool,
    ) -> Option<usize> {
        let start = space.place_at(from).filter(|_| self.is_searching(space))?;
        let half_distance = self.state.settings.half_distance;
        // The most probable free place bounds the flood. Any place that is more probable is claimed.
        let (likeliest, highest) = self.masses().fold((start, 0), |best, (place, mass)| {
            let is_better = mass > best.1 && space.position(place).is_some_and(&mut is_free);
            if is_better { (place, mass) } else { best }
        });

        // From far outside the search, distance hardly tells places apart, and A* is quicker than a flood.
        let position = space.position(likeliest)?;
        if self.state.places[start].front == Front::Far
            && distance(from, position) > DISTANT * half_distance
            && self.scratch.between(space, from, position, f32::MAX).is_some()
        {
            return Some(likeliest);
        }

        let mut best = None;
        let mut best_score = 0.0;
        self.scratch.explore(space, Some(start), f32::MAX, |place, distance| {
            let discount = half_distance / (half_distance + distance);
            let mass = self.state.places[place].mass();
            let score = mass as f32 * discount;
            if score > best_score
                && mass <= highest
                && space.position(place).is_some_and(&mut is_free)
            {
                best = Some(place);
                best_score = score;
            }
            // Stop once not even the most probable place could win from further away.
            highest as f32 * discount > best_score
        });
        best
    }

    /// The place that a searcher should be walking to. Call it on every tick of a search, or a few
    /// times a second.
    ///
    /// The searcher keeps its claim until anybody has seen that place, and it is within three times
    /// `half_distance`. It then rules out its view, and claims another with [`claim_best`](Self::claim_best).
    /// `line_of_sight` is as for [`clear_view`](Self::clear_view). Returns `None` for an observer that
    /// has been removed, or if nowhere is left.
    ///
    /// ```
    /// use ai_tactics::perception::{Agent, Perception, Senses};
    /// use ai_tactics::{Claims, Grid, OccupancyMap};
    ///
    /// let corridor = Grid::new(60, 1)?;
    /// let mut perception = Perception::new();
    /// let guard = Agent::new([0.5, 0.5], 0).with_senses(Senses::default()).facing([1.0, 0.0]);
    /// let guard = perception.add(guard)?;
    /// let mut map = OccupancyMap::new(&corridor, Default::default())?;
    /// map.reset(&corridor, [0.5, 0.5])?;
    /// map.spread(&corridor, 15.0);
    ///
    /// let next = map.search(&corridor, &perception, guard, &mut Claims::new(), |_, _| true);
    /// assert!(next.unwrap().x > Senses::default().range);
    /// # Ok::<(), ai_tactics::Error>(())
    /// ```
    pub fn search<const D: usize>(
        &mut self,
        space: &impl Space<D>,
        perception: &Perception<D>,
        searcher: Id,
        claims: &mut Claims<D>,
        line_of_sight: impl FnMut(Point<D>, Point<D>) -> bool,
    ) -> Option<Point<D>> {
        let position = perception.get(searcher)?.position;
        // A searcher's own place may be behind its eyes, and would hold it there for ever.
        let underfoot = space.place_at(position).and_then(|place| space.position(place))?;
        self.clear_where(space, underfoot, 0.0, |_| true);
        let far = FAR * self.state.settings.half_distance;
        if let Some(claimed) = claims.get(searcher)
            && let Some(place) = space.place_at(claimed).and_then(|it| self.state.places.get(it))
            && place.front == Front::Passed
            && (place.weight > 0 || distance(position, claimed) > far)
        {
            return Some(claimed);
        }
        self.clear_view(space, &perception.view(searcher)?, line_of_sight);
        self.claim_best(space, position, claims, searcher).map(|peak| peak.position)
    }

    #[cfg(feature = "serde")]
    fn save(&self) -> &State {
        &self.state
    }

    fn load(state: State) -> Result<Self, Error> {
        state.settings.validate()?;
        check("the front's distance", state.travelled, 0.0..=f32::MAX)?;
        check("an occupancy map's time", state.seconds_owed, -STEP_SECONDS..=MAX_COORDINATE)?;
        check("an occupancy map's slice", state.slice.into(), 0.0..=f32::from(SLICES - 1))?;
        let mut front = MinQueue::default();
        for (index, place) in state.places.iter().enumerate() {
            let is_consistent =
                place.prior > 0 && (place.weight == 0 || place.front == Front::Passed);
            crate::error::require(is_consistent, "an occupancy map", "has an impossible weight")?;
            if let Front::Approaching { distance, .. } = place.front {
                check("the front's distance", distance, 0.0..=f32::MAX)?;
                front.push(distance, index);
            }
        }
        let total = state.places.iter().map(|place| u128::from(place.mass())).sum();
        let is_entered = |block: &[Place]| block.iter().any(|it| it.front == Front::Passed);
        let entered = state.places.chunks(BLOCK).map(is_entered).collect();
        Ok(Self { state, total, front, entered, scratch: Scratch::default() })
    }
}

versioned!(OccupancyMap);
