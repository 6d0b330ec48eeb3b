//! The one training loop: Adam on the class-weighted cross-entropy.

use std::time::Instant;

use candle_core::{Device, Tensor};
use rand::{RngExt, SeedableRng};
use rayon::prelude::*;

use crate::adam::Adam;
use crate::batches::{self, Classes, Example};
use crate::models::{self, Batch, Pass};
use crate::ops::Pool;
use crate::weights::Weights;
use crate::{Error, Fit, Graph, Inputs, Network, Random, Settings};

pub(crate) fn train(
    graph: &Graph,
    inputs: &Inputs,
    examples: &[(u32, bool)],
    settings: &Settings,
    progress: &(dyn Fn(u64, u64) + Sync),
) -> Result<Fit, Error> {
    let design = settings.design(inputs.width())?;
    let classes = Classes::new(examples)?;
    let mut random = Random::seed_from_u64(settings.seed);
    let parameters = models::parameters(design);
    let initial = Weights::initial(&parameters, &mut random);
    let mut weights = Weights::load(parameters, initial)?;
    let mut adam = Adam::new(&mut weights, settings.rate)?;
    let pool = Pool::default();

    progress(0, settings.epochs as u64);
    let all = classes.all();
    let fits = batches::full_batch_fits(design, graph, &nodes(&all), settings.memory);
    let full = fits.then(|| Batch::new(design, graph, inputs, &nodes(&all), None)).transpose()?;
    let shard_size = if fits { all.len() } else { batches::shard_size(design) };

    let (start, mut loss) = (Instant::now(), 0.0);
    for epoch in 1..=settings.epochs {
        let steps = if fits { vec![all.clone()] } else { classes.steps(design, settings, &mut random) };
        loss = 0.0;
        for step in &steps {
            // Shards have a fixed size and their own seeds, and are summed in order, so threads change nothing.
            let shards: Vec<_> = step.chunks(shard_size).map(|shard| (shard, random.random())).collect();
            let learn = |(shard, seed)| -> candle_core::Result<_> {
                let mut random = Random::seed_from_u64(seed);
                let batch = match &full {
                    Some(full) => full,
                    None => &Batch::new(design, graph, inputs, &nodes(shard), Some(&mut random))?,
                };
                let pass = Pass { design, weights: &weights, pool: &pool, dropout: settings.dropout, seed };
                let loss = cross_entropy(&pass.forward(batch)?, shard)?;
                Ok((loss.to_scalar::<f32>()?, adam.slopes(&loss.backward()?)?))
            };
            let (losses, slopes): (Vec<_>, Vec<_>) = shards.into_par_iter().map(learn).collect::<Result<_, _>>()?;
            adam.step(&slopes)?;
            loss += losses.iter().sum::<f32>() / steps.len() as f32;
        }
        if !loss.is_finite() {
            return Err(Error::Overflow);
        }
        progress(epoch as u64, settings.epochs as u64);
    }
    let epoch_seconds = start.elapsed().as_secs_f64() / settings.epochs as f64;
    let network = Network::new(design, weights.store()?).map_err(|_| Error::Overflow)?;
    Ok(Fit { network, epoch_seconds, loss, sampled: !fits })
}

pub(crate) fn nodes(examples: &[Example]) -> Vec<u32> {
    examples.iter().map(|example| example.node).collect()
}

pub(crate) fn cross_entropy(logits: &Tensor, examples: &[Example]) -> candle_core::Result<Tensor> {
    let truth = examples.iter().flat_map(|of| if of.positive { [0.0, of.weight] } else { [of.weight, 0.0] });
    let truth = Tensor::from_vec(truth.collect(), (examples.len(), 2), &Device::Cpu)?;
    let surprise = logits.log_sum_exp(1)?.unsqueeze(1)?.broadcast_sub(logits)?;
    (surprise * truth)?.sum_all()
}
