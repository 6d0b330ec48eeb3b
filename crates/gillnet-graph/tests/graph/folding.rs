use std::assert_matches;

use gillnet_graph::{Embedding, EmbeddingError, EmbeddingSettings, Event, WeightedGraph, embed};

use crate::embedding::{recovered, small, vectors};
use crate::{QUIET, event, on_threads, plain, planted};

/// An embedding of the nodes below `old`, and the map to it for a graph of `nodes`.
fn stored(events: &[Event], old: u32, nodes: u32) -> (Embedding, Vec<Option<u32>>) {
    let events = events.iter().copied().filter(|event| event.from.max(event.to) < old);
    let embedding = on_threads(1, || embed(&WeightedGraph::new(old as usize, events), &small(), QUIET).unwrap());
    (embedding, (0..nodes).map(|node| (node < old).then_some(node)).collect())
}

fn mean_length(vectors: &[Vec<f32>]) -> f32 {
    vectors.iter().map(|vector| vector.iter().map(|x| x * x).sum::<f32>().sqrt()).sum::<f32>() / vectors.len() as f32
}

#[test]
fn new_nodes_land_among_their_communities_and_stored_ones_stay() {
    let events = planted(1000, 1);
    let (embedding, map) = stored(&events, 800, 1000);
    let folded = embedding.fold_in(&WeightedGraph::new(1000, events), &map, QUIET).unwrap();
    let found: Vec<Vec<f32>> = (0..1000).map(|node| folded.vector(node).collect()).collect();
    assert_eq!(found[..800], vectors(&embedding));
    assert!((0..1000).all(|node| folded.is_anchored(node)));
    let (share, ratio) = (recovered(&found, 800..1000, 800), mean_length(&found[800..]) / mean_length(&found[..800]));
    assert!(share > 0.9 && (0.8..1.2).contains(&ratio), "{share} recovered, {ratio} times as long");
}

#[test]
fn threads_change_no_bit_across_several_shards() {
    let mut events = planted(400, 2);
    events.extend(plain((400..3000).map(|leaf| (leaf, if leaf % 3 == 0 { leaf - 1 } else { leaf % 400 }))));
    let ((embedding, map), graph) = (stored(&events, 400, 3000), WeightedGraph::new(3000, events));
    let fold = || embedding.fold_in(&graph, &map, QUIET).unwrap();
    assert_eq!(on_threads(1, fold), on_threads(3, fold));
}

#[test]
fn nodes_whose_walks_miss_the_stored_graph_are_not_anchored() {
    let (embedding, _) = stored(&planted(80, 3), 81, 0);
    // 0 is stored. 1 pays it; 2 and 3 are an island; 4 has no link; 5 was stored without a link.
    let graph = WeightedGraph::new(6, [event(1, 0, 1.0, 0), event(2, 3, 1.0, 0)]);
    let folded = embedding.fold_in(&graph, &[Some(9), None, None, None, None, Some(80)], QUIET).unwrap();
    assert_eq!([0, 1, 2, 3, 4, 5].map(|node| folded.is_anchored(node)), [true, true, false, false, false, false]);
    assert!(folded.vector(0).eq(embedding.vector(9)));
    assert!(folded.vector(4).chain(folded.vector(5)).all(|value| value == 0.0));
}

#[test]
fn empty_graphs_and_embeddings_fold() {
    let empty = embed(&WeightedGraph::new(0, []), &EmbeddingSettings::default(), QUIET).unwrap();
    assert!(empty.fold_in(&WeightedGraph::new(0, []), &[], QUIET).is_ok());
    let folded = empty.fold_in(&WeightedGraph::new(2, plain([(0, 1)])), &[None, None], QUIET).unwrap();
    assert!(!folded.is_anchored(0) && folded.vector(0).all(f32::is_finite));
}

#[test]
fn a_wrong_map_is_refused() {
    let (embedding, _) = stored(&planted(16, 4), 16, 0);
    for map in [&[None][..], &[None, Some(16)]] {
        let refusal = embedding.fold_in(&WeightedGraph::new(2, []), map, QUIET);
        assert_matches!(refusal, Err(EmbeddingError::Map { nodes: 2, stored: 16 }));
    }
}
