//! A network's parameters by name: how they start, and how they are stored.

use std::collections::BTreeMap;

use candle_core::{Device, Tensor};
use rand::RngExt;

use crate::{Error, Random};

/// The name, shape and first values of one matrix of weights.
pub(crate) struct Parameter {
    pub name: String,
    rows: usize,
    columns: usize,
    centre: f32,
    spread: f32,
}

impl Parameter {
    /// Starts uniformly random, scaled as by Glorot and Bengio.
    pub(crate) fn random(name: &str, rows: usize, columns: usize) -> Self {
        Self { spread: (6.0 / (rows + columns) as f32).sqrt(), ..Self::constant(name, rows, columns, 0.0) }
    }

    pub(crate) fn constant(name: &str, rows: usize, columns: usize, value: f32) -> Self {
        Self { name: name.to_owned(), rows, columns, centre: value, spread: 0.0 }
    }

    pub(crate) fn bias(name: &str, columns: usize) -> Self {
        Self::constant(name, 1, columns, 0.0)
    }
}

pub(crate) fn qualified(layer: usize, name: &str) -> String {
    format!("{layer}.{name}")
}

pub(crate) type Stored = BTreeMap<String, Vec<f32>>;

#[derive(Clone, Debug)]
pub(crate) struct Weights(pub BTreeMap<String, Tensor>);

impl Weights {
    pub(crate) fn initial(parameters: &[Parameter], random: &mut Random) -> Stored {
        let mut draw = |of: &Parameter| of.centre + of.spread * random.random_range(-1.0..1.0f32);
        parameters.iter().map(|of| (of.name.clone(), (0..of.rows * of.columns).map(|_| draw(of)).collect())).collect()
    }

    /// Accepts only finite values for exactly these parameters.
    pub(crate) fn load(parameters: Vec<Parameter>, mut stored: Stored) -> Result<Self, Error> {
        let mut weights = BTreeMap::new();
        for Parameter { name, rows, columns, .. } in parameters {
            let sound = |values: &Vec<f32>| values.len() == rows * columns && values.iter().all(|v| v.is_finite());
            let values = stored.remove(&name).filter(sound).ok_or_else(|| Error::Weights(name.clone()))?;
            weights.insert(name, Tensor::from_vec(values, (rows, columns), &Device::Cpu)?);
        }
        stored.into_keys().next().map_or(Ok(Self(weights)), |extra| Err(Error::Weights(extra)))
    }

    pub(crate) fn store(&self) -> candle_core::Result<Stored> {
        self.0.iter().map(|(name, tensor)| Ok((name.clone(), tensor.flatten_all()?.to_vec1()?))).collect()
    }
}
