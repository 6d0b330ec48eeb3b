//! Adam (Kingma and Ba), with its usual constants.

use candle_core::backprop::GradStore;
use candle_core::{Result, Tensor, Var};

use crate::weights::Weights;

const MEAN_DECAY: f64 = 0.9;
const SQUARE_DECAY: f64 = 0.999;
const EPSILON: f64 = 1e-8;

pub(crate) struct Adam {
    rate: f64,
    steps: i32,
    moments: Vec<Moments>,
}

struct Moments {
    variable: Var,
    mean: Tensor,
    square: Tensor,
}

impl Adam {
    /// Turns the weights into variables, which each step then changes in place.
    pub(crate) fn new(weights: &mut Weights, rate: f32) -> Result<Self> {
        let moments = weights.0.values_mut().map(|tensor| {
            let variable = Var::from_tensor(tensor)?;
            *tensor = variable.as_tensor().clone();
            Ok(Moments { variable, mean: tensor.zeros_like()?, square: tensor.zeros_like()? })
        });
        Ok(Self { rate: rate.into(), steps: 0, moments: moments.collect::<Result<_>>()? })
    }

    /// Each variable's slope, in the order that [`Adam::step`] takes.
    pub(crate) fn slopes(&self, found: &GradStore) -> Result<Vec<Tensor>> {
        // A batch without a single edge never reaches the weights that update links.
        let slope = |of: &Moments| found.get(&of.variable).map_or_else(|| of.mean.zeros_like(), |it| Ok(it.detach()));
        self.moments.iter().map(slope).collect()
    }

    /// Takes one step down the sum of the shards' slopes.
    pub(crate) fn step(&mut self, shards: &[Vec<Tensor>]) -> Result<()> {
        self.steps = self.steps.saturating_add(1);
        let rate = self.rate / (1.0 - MEAN_DECAY.powi(self.steps));
        let unbias = (1.0 - SQUARE_DECAY.powi(self.steps)).sqrt().recip();
        for (at, Moments { variable, mean, square }) in self.moments.iter_mut().enumerate() {
            let slope = shards.iter().try_fold(mean.zeros_like()?, |sum, shard| sum + &shard[at])?;
            *mean = ((&*mean * MEAN_DECAY)? + (&slope * (1.0 - MEAN_DECAY))?)?;
            *square = ((&*square * SQUARE_DECAY)? + (slope.sqr()? * (1.0 - SQUARE_DECAY))?)?;
            let change = ((&*mean * rate)? / square.sqrt()?.affine(unbias, EPSILON)?)?;
            variable.set(&(variable.detach() - change)?)?;
        }
        Ok(())
    }
}
