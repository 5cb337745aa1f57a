//! How wide text will be, with no font at hand to ask.

use unicode_width::UnicodeWidthChar;

/// The fallbacks run a little narrower than Inter, so what fits in Inter fits in them.
pub const FAMILY: &str = "Inter,'Segoe UI',Helvetica,Arial,sans-serif";
pub const CODE_FAMILY: &str = "Menlo,Consolas,monospace";

/// Inter Regular's advances from the space to the tilde, in hundredths of an em.
const ASCII: [u8; 95] = [
    28, 28, 40, 63, 64, 81, 64, 22, 36, 36, 50, 66, 28, 46, 28, 36, 62, 46, 61, 64, 64, 61, 62, 57, 62, 62,
    28, 28, 66, 66, 66, 51, 94, 68, 65, 73, 72, 60, 59, 74, 74, 26, 54, 65, 56, 89, 75, 76, 63, 76, 64, 64,
    64, 74, 68, 95, 64, 66, 62, 36, 36, 36, 47, 45, 50, 56, 62, 56, 62, 58, 36, 61, 59, 24, 24, 54, 24, 87,
    59, 60, 61, 61, 37, 52, 36, 58, 56, 81, 54, 56, 54, 36, 33, 36, 66,
];
/// What bold adds to a letter, on average.
const BOLDER: f64 = 0.035;

/// Beyond ASCII this errs on the wide side, because the reader's font is unknown.
pub fn ems(letter: char, bold: bool) -> f64 {
    let regular = match (letter, letter.width().unwrap_or(1)) {
        (' ', _) => return 0.28,
        ('!'..='~', _) => f64::from(ASCII[letter as usize - 32]) / 100.0,
        (_, 0) => return 0.0,
        ('·' | '’' | '›', _) => 0.3,
        // The scripts of Europe and the Middle East.
        (..'\u{900}', _) if letter.is_uppercase() => 0.8,
        (..'\u{900}', _) => 0.63,
        ('\u{1f000}'..'\u{20000}', _) => 1.3,
        (_, 1) => 0.85,
        _ => 1.0,
    };
    regular + if bold { BOLDER } else { 0.0 }
}
