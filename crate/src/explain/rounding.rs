//! Writes the parts of a time so that, as written, they add up to the whole.

use crate::time::{Nanos, unit_for};

/// The whole is written to three digits, or to this many if its smallest part needs more.
const MOST_DIGITS: u32 = 4;

/// The whole and its parts in one unit. Parts with the largest remainders are the ones rounded up.
pub fn add_up(whole: Nanos, parts: &[Nanos]) -> (String, Vec<String>) {
    let (unit, symbol) = unit_for(whole);
    let last_digit = |digits: u32| 10_u64.pow((whole.max(1).ilog10() + 1).saturating_sub(digits)).min(unit);
    let smallest = parts.iter().copied().min().unwrap_or(whole);
    let grain = last_digit(if last_digit(3) <= smallest { 3 } else { MOST_DIGITS });

    let total = (whole + grain / 2) / grain;
    let spare = total - parts.iter().map(|part| part / grain).sum::<u64>();
    let rank = |index: usize| (parts[index] % grain, index);
    let decimals = (unit / grain).ilog10() as usize;
    let written = |grains: u64| format!("{:.decimals$} {symbol}", (grains * grain) as f64 / unit as f64);
    let shown = (0..parts.len()).map(|index| {
        let ahead = (0..parts.len()).filter(|&other| rank(other) > rank(index)).count() as u64;
        match parts[index] / grain + u64::from(ahead < spare) {
            0 => format!("<{}", written(1)),
            grains => written(grains),
        }
    });
    (written(total), shown.collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sum(parts: &[Nanos]) -> String {
        let (whole, parts) = add_up(parts.iter().sum(), parts);
        format!("{} = {whole}", parts.join(" + "))
    }

    #[test]
    fn rounding_is_shared_out_and_leaves_round_parts_alone() {
        assert_eq!(
            sum(&[5_000_000, 84_000, 24_000, 13_000]),
            "5.00 ms + 0.08 ms + 0.03 ms + 0.01 ms = 5.12 ms"
        );
        assert_eq!(sum(&[5_000_000, 2_600]), "5.000 ms + 0.003 ms = 5.003 ms");
        assert_eq!(sum(&[90_000_000, 20]), "90.00 ms + <0.01 ms = 90.00 ms");
        assert_eq!(sum(&[40, 2]), "40 ns + 2 ns = 42 ns");
    }
}
