//! Keeps a replay at the speed that it was recorded at, whatever the screen's rate.

use std::time::Duration;

/// Time past this many seconds is not made up for, so that a machine that is too slow still shows pictures.
const MAX_LAG: f64 = 0.25;

#[derive(Default)]
pub(super) struct ReplayPace {
    /// How many seconds the replay is behind the clock. It is negative when the replay is ahead.
    lag: f64,
}

impl ReplayPace {
    pub fn pass(&mut self, seconds: f64) {
        self.lag = (self.lag + seconds).min(MAX_LAG);
    }

    pub fn is_frame_due(&self) -> bool {
        self.lag >= 0.0
    }

    /// Counts a frame that has been played, of this recorded length.
    pub fn count_frame(&mut self, seconds: f64) {
        self.lag -= seconds;
    }

    pub fn until_next_frame(&self) -> Duration {
        Duration::from_secs_f64((-self.lag).max(0.0))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ten_recorded_seconds_take_ten_on_a_faster_or_a_slower_screen() {
        for (recorded_rate, screen_rate) in [(144, 60), (30, 144), (60, 60), (1000, 20)] {
            let mut pace = ReplayPace::default();
            let mut frames = 0;
            for _ in 0..screen_rate * 10 {
                pace.pass(1.0 / f64::from(screen_rate));
                while pace.is_frame_due() {
                    pace.count_frame(1.0 / f64::from(recorded_rate));
                    frames += 1;
                }
            }
            assert!((0..=1).contains(&(frames - recorded_rate * 10)), "{frames} frames at {recorded_rate} a second");
        }
    }

    #[test]
    fn a_stall_is_not_made_up_for() {
        let mut pace = ReplayPace::default();
        pace.pass(60.0);
        pace.count_frame(0.5);
        assert_eq!(pace.until_next_frame(), Duration::from_millis(250));
    }
}
