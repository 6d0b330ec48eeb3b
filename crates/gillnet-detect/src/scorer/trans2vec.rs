//! Method `trans2vec`: an embedding from walks biased by amount and time, and a one-class SVM around the phishers.

use std::sync::Arc;

use gillnet_features::{AccountEmbedding, Placement, Workspace};
use gillnet_graph::{Bias, EmbeddingSettings};
use gillnet_learn::{Matrix, OneClassSvm};
use gillnet_ledger::AccountId;

use super::inputs::{BATCH, check_width, matrix};
use super::{Abstention, Outcome, Question, Scorer, place_in_graph};
use crate::examples::{accounts, classes};
use crate::model::Parts;
use crate::{Error, Example, Settings};

pub(super) struct Trans2Vec {
    embedding: Arc<AccountEmbedding>,
    svm: OneClassSvm,
}

fn vectors(placement: &Placement, accounts: &[AccountId]) -> Matrix {
    matrix(&[placement.values(accounts)], accounts.len())
}

impl Trans2Vec {
    pub(super) fn fit(workspace: &Workspace, examples: &[Example], settings: &Settings) -> Result<Self, Error> {
        let papers = EmbeddingSettings {
            walks: 20,
            length: 5,
            dimensions: 64,
            biases: vec![Bias::Blend { alpha: 0.5 }],
            ..EmbeddingSettings::default()
        };
        let embedding = workspace.embedding(&settings.embedding(papers))?;
        let rows = vectors(&embedding.place(workspace)?, &accounts(examples));
        let svm = workspace.monitor.stage("svm", |_| OneClassSvm::fit(&rows, &classes(examples), settings.seed))?;
        Ok(Self { embedding, svm })
    }

    pub(super) fn load(parts: &Parts) -> Result<Self, Error> {
        let (embedding, svm): (_, OneClassSvm) = (parts.embedding()?, parts.json("svm")?);
        check_width(svm.width(), embedding.parts().1.dimensions())?;
        Ok(Self { embedding: Arc::new(embedding), svm })
    }
}

impl Scorer for Trans2Vec {
    fn score(&self, workspace: &Workspace, accounts: &[AccountId]) -> Result<Vec<Outcome>, Error> {
        let placement = self.embedding.place(workspace)?;
        let scores = accounts.chunks(BATCH).flat_map(|batch| self.svm.predict(&vectors(&placement, batch)));
        Ok(accounts
            .iter()
            .zip(scores)
            .map(|(&account, score)| {
                placement.is_anchored(account).then_some(score).ok_or(Abstention::Unanchored(None))
            })
            .collect())
    }

    fn suits(&self, workspace: &Workspace) -> bool {
        self.embedding.resembles(workspace)
    }

    fn explain(&self, _: &Workspace, questions: &[Question]) -> Result<Vec<Vec<String>>, Error> {
        Ok(questions.iter().map(|&(_, raised)| vec![place_in_graph(raised)]).collect())
    }

    fn save(&self, parts: &mut Parts) -> Result<(), Error> {
        parts.put_embedding(&self.embedding);
        parts.put_json("svm", &self.svm);
        Ok(())
    }
}
