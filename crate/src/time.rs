//! Simulated time, and how it is written for people.

/// An instant or a length of simulated time. Integers keep runs equal on every platform.
pub type Nanos = u64;

pub const MICROSECOND: Nanos = 1_000;
pub const MILLISECOND: Nanos = 1_000_000;
pub const SECOND: Nanos = 1_000_000_000;

pub fn to_millis(time: Nanos) -> f64 {
    time as f64 / MILLISECOND as f64
}

/// The largest unit that `time` fills at least once, as its length and its symbol.
pub fn unit_for(time: Nanos) -> (Nanos, &'static str) {
    [(SECOND, "s"), (MILLISECOND, "ms"), (MICROSECOND, "µs")]
        .into_iter()
        .find(|&(length, _)| time >= length)
        .unwrap_or((1, "ns"))
}

/// A time to three significant digits, such as `5.11 ms`.
pub fn readable(time: Nanos) -> String {
    let rounded = round_to_three_digits(time as f64);
    let (length, symbol) = unit_for(rounded as Nanos);
    format!("{} {symbol}", three_digits(rounded / length as f64))
}

/// A number to three significant digits, with commas between thousands: `20,800`, `5.11`, `0.5`.
pub fn three_digits(number: f64) -> String {
    grouped(round_to_three_digits(number))
}

/// Every digit of a number, with commas between thousands.
pub fn grouped(number: impl ToString) -> String {
    let text = number.to_string();
    let whole_digits = text.find('.').unwrap_or(text.len());
    let mut grouped = text;
    for place in (1..whole_digits).rev().skip(2).step_by(3) {
        grouped.insert(place, ',');
    }
    grouped
}

fn round_to_three_digits(number: f64) -> f64 {
    crate::text::decimal(&format!("{number:.2e}")).unwrap_or(number)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn times_keep_three_digits_and_carry_into_the_next_unit() {
        let written = [0, 680, 5_114_000, 999_600, 3_600 * SECOND].map(readable);
        assert_eq!(written, ["0 ns", "680 ns", "5.11 ms", "1 ms", "3,600 s"]);
    }

    #[test]
    fn numbers_are_grouped_in_thousands() {
        let written = [0.04771, 186.4, 20_780.0, 1_234_567.0].map(three_digits);
        assert_eq!(written, ["0.0477", "186", "20,800", "1,230,000"]);
    }
}
