//! Boosted trees and random forests: the one module that calls `hessboost`.

use std::ops::ControlFlow;

use hessboost::config::GrowPolicy;
use hessboost::prelude::*;
use hessboost::tree::RegTree;

use crate::{Error, Matrix, Progress};

#[derive(Clone, Copy, Debug)]
pub struct TreeSettings {
    pub rounds: usize,
    pub depth: usize,
    pub rate: f64,
    /// The share of columns that each level of a tree may choose from.
    pub column_share: f64,
    /// The share of rows that each tree sees.
    pub row_share: f64,
    /// The L2 penalty on leaf values.
    pub penalty: f64,
    pub bins: usize,
    /// More than one tree a round makes a random forest.
    pub trees_a_round: usize,
    pub seed: u64,
}

impl Default for TreeSettings {
    /// XGBoost's defaults.
    fn default() -> Self {
        Self {
            rounds: 100,
            depth: 6,
            rate: 0.3,
            column_share: 1.0,
            row_share: 1.0,
            penalty: 1.0,
            bins: 256,
            trees_a_round: 1,
            seed: 0,
        }
    }
}

/// A binary classifier.
#[derive(Debug)]
pub struct Trees(BoostedModel);

impl Trees {
    pub fn fit(matrix: Matrix, positive: &[bool], settings: &TreeSettings, progress: Progress) -> Result<Self, Error> {
        Self::grow(matrix, positive, None, settings, false, progress)
    }

    pub(crate) fn grow(
        matrix: Matrix,
        positive: &[bool],
        weights: Option<&[f32]>,
        settings: &TreeSettings,
        symmetric: bool,
        progress: Progress,
    ) -> Result<Self, Error> {
        let labels: Vec<f32> = positive.iter().map(|&label| f32::from(label)).collect();
        let mut data = dense(&matrix)?.with_labels(&labels)?;
        drop(matrix);
        if let Some(weights) = weights {
            data = data.with_weights(weights)?;
        }
        let parameters = TrainingParams::builder()
            .objective(Objective::BinaryLogistic(RegLoss::default()))
            .tree_method(TreeMethod::Hist)
            .grow_policy(if symmetric { GrowPolicy::Symmetric } else { GrowPolicy::DepthWise })
            // A symmetric tree's level splits all of its nodes, however light some are.
            .min_child_weight(if symmetric { 0.0 } else { 1.0 })
            .max_depth(settings.depth)
            .eta(settings.rate)
            .colsample_bylevel(settings.column_share)
            .subsample(settings.row_share)
            .lambda(settings.penalty)
            .max_bin(settings.bins)
            .num_parallel_tree(settings.trees_a_round)
            .seed(settings.seed)
            .build()?;
        let trainer = Trainer::new(&parameters, &data, settings.rounds).on_round(|round| {
            progress(round.iteration() as u64 + 1, settings.rounds as u64);
            ControlFlow::Continue(())
        });
        Ok(Self(trainer.train()?.model))
    }

    pub fn width(&self) -> usize {
        self.0.n_features()
    }

    /// Scores from 0 to 1.
    pub fn predict(&self, matrix: &Matrix) -> Result<Vec<f32>, Error> {
        Ok(self.0.predict_rows(matrix.values(), Iterations::Best)?.into_vec())
    }

    /// Each column's SHAP contribution to each row's margin.
    pub fn explain(&self, matrix: &Matrix) -> Result<Matrix, Error> {
        let with_bias = self.0.predict_contribs(&dense(matrix)?, Iterations::Best)?.into_vec();
        let rows = with_bias.chunks(matrix.width() + 1).flat_map(|row| &row[..matrix.width()]);
        Ok(Matrix::new(rows.copied().collect(), matrix.width()))
    }

    /// Each column's share of the loss that all splits removed.
    pub fn importance(&self) -> Vec<f64> {
        let gains = self.0.feature_importance(ImportanceType::TotalGain);
        let total: f64 = gains.values().sum();
        (0..self.width()).map(|column| gains.get(&column).map_or(0.0, |gain| gain / total)).collect()
    }

    /// XGBoost's JSON, which does not depend on the library that grew the trees.
    pub fn to_json(&self) -> Result<Vec<u8>, Error> {
        Ok(self.0.encode(ModelFormat::XgboostJson)?)
    }

    pub fn from_json(json: &[u8]) -> Result<Self, Error> {
        Ok(Self(BoostedModel::decode(json, ModelFormat::XgboostJson)?))
    }

    pub(crate) fn parts(&self) -> (f32, &[RegTree]) {
        (self.0.base_score(), self.0.trees())
    }
}

fn dense(matrix: &Matrix) -> Result<DMatrix, Error> {
    Ok(DMatrix::from_dense(matrix.values(), matrix.height(), matrix.width())?)
}
