use rand::seq::SliceRandom;
use rayon::prelude::*;

use super::corpus::{Corpus, Purpose, Token, WALKS_PER_TASK};
use super::model::Model;
use super::noise::{Noise, Pool};
use super::trainer::Trainer;
use super::{Embedding, EmbeddingError, EmbeddingSettings};
use crate::progress::Meter;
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
    let pool = Pool::new(&visits, 0);

    let model = Model::new(&corpus, &visits, None)?;
    let trainer = Trainer {
        corpus: &corpus,
        model: &model,
        tokens: &tokens,
        own: 0..tokens.len() as u32,
        noise: Noise { own: &pool, frozen: None },
    };

    let meter = Meter::new(tokens_per_pass * settings.walks as u64, progress);
    for pass in 0..settings.walks {
        starts.shuffle(&mut corpus.random(Purpose::Order, pass, 0));
        starts.par_chunks(WALKS_PER_TASK).enumerate().for_each_init(Vec::new, |walks, (task, starts)| {
            let mut random = corpus.random(Purpose::Train, pass, task);
            corpus.walk(pass, starts, &mut random, walks);
            trainer.train(walks, settings.rate_at(meter.share_done()), &mut random);
            meter.advance(walks.len() as u64);
        });
    }
    Ok(Embedding { tables: model.finish(), visits, settings })
}
