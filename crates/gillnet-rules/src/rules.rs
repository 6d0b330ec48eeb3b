//! Runs every detector over the new part of a ledger, and keeps what they find.

use gillnet_ledger::{Address, Ledger, Mark};
use hashbrown::{HashMap, HashSet};
use rayon::prelude::*;

use crate::{Finding, Settings, Summary};

/// One rule and its memory. It must find the same however the ledger was cut into blocks.
pub(crate) trait Detector: Send + Sync {
    /// Reads the rows and approvals from `from` on.
    fn advance(&mut self, ledger: &Ledger, from: Mark) -> Vec<Finding>;

    /// Forgets the rows and approvals from `to` on, which the ledger still holds.
    fn rewind(&mut self, ledger: &Ledger, to: Mark);

    /// Names the checks for which the ledger lacks something. It is called for every verdict.
    fn not_run(&self, ledger: &Ledger) -> Vec<&'static str>;
}

pub struct Rules {
    detectors: Vec<Box<dyn Detector>>,
    trusted: HashSet<Address>,
    read: Mark,
    /// In order of trigger.
    findings: Vec<Finding>,
    /// Positions in `findings`, each with the summary up to it.
    by_subject: HashMap<Address, Vec<(usize, Summary)>>,
}

impl Rules {
    pub fn new(settings: &Settings) -> Self {
        Self {
            detectors: settings.detectors(),
            trusted: HashSet::new(),
            read: Mark::default(),
            findings: Vec::new(),
            by_subject: HashMap::new(),
        }
    }

    /// Nobody is then accused, or called a victim, for dealing with one of these.
    pub fn trusting(self, addresses: impl IntoIterator<Item = Address>) -> Self {
        Self { trusted: addresses.into_iter().collect(), ..self }
    }

    /// Reads what the ledger has gained since the last call, marks its planted rows, and gives the new findings.
    pub fn advance(&mut self, ledger: &mut Ledger) -> &[Finding] {
        let (from, before) = (std::mem::replace(&mut self.read, ledger.mark()), self.findings.len());
        let stands = |finding: &Finding| {
            let lookalike = finding.imitation.map(|imitation| imitation.lookalike);
            !finding.culprits.iter().chain(&lookalike).any(|culprit| self.trusted.contains(culprit))
        };
        let found = self.detectors.par_iter_mut().flat_map_iter(|rule| rule.advance(ledger, from));
        self.findings.par_extend(found.filter(stands));
        self.file(ledger, before)
    }

    /// Takes findings about this ledger that were made elsewhere, in place of its own.
    pub fn replace(&mut self, ledger: &mut Ledger, findings: Vec<Finding>) {
        (self.findings, self.by_subject) = (findings, HashMap::new());
        self.file(ledger, 0);
    }

    /// Sorts and indexes the findings that came after the first `before`.
    fn file(&mut self, ledger: &mut Ledger, before: usize) -> &[Finding] {
        self.findings[before..].sort_by_key(|finding| finding.trigger);
        for (at, finding) in self.findings.iter().enumerate().skip(before) {
            let earlier = self.by_subject.entry(finding.subject).or_default();
            earlier.push((at, earlier.last().map_or(Summary::default(), |last| last.1).with(finding)));
            finding.planted.iter().for_each(|&row| ledger.set_planted(row, true));
        }
        &self.findings[before..]
    }

    /// Call it before the ledger itself is rewound. Gives the findings that fell.
    pub fn rewind(&mut self, ledger: &mut Ledger, to: Mark) -> Vec<Finding> {
        self.detectors.iter_mut().for_each(|rule| rule.rewind(ledger, to));
        self.read = to;
        let kept = self.findings.partition_point(|finding| (finding.trigger as usize) < to.rows);
        let fallen = self.findings.split_off(kept);
        for finding in &fallen {
            if self.by_subject.get_mut(&finding.subject).is_some_and(|all| all.pop().is_some() && all.is_empty()) {
                self.by_subject.remove(&finding.subject);
            }
        }
        // A row may have been planted by a finding that stands, too.
        for (findings, planted) in [(&fallen, false), (&self.findings, true)] {
            findings.iter().flat_map(|finding| &finding.planted).for_each(|&row| ledger.set_planted(row, planted));
        }
        fallen
    }

    /// Oldest first.
    pub fn findings(&self, subject: Address) -> impl Iterator<Item = &Finding> {
        self.by_subject.get(&subject).into_iter().flatten().map(|&(at, _)| &self.findings[at])
    }

    pub fn summary(&self, subject: Address) -> Summary {
        self.by_subject.get(&subject).and_then(|all| all.last()).map_or(Summary::default(), |last| last.1)
    }

    /// Every address with a finding, in no order.
    pub fn subjects(&self) -> impl Iterator<Item = Address> {
        self.by_subject.keys().copied()
    }

    pub fn not_run(&self, ledger: &Ledger) -> Vec<&'static str> {
        self.detectors.iter().flat_map(|rule| rule.not_run(ledger)).collect()
    }
}
