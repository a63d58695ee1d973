//! The two passes over the square matrix, which dominate the time with many genes.
//!
//! Matrices and lists of vectors are stored in row-major order. Sums have a fixed order, so results
//! are bit-identical at every SIMD level.

use fearless_simd::{Level, Simd, dispatch};

/// Independent partial sums in a dot product: enough to keep the adders busy.
const LANES: usize = 16;

#[inline(always)]
pub(super) fn dot(a: &[f64], b: &[f64]) -> f64 {
    let (a_blocks, a_rest) = a.as_chunks::<LANES>();
    let (b_blocks, b_rest) = b.as_chunks::<LANES>();
    let mut total = 0.0;
    if !a_blocks.is_empty() {
        let mut sums = [0.0; LANES];
        for (a, b) in a_blocks.iter().zip(b_blocks) {
            for lane in 0..LANES {
                sums[lane] += a[lane] * b[lane];
            }
        }
        total = sums.iter().sum();
    }
    a_rest.iter().zip(b_rest).fold(total, |sum, (a, b)| sum + a * b)
}

/// Adds `factor` times `other` to `vector`.
#[inline(always)]
pub(super) fn add_scaled(vector: &mut [f64], factor: f64, other: &[f64]) {
    for (value, other) in vector.iter_mut().zip(other) {
        *value += factor * other;
    }
}

/// Makes each vector of `products` the `size` × `size` matrix times that vector of `vectors`.
pub(super) fn multiply(matrix: &[f64], size: usize, vectors: &[f64], products: &mut [f64]) {
    #[inline(always)]
    fn kernel(_: impl Simd, matrix: &[f64], size: usize, vectors: &[f64], products: &mut [f64]) {
        // Rows are outermost, so the matrix is read from memory once.
        for (index, row) in matrix.chunks_exact(size).enumerate() {
            for (vector, product) in vectors.chunks_exact(size).zip(products.chunks_exact_mut(size))
            {
                product[index] = dot(row, vector);
            }
        }
    }
    dispatch!(Level::new(), simd => kernel(simd, matrix, size, vectors, products));
}

/// A change of a matrix A to A · (keep · I + Σ weight · v vᵀ).
pub(super) struct Update<'a> {
    /// The factor by which the old matrix decays.
    pub keep: f64,
    pub terms: &'a [Term<'a>],
}

/// One weighted outer product of an [`Update`].
pub(super) struct Term<'a> {
    pub weight: f64,
    /// v.
    pub vector: &'a [f64],
    /// A · v.
    pub product: &'a [f64],
}

impl Update<'_> {
    /// Changes `matrix`, and writes the length of each new row to `lengths`.
    pub fn apply(&self, matrix: &mut [f64], lengths: &mut [f64]) {
        dispatch!(Level::new(), simd => self.kernel(simd, matrix, lengths));
    }

    /// The vector that the update's middle factor turns into `target`. That factor is near the
    /// identity, so a few Richardson iterations are enough.
    pub fn solve(&self, target: &[f64]) -> Vec<f64> {
        let mut solution = target.to_vec();
        for _ in 0..2 {
            let mut next = Vec::from_iter(
                target.iter().zip(&solution).map(|(t, x)| t + (1.0 - self.keep) * x),
            );
            for term in self.terms {
                add_scaled(&mut next, -term.weight * dot(term.vector, &solution), term.vector);
            }
            solution = next;
        }
        solution
    }

    #[inline(always)]
    fn kernel(&self, _: impl Simd, matrix: &mut [f64], lengths: &mut [f64]) {
        let size = lengths.len();
        let (fours, rest) = self.terms.as_chunks::<4>();
        for (index, row) in matrix.chunks_exact_mut(size).enumerate() {
            let factor = |term: &Term<'_>| term.weight * term.product[index] / self.keep;
            // Four terms at a time need a quarter of the stores.
            for four in fours {
                let factors = four.each_ref().map(factor);
                let [a, b, c, d] = four.each_ref().map(|term| &term.vector[..size]);
                for (column, value) in row[..size].iter_mut().enumerate() {
                    *value += (factors[0] * a[column] + factors[1] * b[column])
                        + (factors[2] * c[column] + factors[3] * d[column]);
                }
            }
            for term in rest {
                add_scaled(row, factor(term), term.vector);
            }
            for value in row.iter_mut() {
                *value *= self.keep;
            }
            lengths[index] = dot(row, row).sqrt();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{Term, Update, multiply};

    #[test]
    fn an_update_equals_the_product_of_the_matrices() {
        const SIZE: usize = 19;
        let number = |index: usize| (index * index % 23) as f64 / 7.0 - 1.0;
        let old = Vec::from_iter((0..SIZE * SIZE).map(number));
        let vectors = Vec::from_iter((500..500 + 5 * SIZE).map(number));
        let mut products = vec![0.0; vectors.len()];
        multiply(&old, SIZE, &vectors, &mut products);
        let pairs = vectors.chunks(SIZE).zip(products.chunks(SIZE)).zip(3..);
        let terms = Vec::from_iter(pairs.map(|((vector, product), k)| Term {
            weight: number(k),
            vector,
            product,
        }));
        let mut new = old.clone();
        Update { keep: 0.9, terms: &terms }.apply(&mut new, &mut [0.0; SIZE]);
        for (index, value) in new.into_iter().enumerate() {
            let row = index / SIZE;
            let column = index % SIZE;
            let middle = |k: usize| {
                let outer = terms.iter().map(|t| t.weight * t.vector[k] * t.vector[column]);
                0.9 * f64::from(k == column) + outer.sum::<f64>()
            };
            let plain: f64 = (0..SIZE).map(|k| old[row * SIZE + k] * middle(k)).sum();
            assert!((value - plain).abs() < 1e-9);
        }
    }
}
