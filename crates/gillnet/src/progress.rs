//! Progress and notes on standard error: bars in a terminal, and an occasional line in a log.

use std::io::{IsTerminal, Write};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use gillnet_features::Observer;
use gillnet_io::terminal_safe;
use indicatif::{HumanDuration, MultiProgress, ProgressBar, ProgressStyle};

/// A stage that ends sooner is not worth a bar.
const BAR_AFTER: Duration = Duration::from_millis(300);
const LOG_EVERY: Duration = Duration::from_secs(10);

#[derive(Default)]
pub(crate) struct Bars {
    screen: MultiProgress,
    stages: Mutex<Vec<Stage>>,
}

struct Stage {
    name: String,
    start: Instant,
    logged: Instant,
    bar: Option<ProgressBar>,
}

impl Observer for Bars {
    fn begin(&self, name: &str) {
        self.stages.lock().unwrap().push(Stage {
            name: name.into(),
            start: Instant::now(),
            logged: Instant::now(),
            bar: None,
        });
    }

    fn advance(&self, done: u64, total: u64) {
        let mut stages = self.stages.lock().unwrap();
        let Some(stage) =
            stages.last_mut().filter(|stage| done > 0 && done < total && stage.start.elapsed() > BAR_AFTER)
        else {
            return;
        };
        let left = HumanDuration(stage.start.elapsed().mul_f64(((total - done) as f64 / done as f64).min(1e6)));
        if std::io::stderr().is_terminal() {
            let bar = stage.bar.get_or_insert_with(|| {
                let style = ProgressStyle::with_template("{prefix:>16} [{bar:30}] {percent:>3}% {msg}")
                    .expect("a valid template");
                self.screen.add(
                    ProgressBar::new(total).with_style(style.progress_chars("=> ")).with_prefix(stage.name.clone()),
                )
            });
            bar.set_message(format!("about {left} left"));
            bar.set_position(done.max(bar.position()));
        } else if stage.logged.elapsed() > LOG_EVERY {
            stage.logged = Instant::now();
            let _ = writeln!(
                std::io::stderr(),
                "{}: {:.0}%, about {left} left",
                stage.name,
                100.0 * done as f64 / total as f64
            );
        }
    }

    fn end(&self) {
        if let Some(bar) = self.stages.lock().unwrap().pop().and_then(|stage| stage.bar) {
            bar.finish_and_clear();
            self.screen.remove(&bar);
        }
    }

    fn note(&self, text: &str) {
        let prefix = if text.starts_with("warning: ") { "" } else { "note: " };
        let _ = self.screen.suspend(|| writeln!(std::io::stderr(), "{prefix}{}", terminal_safe(text)));
    }
}
