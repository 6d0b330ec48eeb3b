use pulp::Arch;
use rand::seq::SliceRandom;
use rayon::prelude::*;

use super::corpus::{Corpus, Purpose, Token, WALKS_PER_TASK, noise_table};
use super::model::Model;
use super::trainer::{Trainer, lanes};
use super::{Embedding, EmbeddingError, EmbeddingSettings};
use crate::progress::Meter;
use crate::walk::alias;
use crate::{Progress, WeightedGraph};

/// Trains a vector for each node. Progress is counted in tokens, before subsampling.
///
/// On one thread, the same graph, settings and instruction set give the same bits. More threads race, and so vary.
pub fn embed(
    graph: &WeightedGraph,
    settings: &EmbeddingSettings,
    progress: Progress,
) -> Result<Embedding, EmbeddingError> {
    settings.check()?;
    let biases = settings.biases.iter().map(|bias| bias.fitted(graph)).collect();
    let settings = EmbeddingSettings { biases, ..settings.clone() };
    let corpus = Corpus::new(graph, &settings);
    let mut starts: Vec<u32> = graph.linked_nodes().collect();
    let tokens_per_pass = (starts.len() * settings.length) as u64;

    let visits = corpus.visits(graph.node_count(), &starts);
    let token = |(row, &visits)| Token::new(row, f64::from(visits) / tokens_per_pass as f64, settings.subsample);
    let tokens: Vec<Token> = (0..).zip(&visits).map(token).collect();
    let noise = noise_table(&visits, 0);
    let arch = Arch::new();
    let model = Model::new(&corpus, &visits, lanes(arch), None)?;
    let trainer = Trainer {
        arch,
        corpus: &corpus,
        model: &model,
        tokens: &tokens,
        own: 0..tokens.len() as u32,
        noise: &|bits| alias::draw(&noise, bits).expect("a graph with walks has nodes"),
    };

    let meter = Meter::new(tokens_per_pass * settings.walks as u64, progress);
    for pass in 0..settings.walks {
        starts.shuffle(&mut corpus.random(Purpose::Order, pass, 0));
        starts.par_chunks(WALKS_PER_TASK).enumerate().for_each(|(task, starts)| {
            let rate = settings.rate_at(meter.share_done());
            trainer.train(pass, starts, rate, corpus.random(Purpose::Train, pass, task));
            meter.advance((starts.len() * settings.length) as u64);
        });
    }
    Ok(Embedding { tables: model.finish(), visits, settings })
}
