use crate::{Error, Graph};

/// One row of finite numbers for each node, best scaled to about 0..1.
#[derive(Clone, Copy, Debug)]
pub struct Inputs<'a> {
    values: &'a [f32],
    width: usize,
}

impl<'a> Inputs<'a> {
    /// `values` holds node 0's `width` inputs, then node 1's, and so on.
    pub fn new(values: &'a [f32], width: usize) -> Result<Self, Error> {
        if width == 0 || !values.len().is_multiple_of(width) {
            return Err(Error::RaggedInputs { values: values.len(), width });
        }
        match values.iter().position(|value| !value.is_finite()) {
            Some(at) => Err(Error::InputNotFinite { node: at / width, column: at % width }),
            None => Ok(Self { values, width }),
        }
    }

    pub fn width(&self) -> usize {
        self.width
    }

    pub(crate) fn row(&self, node: u32) -> &'a [f32] {
        &self.values[node as usize * self.width..][..self.width]
    }

    /// Checks that these inputs and the given nodes are of this graph.
    pub(crate) fn check(&self, graph: &Graph, mut chosen: impl Iterator<Item = u32>) -> Result<(), Error> {
        let (rows, nodes) = (self.values.len() / self.width, graph.nodes());
        if rows != nodes {
            return Err(Error::InputRows { rows, nodes });
        }
        chosen.find(|&node| node as usize >= nodes).map_or(Ok(()), |node| Err(Error::NoSuchNode { node, nodes }))
    }
}
