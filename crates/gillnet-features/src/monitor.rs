//! Progress, notes and the time that each stage took.

use std::collections::BTreeMap;
use std::sync::Mutex;
use std::time::Instant;

use gillnet_graph::Progress;

/// Whoever shows the work to a person. Stages nest; progress belongs to the innermost.
pub trait Observer: Send + Sync {
    fn begin(&self, _stage: &str) {}
    fn advance(&self, _done: u64, _total: u64) {}
    fn end(&self) {}
    fn note(&self, _text: &str) {}
}

#[derive(Default)]
pub struct Monitor {
    observer: Option<Box<dyn Observer>>,
    seconds: Mutex<BTreeMap<String, f64>>,
    notes: Mutex<Vec<String>>,
}

impl Monitor {
    pub fn new(observer: impl Observer + 'static) -> Self {
        Self { observer: Some(Box::new(observer)), ..Self::default() }
    }

    /// Runs `work` as a stage. Its time excludes that of the stages inside it.
    pub fn stage<T>(&self, name: &str, work: impl FnOnce(Progress) -> T) -> T {
        let recorded = || self.seconds().values().sum::<f64>();
        let (start, before) = (Instant::now(), recorded());
        self.tell(|observer| observer.begin(name));
        let result = work(&|done, total| self.advance(done, total));
        self.tell(|observer| observer.end());
        let own = start.elapsed().as_secs_f64() - (recorded() - before);
        *self.seconds.lock().unwrap().entry(name.into()).or_default() += own.max(0.0);
        result
    }

    /// Reports progress in the innermost stage.
    pub fn advance(&self, done: u64, total: u64) {
        self.tell(|observer| observer.advance(done, total));
    }

    /// Records something that a reader of the result should know. A repeated note is given once.
    pub fn note(&self, text: impl Into<String>) {
        let (text, mut notes) = (text.into(), self.notes.lock().unwrap());
        if !notes.contains(&text) {
            self.tell(|observer| observer.note(&text));
            notes.push(text);
        }
    }

    /// Shows a note without keeping it, for a process that runs for months.
    pub fn log(&self, text: &str) {
        self.tell(|observer| observer.note(text));
    }

    pub fn notes(&self) -> Vec<String> {
        self.notes.lock().unwrap().clone()
    }

    /// The time spent so far, by stage.
    pub fn seconds(&self) -> BTreeMap<String, f64> {
        self.seconds.lock().unwrap().clone()
    }

    fn tell(&self, message: impl FnOnce(&dyn Observer)) {
        if let Some(observer) = &self.observer {
            message(observer.as_ref());
        }
    }
}
