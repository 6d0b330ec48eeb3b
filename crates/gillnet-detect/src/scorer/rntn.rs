//! Method `rntn`: behaviour, structure and embedding, min-max scaled, into boosted trees.

use std::sync::Arc;

use gillnet_features::{AccountEmbedding, Feature, FeatureSet, Placement, Workspace};
use gillnet_graph::EmbeddingSettings;
use gillnet_learn::{Matrix, MinMax, TreeSettings, Trees};
use gillnet_ledger::AccountId;

use super::inputs::{BATCH, check_width, matrix};
use super::{Abstention, Boosted, Outcome, Question, Scorer, leading, place_in_graph};
use crate::examples::{accounts, classes};
use crate::model::Parts;
use crate::{Error, Example, Settings};

const UNPLACED: &str = "unplaced-";

pub(super) struct Rntn {
    inputs: Inputs,
    scaling: MinMax,
    trees: Trees,
    /// The same method without the embedding, for accounts that cannot be folded into it.
    unplaced: Option<Box<Self>>,
}

/// Feature sets, with the training run that the embedding's columns belong to.
struct Inputs {
    sets: Vec<FeatureSet>,
    embedding: Option<Arc<AccountEmbedding>>,
}

impl Inputs {
    fn place<'a>(&'a self, workspace: &'a Workspace) -> Result<Option<Placement<'a>>, Error> {
        Ok(self.embedding.as_ref().map(|embedding| embedding.place(workspace)).transpose()?)
    }

    fn read(
        &self,
        workspace: &Workspace,
        placement: Option<&Placement>,
        accounts: &[AccountId],
    ) -> (Matrix, Vec<Feature>) {
        let values = |&set: &FeatureSet| match placement {
            Some(placement) if set == FeatureSet::Embedding => placement.values(accounts),
            _ => workspace.values(set, accounts),
        };
        let sets: Vec<_> = self.sets.iter().map(values).collect();
        (matrix(&sets, accounts.len()), sets.into_iter().flat_map(|set| set.features).collect())
    }
}

impl Rntn {
    pub(super) fn fit(
        workspace: &Workspace,
        examples: &[Example],
        sets: Vec<FeatureSet>,
        settings: &Settings,
    ) -> Result<Self, Error> {
        let others: Vec<FeatureSet> = sets.iter().copied().filter(|&set| set != FeatureSet::Embedding).collect();
        let has_both = (1..sets.len()).contains(&others.len());
        let unplaced = has_both.then(|| Self::fit(workspace, examples, others, settings)).transpose()?.map(Box::new);
        let embed = || workspace.embedding(&settings.embedding(EmbeddingSettings::default()));
        let inputs = Inputs { embedding: sets.contains(&FeatureSet::Embedding).then(embed).transpose()?, sets };
        let (raw, _) = inputs.read(workspace, inputs.place(workspace)?.as_ref(), &accounts(examples));
        let scaling = MinMax::fit(&raw);
        let papers = TreeSettings { rounds: 100, depth: 5, rate: 0.5, seed: settings.seed, ..TreeSettings::default() };
        let trees = workspace
            .monitor
            .stage("boosting", |progress| Trees::fit(scaling.apply(raw), &classes(examples), &papers, progress))?;
        Ok(Self { inputs, scaling, trees, unplaced })
    }

    /// The names of its parts start with `prefix`.
    pub(super) fn load(parts: &Parts, prefix: &str) -> Result<Self, Error> {
        let sets: Vec<FeatureSet> = parts.json(&format!("{prefix}sets"))?;
        if sets.is_empty() {
            return Err(Error::damaged("it reads no features"));
        }
        let embedding = sets.contains(&FeatureSet::Embedding).then(|| parts.embedding()).transpose()?.map(Arc::new);
        let (scaling, trees): (MinMax, _) = (
            parts.json(&format!("{prefix}scaling"))?,
            Trees::from_json(parts.get(&format!("{prefix}trees"))?).map_err(Error::damaged)?,
        );
        check_width(scaling.width(), trees.width())?;
        let has_both = embedding.is_some() && sets.len() > 1 && prefix.is_empty();
        let unplaced = has_both.then(|| Self::load(parts, UNPLACED)).transpose()?.map(Box::new);
        Ok(Self { inputs: Inputs { sets, embedding }, scaling, trees, unplaced })
    }

