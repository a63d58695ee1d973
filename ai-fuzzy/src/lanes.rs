//! Element-wise operations on short arrays, in a form that compiles to SIMD instructions.

#[inline(always)]
pub(crate) fn zip<const N: usize>(
    a: [f64; N],
    b: &[f64; N],
    join: impl Fn(f64, f64) -> f64,
) -> [f64; N] {
    // A new array, because changing `a` in place turns a maximum into slow masked stores.
    let mut joined = [0.0; N];
    for lane in 0..N {
        joined[lane] = join(a[lane], b[lane]);
    }
    joined
}

#[inline(always)]
pub(crate) fn map<const N: usize>(a: [f64; N], change: impl Fn(f64) -> f64) -> [f64; N] {
    zip(a, &a, |a, _| change(a))
}

#[inline(always)]
pub(crate) fn is_zero<const N: usize>(a: &[f64; N]) -> bool {
    let mut all = true;
    for &number in a {
        all &= number == 0.0;
    }
    all
}

/// `std::array::from_fn`, which is not inlined into code that is compiled for wider instructions.
#[inline(always)]
pub(crate) fn from_fn<const N: usize>(mut make: impl FnMut(usize) -> f64) -> [f64; N] {
    let mut numbers = [0.0; N];
    for (lane, number) in numbers.iter_mut().enumerate() {
        *number = make(lane);
    }
    numbers
}
