//! A model's trees, and what they read, for other libraries.

use gillnet_features::{Numbers, Values, Workspace};
use gillnet_ledger::AccountId;

use super::Model;
use crate::Error;
use crate::scorer::Boosted;

impl Model {
    fn boosted(&self) -> Result<&dyn Boosted, Error> {
        self.scorer.as_boosted().ok_or(Error::NoTrees(self.card.method))
    }

    /// On [`Self::tree_inputs`], XGBoost predicts this model's scores with it.
    pub fn xgboost_json(&self) -> Result<Vec<u8>, Error> {
        self.boosted()?.xgboost_json()
    }

    /// Those of the active accounts that the trees score, and their rows.
    pub fn tree_inputs(&self, workspace: &Workspace, among: &[AccountId]) -> Result<(Vec<AccountId>, Values), Error> {
        let (boosted, outcomes) = (self.boosted()?, self.scorer.score(workspace, among)?);
        let accounts: Vec<_> = among.iter().zip(outcomes).filter(|pair| pair.1.is_ok()).map(|pair| *pair.0).collect();
        let (rows, features) = boosted.inputs(workspace, &accounts)?;
        Ok((accounts, Values { features, numbers: Numbers::Single(rows.values().to_vec()) }))
    }
}