    fn save_as(&self, parts: &mut Parts, prefix: &str) -> Result<(), Error> {
        parts.put_json(&format!("{prefix}sets"), &self.inputs.sets);
        parts.put_json(&format!("{prefix}scaling"), &self.scaling);
        parts.put(&format!("{prefix}trees"), self.trees.to_json()?);
        Ok(())
    }
}

impl Scorer for Rntn {
    fn score(&self, workspace: &Workspace, accounts: &[AccountId]) -> Result<Vec<Outcome>, Error> {
        let placement = self.inputs.place(workspace)?;
        let mut outcomes = Vec::with_capacity(accounts.len());
        for batch in accounts.chunks(BATCH) {
            let (raw, _) = self.inputs.read(workspace, placement.as_ref(), batch);
            check_width(self.trees.width(), raw.width())?;
            let scores = workspace.monitor.stage("scoring", |_| self.trees.predict(&self.scaling.apply(raw)))?;
            outcomes.extend(batch.iter().zip(scores).map(|(&account, score)| {
                let anchored = placement.as_ref().is_none_or(|placement| placement.is_anchored(account));
                if anchored { Ok(score) } else { Err(Abstention::Unanchored(None)) }
            }));
        }
        if let Some(unplaced) = &self.unplaced {
            let (left, places): (Vec<AccountId>, Vec<_>) =
                accounts.iter().zip(&mut outcomes).filter(|(_, outcome)| outcome.is_err()).unzip();
            for (place, outcome) in places.into_iter().zip(unplaced.score(workspace, &left)?) {
                *place = Err(Abstention::Unanchored(outcome.ok()));
            }
        }
        Ok(outcomes)
    }

    fn suits(&self, workspace: &Workspace) -> bool {
        self.inputs.embedding.as_ref().is_none_or(|embedding| embedding.resembles(workspace))
    }

    fn explain(&self, workspace: &Workspace, questions: &[Question]) -> Result<Vec<Vec<String>>, Error> {
        let placement = self.inputs.place(workspace)?;
        let mut reasons = Vec::with_capacity(questions.len());
        for batch in questions.chunks(BATCH) {
            let accounts: Vec<AccountId> = batch.iter().map(|question| question.0).collect();
            let (raw, features) = self.inputs.read(workspace, placement.as_ref(), &accounts);
            let contributions = self.trees.explain(&self.scaling.apply(raw.clone()))?;
            // No single coordinate of the embedding means anything, so they count as one.
            let keys: Vec<Option<usize>> = features
                .iter()
                .zip(0..)
                .map(|(feature, at)| (!feature.name.starts_with("embedding")).then_some(at))
                .collect();
            for ((row, values), &(_, raised)) in contributions.rows().zip(raw.rows()).zip(batch) {
                let sentence = |key: Option<usize>| match key {
                    Some(column) => features[column].state(values[column].into()),
                    None => place_in_graph(raised),
                };
                reasons.push(
                    leading(keys.iter().copied().zip(row.iter().copied()), raised).into_iter().map(sentence).collect(),
                );
            }
        }
        Ok(reasons)
    }

    fn save(&self, parts: &mut Parts) -> Result<(), Error> {
        self.inputs.embedding.iter().for_each(|embedding| parts.put_embedding(embedding));
        self.unplaced.iter().try_for_each(|unplaced| unplaced.save_as(parts, UNPLACED))?;
        self.save_as(parts, "")
    }

    fn as_boosted(&self) -> Option<&dyn Boosted> {
        Some(self)
    }
}

impl Boosted for Rntn {
    fn xgboost_json(&self) -> Result<Vec<u8>, Error> {
        Ok(self.trees.to_json()?)
    }

    fn inputs(&self, workspace: &Workspace, accounts: &[AccountId]) -> Result<(Matrix, Vec<Feature>), Error> {
        let (raw, features) = self.inputs.read(workspace, self.inputs.place(workspace)?.as_ref(), accounts);
        Ok((self.scaling.apply(raw), features))
    }
}
