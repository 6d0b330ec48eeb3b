//! Runs kernels in series as one candle operation.
//!
//! Candle allocates every tensor afresh, and adds every slope to a new tensor of zeros on one thread. With half a
//! million rows that costs more than the arithmetic, so the rows between two kernels stay in the [`Pool`]'s buffers.

use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use candle_core::{CpuStorage, CustomOp3, DType, Device, Error, Layout, Result, Shape, Storage, Tensor};
use rayon::prelude::*;

use super::{Kernel, Matrix, Operands, Pool, View, Wanted};

/// A kernel and its weights.
pub(crate) struct Step {
    kernel: Box<dyn Kernel>,
    weights: Vec<Tensor>,
}

impl Step {
    pub(crate) fn new(kernel: impl Kernel, weights: Vec<Tensor>) -> Self {
        Self { kernel: Box::new(kernel), weights }
    }
}

/// Passes `rows` through each step in turn. One of the steps may read `links`.
pub(crate) fn fuse(pool: &Pool, rows: &Tensor, links: Option<&Tensor>, steps: Vec<Step>) -> Result<Tensor> {
    let (mut kernels, mut flat, mut end) = (Vec::new(), Vec::new(), 0);
    for Step { kernel, weights } in steps {
        let start = end;
        for weight in weights {
            end += weight.elem_count();
            flat.push(weight.flatten_all()?);
        }
        kernels.push((kernel, start..end));
    }
    let weights = Tensor::cat(&flat, 0)?.unsqueeze(0)?;
    let links = links.map_or_else(|| Tensor::zeros((0, 0), DType::F32, &Device::Cpu), Tensor::contiguous)?;
    let series = Series { kernels, pool: pool.clone(), kept: Mutex::default() };
    rows.contiguous()?.apply_op3(&weights, &links, series)
}

struct Series {
    /// Each kernel, and where its weights are.
    kernels: Vec<(Box<dyn Kernel>, Range<usize>)>,
    pool: Pool,
    /// From the forward pass to the backward one.
    kept: Mutex<Vec<Kept>>,
}

struct Kept {
    /// None for the first kernel, which reads the tensor.
    input: Option<Matrix>,
    notes: Option<Matrix>,
}

impl Series {
    fn operands<'a>(
        &'a self,
        [rows, weights, links]: [View<'a>; 3],
        span: &Range<usize>,
        input: &'a Option<Matrix>,
    ) -> Operands<'a> {
        let rows = input.as_ref().map_or(rows, Matrix::view);
        Operands { rows, weights: &weights.row(0)[span.clone()], links, pool: &self.pool }
    }
}

impl CustomOp3 for Series {
    fn name(&self) -> &'static str {
        "series"
    }

    fn cpu_fwd(
        &self,
        rows: &CpuStorage,
        rows_layout: &Layout,
        weights: &CpuStorage,
        weights_layout: &Layout,
        links: &CpuStorage,
        links_layout: &Layout,
    ) -> Result<(CpuStorage, Shape)> {
        let views = [view(rows, rows_layout)?, view(weights, weights_layout)?, view(links, links_layout)?];
        let (mut kept, mut latest) = (Vec::new(), None);
        for (kernel, span) in &self.kernels {
            let output = kernel.forward(self.operands(views, span, &latest));
            kept.push(Kept { input: latest.replace(output.rows), notes: output.notes });
        }
        *self.kept.lock().unwrap_or_else(PoisonError::into_inner) = kept;
        let output = latest.ok_or_else(|| Error::msg("a series needs a kernel"))?;
        let shape = (output.rows, output.width).into();
        Ok((CpuStorage::F32(output.into_vec()), shape))
    }

    fn bwd(
        &self,
        rows: &Tensor,
        weights: &Tensor,
        links: &Tensor,
        output: &Tensor,
        slope: &Tensor,
    ) -> Result<(Option<Tensor>, Option<Tensor>, Option<Tensor>)> {
        let kept = std::mem::take(&mut *self.kept.lock().unwrap_or_else(PoisonError::into_inner));
        if kept.is_empty() {
            return Err(Error::msg("a series can be differentiated only once"));
        }
        let mut slope = Some(read([&slope.contiguous()?], |[slope]| copy(&self.pool, slope))?);
        let (mut weight_slopes, mut link_slopes) = (vec![0.0; weights.elem_count()], None);
        read([rows, weights, links, output], |[first, all_weights, all_links, output]| {
            let mut later: Option<Matrix> = None;
            for ((kernel, span), Kept { input, notes }) in self.kernels.iter().zip(kept).rev() {
                let operands = self.operands([first, all_weights, all_links], span, &input);
                let wanted = Wanted { rows: input.is_some() || rows.track_op(), links: links.track_op() };
                let given = slope.take().expect("every kernel after the first was asked for its rows' slope");
                let found =
                    kernel.backward(operands, later.as_ref().map_or(output, Matrix::view), notes, given, wanted);
                weight_slopes[span.clone()].copy_from_slice(&found.weights);
                (slope, link_slopes, later) = (found.rows, link_slopes.take().or(found.links), input);
            }
        })?;
        let weight_slopes = Tensor::from_vec(weight_slopes, weights.shape(), &Device::Cpu)?;
        Ok((slope.map(tensor).transpose()?, Some(weight_slopes), link_slopes.map(tensor).transpose()?))
    }
}

fn copy(pool: &Pool, from: View) -> Matrix {
    let mut copy = pool.matrix(from.rows, from.width);
    copy.tasks().for_each(|(rows, values)| {
        rows.zip(values.chunks_exact_mut(from.width)).for_each(|(row, values)| values.copy_from_slice(from.row(row)));
    });
    copy
}

pub(super) fn tensor(matrix: Matrix) -> Result<Tensor> {
    let shape = (matrix.rows, matrix.width);
    Tensor::from_vec(matrix.into_vec(), shape, &Device::Cpu)
}

/// Lends the values of some matrices without copying them.
pub(super) fn read<const N: usize, T>(tensors: [&Tensor; N], work: impl FnOnce([View; N]) -> T) -> Result<T> {
    let held = tensors.map(Tensor::storage_and_layout);
    let mut views = [View::new(&[], 0, 0); N];
    for (place, (storage, layout)) in views.iter_mut().zip(&held) {
        let Storage::Cpu(storage) = &**storage else { return Err(Error::msg("the kernels run on the CPU")) };
        *place = view(storage, layout)?;
    }
    Ok(work(views))
}

fn view<'a>(storage: &'a CpuStorage, layout: &Layout) -> Result<View<'a>> {
    let (rows, width) = layout.shape().dims2()?;
    let (start, end) = layout.contiguous_offsets().ok_or(Error::RequiresContiguous { op: "series" })?;
    Ok(View::new(&storage.as_slice()?[start..end], rows, width))
}
