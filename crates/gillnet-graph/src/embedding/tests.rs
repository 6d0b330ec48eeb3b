//! Batches and steps, at every vector width, against plain loops.

use pulp::{Arch, Simd, WithSimd};
use rand::{Rng, RngExt};

use super::EmbeddingSettings;
use super::batch::Batch;
use super::corpus::{Corpus, Token};
use super::kernel::TILE;
use super::model::{INPUT, Model, OUTPUT};
use super::row::BLOCK;
use super::step::{DAMPING, Pace, Step};
use crate::WeightedGraph;
use crate::random::{Random, stream};

const ROWS: usize = 60;
type Tables = [Vec<Vec<f32>>; 2];

#[derive(Clone, Copy)]
struct Checks;

impl WithSimd for Checks {
    type Output = ();

    fn with_simd<S: Simd>(self, simd: S) {
        for (seed, (tokens, distinct, dimensions)) in (0..).zip([(2, 2, 1), (40, 5, 70), (48, 45, 256), (25, 14, 33)]) {
            let mut random = stream(seed, &[]);
            let tokens: Vec<u32> = (0..tokens).map(|_| random.random_range(0..distinct)).collect();
            let batch = checked_batch(simd, &tokens, &mut random);
            check_step(simd, &batch, dimensions, (0.0, 4), &mut random);
        }
    }
}

#[test]
fn every_vector_width_agrees_with_plain_loops() {
    Arch::new().dispatch(Checks);
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = pulp::x86::V3::try_new() {
        Simd::vectorize(avx2, Checks);
    }
    pulp::Scalar::new().vectorize(Checks);
    // These have the shapes of NEON and AVX-512 on any processor.
    pulp::Scalar128b.vectorize(Checks);
    pulp::Scalar512b.vectorize(Checks);
}

#[test]
fn updates_made_by_chance_are_right_on_average() {
    let (simd, mut random) = (pulp::Scalar::new(), stream(9, &[]));
    let tokens: Vec<u32> = (0..25).map(|_| random.random_range(0..14)).collect();
    check_step(simd, &checked_batch(simd, &tokens, &mut random), 16, (100.0, 4000), &mut random);
}

#[test]
fn subsampling_is_word2vecs() {
    let chance = |share, subsample| f64::from(Token::new(0, share, subsample).keep) / f64::from(u32::MAX);
    assert!((chance(0.1, 1e-3) - 0.11).abs() < 1e-6);
    assert_eq!([chance(2e-3, 1e-3), chance(0.0, 1e-3), chance(0.5, 0.0)], [1.0; 3]);
}

fn checked_batch<S: Simd>(simd: S, tokens: &[u32], random: &mut Random) -> Batch<S> {
    let (mut batch, mut same_draws, centres) = (Batch::new(), random.clone(), 1..tokens.len());
    batch.fill(simd, tokens, centres.clone(), 8, random);
    let place = |at: usize| batch.rows.iter().position(|&row| row == tokens[at]).unwrap();
    let mut pairs = vec![0.0f32; batch.distinct * batch.stride()];
    for centre in centres {
        let reach = 1 + (same_draws.next_u32() >> 29) as usize;
        for context in (0..tokens.len()).filter(|context| (1..=reach).contains(&context.abs_diff(centre))) {
            pairs[place(centre) * batch.stride() + place(context)] += 1.0;
        }
    }
    assert_eq!(bytemuck::cast_slice::<_, f32>(&batch.pairs), pairs);
    let outputs = (batch.distinct + 3).next_multiple_of(TILE);
    batch.rows.resize_with(outputs, || random.random_range(0..ROWS as u32));
    batch
}

