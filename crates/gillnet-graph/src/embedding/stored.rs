//! A trained embedding, and its bytes: a line of JSON, then the visits as f32, and the input and output vectors as
//! bfloat16, all little-endian.

use serde::{Deserialize, Serialize};

use super::model::INPUT;
use super::{EmbeddingError, EmbeddingSettings};

/// A vector for each node, and what it takes to fold in more. It holds exactly what its bytes do.
#[derive(Clone, Debug, PartialEq)]
pub struct Embedding {
    pub(super) settings: EmbeddingSettings,
    /// How often each node occurs in one walk from every node.
    pub(super) visits: Vec<f32>,
    pub(super) tables: [Vec<u16>; 2],
}

#[derive(Serialize, Deserialize)]
struct Header {
    nodes: u32,
    settings: EmbeddingSettings,
}

impl Embedding {
    pub fn node_count(&self) -> usize {
        self.visits.len()
    }

    pub fn dimensions(&self) -> usize {
        self.settings.dimensions
    }

    /// The settings that it was trained with, with the biases fitted to its graph.
    pub fn settings(&self) -> &EmbeddingSettings {
        &self.settings
    }

    /// All zeros for a node without links.
    pub fn vector(&self, node: u32) -> impl ExactSizeIterator<Item = f32> {
        self.halves(INPUT, node as usize).iter().map(|&half| widen(half))
    }

    #[inline(always)]
    pub(super) fn halves(&self, side: usize, node: usize) -> &[u16] {
        &self.tables[side][node * self.dimensions()..][..self.dimensions()]
    }

    /// Takes `4 + 4 * dimensions` bytes a node.
    pub fn to_bytes(&self) -> Vec<u8> {
        let header = Header { nodes: self.node_count() as u32, settings: self.settings.clone() };
        let mut bytes = serde_json::to_vec(&header).expect("the header is plain data");
        bytes.push(b'\n');
        bytes.reserve_exact(self.node_count() * bytes_per_node(self.dimensions()));
        bytes.extend(self.visits.iter().flat_map(|visits| visits.to_le_bytes()));
        for table in &self.tables {
            bytes.extend(table.iter().flat_map(|half| half.to_le_bytes()));
        }
        bytes
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self, EmbeddingError> {
        let mut parts = bytes.splitn(2, |&byte| byte == b'\n');
        let Header { nodes, settings } = serde_json::from_slice(parts.next().unwrap_or_default())?;
        settings.check()?;
        let body = parts.next().unwrap_or_default();
        let expected = u128::from(nodes) * bytes_per_node(settings.dimensions) as u128;
        if body.len() as u128 != expected {
            return Err(EmbeddingError::Length { found: body.len(), expected });
        }
        let (visits, tables) = body.split_at(nodes as usize * size_of::<f32>());
        let visits: Vec<f32> = visits.as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes)).collect();
        let tables: [Vec<u16>; 2] = <[&[u8]; 2]>::from(tables.split_at(tables.len() / 2))
            .map(|table| table.as_chunks().0.iter().map(|&bytes| u16::from_le_bytes(bytes)).collect());
        let in_range = visits.iter().all(|visits| (0.0..f32::INFINITY).contains(visits))
            && tables.iter().flatten().fold(true, |all, &half| all & (widen(half).abs() < LARGEST));
        if in_range { Ok(Self { settings, visits, tables }) } else { Err(EmbeddingError::Value) }
    }
}

/// Far above any trained value, and low enough for dot products to stay finite.
const LARGEST: f32 = 1e9;

fn bytes_per_node(dimensions: usize) -> usize {
    size_of::<f32>() + 2 * dimensions * size_of::<u16>()
}

/// The nearest bfloat16, which is the upper half of an f32.
#[inline(always)]
pub(super) fn narrow(float: f32) -> u16 {
    (float.to_bits().wrapping_add(0x8000) >> 16) as u16
}

#[inline(always)]
pub(super) fn widen(half: u16) -> f32 {
    f32::from_bits(u32::from(half) << 16)
}
