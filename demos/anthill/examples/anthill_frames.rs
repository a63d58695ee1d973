//! Times a frame of four basic teams on growing maps: with no window, in a window, and with fog.

use anthill::sim::{Mode, PerTeam, Settings};
use anthill::{Anthill, AnthillView};
use anyhow::Result;
use runner::{Assets, Simulation, Stopwatch};
use shell::{App, Flow, Frame, Speaker, View, egui};

const SIZES: [[u32; 2]; 3] = [[1000, 600], [2000, 2000], [4000, 4000]];
const FRAMES: usize = 100;

/// One map's game, played three times over: with no window, with no fog, and with fog.
struct Race {
    size: [u32; 2],
    games: [Anthill; 3],
    view: AnthillView,
    /// For each game, the milliseconds of each frame.
    times: [Vec<f64>; 3],
}

struct Races(Vec<Race>, Stopwatch);

impl Race {
    fn new(size @ [width, height]: [u32; 2], speaker: &mut Speaker) -> Result<Self> {
        let assets = Assets::new(Anthill::GAME.assets, None)?;
        let game = |mode, fog| {
            let (teams, ants) = (PerTeam::of(["basic"; 4]), PerTeam::of([9]));
            let map = "generated".into();
            let settings =
                Settings { mode, fog, teams, ants, map, width, height, ..Settings::standard()? };
            Anthill::new(1, settings, &assets, None)
        };
        let games = [
            game(Mode::Simulation, false)?,
            game(Mode::Simulation, false)?,
            game(Mode::Assisted, true)?,
        ];
        let view = AnthillView::new(&games[0], &assets, speaker)?;
        Ok(Self { size, games, view, times: Default::default() })
    }

    /// The game whose frame is next. The two with a window take turns, so both meet the same noise.
    fn turn(&self) -> usize {
        1 + usize::from(self.times[2].len() < self.times[1].len())
    }
}

impl App for Races {
    fn frame(&mut self, speaker: &mut Speaker) {
        let race = &mut self.0[0];
        let game = &mut race.games[race.turn()];
        self.1 = Stopwatch::start();
        game.tick(&[]);
        race.view.ticked(game, speaker);
        race.view.draw(game, &Frame::default());
    }

    fn panels(&mut self, ctx: &egui::Context, _: &mut Speaker) -> Flow {
        let race = &mut self.0[0];
        let turn = race.turn();
        race.view.panels(&race.games[turn], &Frame::default(), ctx);
        race.times[turn].push(self.1.seconds() * 1e3);
        let watch = Stopwatch::start();
        race.games[0].tick(&[]);
        race.times[0].push(watch.seconds() * 1e3);
        if race.times[2].len() == FRAMES {
            let Race { size: [width, height], times, .. } = self.0.remove(0);
            let [bare, window, fog] = times.map(|mut times| {
                times.sort_by(f64::total_cmp);
                times[times.len() / 2]
            });
            let more = fog - window;
            println!(
                "{width} × {height}: no window {bare:.3} ms, window {window:.3} ms, fog {more:.3} ms more"
            );
        }
        if self.0.is_empty() { Flow::Leave } else { Flow::Stay }
    }
}

fn main() -> Result<()> {
    Ok(shell::open("Anthill frames", |speaker| {
        let races =
            SIZES.into_iter().map(|size| Race::new(size, speaker)).collect::<Result<_>>()?;
        Ok(Races(races, Stopwatch::start()))
    })?)
}