/// Compares the mean of `repeats` steps from the same vectors with the step that they should make on average.
fn check_step<S: Simd>(
    simd: S,
    batch: &Batch<S>,
    dimensions: usize,
    (least_error, repeats): (f32, usize),
    random: &mut Random,
) {
    let settings = EmbeddingSettings { dimensions, ..Default::default() };
    let corpus = Corpus::new(&WeightedGraph::new(0, []), &settings);
    let model = Model::new(&corpus, &[0.0; ROWS], None).unwrap();
    let width = model.blocks::<S>() * BLOCK * S::F32_LANES;
    // Eighths are exact in bfloat16.
    let mut vector = |_| (0..width).map(|_| f32::from(random.random_range(-3..=3i8)) / 8.0).collect();
    let before: Tables = [(); 2].map(|()| (0..ROWS).map(&mut vector).collect());
    // A high rate keeps the step well above the rounding.
    let pace = Pace { rate: 0.25, negatives: 5.0, least_error };
    let mut found = before.clone();
    for _ in 0..repeats {
        exchange(simd, &model, &before);
        Step::new(&model).apply(simd, &model, batch, pace, random);
        let after = exchange(simd, &model, &before);
        for ((found, after), before) in found.iter_mut().flatten().flatten().zip(flat(&after)).zip(flat(&before)) {
            *found += (after - before) / repeats as f32;
        }
    }
    let expected = plain_step(batch, &before, pace);
    let distance = |other| flat(&expected).zip(flat(other)).map(|(a, b)| (a - b).powi(2)).sum::<f32>().sqrt();
    assert!(distance(&found) < 0.03 * distance(&before), "{} of {}", distance(&found), distance(&before));
}

fn flat(tables: &Tables) -> impl Iterator<Item = f32> {
    tables.iter().flatten().flatten().copied()
}

/// Returns the model's vectors and sets them to `new`.
fn exchange<S: Simd>(simd: S, model: &Model, new: &Tables) -> Tables {
    let swap = |side: usize, at: usize| {
        let (row, mut old) = (model.row::<S>(side, at as u32), Vec::new());
        for (block, new) in new[side][at].chunks(BLOCK * S::F32_LANES).enumerate() {
            let values = row.get(simd, block);
            old.extend_from_slice(bytemuck::cast_slice(&values));
            row.add(simd, block, values.map(|value| simd.neg_f32s(value)), 0);
            row.add(simd, block, bytemuck::pod_read_unaligned(bytemuck::cast_slice(new)), 0);
        }
        old
    };
    [INPUT, OUTPUT].map(|side| (0..ROWS).map(|at| swap(side, at)).collect())
}

fn plain_step<S: Simd>(batch: &Batch<S>, before: &Tables, pace: Pace) -> Tables {
    let dot = |a: &[f32], b: &[f32]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f32>();
    let vector = |side: usize, place: usize| &before[side][batch.rows[place] as usize][..];
    let pairs = |output, input| bytemuck::cast_slice::<_, f32>(&batch.pairs)[output * batch.stride() + input];
    let error = |input, output| {
        let prediction = 1.0 / (1.0 + (-dot(vector(INPUT, input), vector(OUTPUT, output))).exp());
        if output < batch.distinct {
            return pairs(output, input) * (1.0 - prediction);
        }
        let contexts: f32 = (0..batch.distinct).map(|centre| pairs(centre, input)).sum();
        -prediction * contexts * pace.negatives / (batch.rows.len() - batch.distinct) as f32
    };
    let mut after = before.clone();
    for (side, other) in [(INPUT, OUTPUT), (OUTPUT, INPUT)] {
        for (place, &row) in batch.side(side).iter().enumerate() {
            let term = |at| (if side == INPUT { error(place, at) } else { error(at, place) }, vector(other, at));
            let terms: Vec<(f32, &[f32])> = (0..batch.side(other).len()).map(term).collect();
            let chance = (terms.iter().map(|term| term.0.abs()).sum::<f32>() / pace.least_error).clamp(1e-9, 1.0);
            let load: f32 = terms.iter().map(|(error, source)| pace.rate * error.abs() * dot(source, source)).sum();
            let factor = if load > 0.0 { pace.rate / (1.0 + DAMPING[side] * load / chance) } else { 0.0 };
            for (error, source) in terms {
                after[side][row as usize].iter_mut().zip(source).for_each(|(value, x)| *value += factor * error * x);
            }
        }
    }
    after
}
