//! Conversions to and from text that would otherwise add much to the wasm module.

pub use host::{decimal, lowercase};

/// With no spaces. `expect` would bring the wording of every I/O error with it.
pub fn json(value: &impl serde::Serialize) -> String {
    serde_json::to_string(value).unwrap_or_else(|_| unreachable!("every key is text"))
}

#[cfg(not(target_arch = "wasm32"))]
mod host {
    pub fn lowercase(text: &str) -> String {
        text.to_lowercase()
    }

    /// A number such as `5`, `-.5`, `1e3` or `inf`, with nothing around it.
    pub fn decimal(text: &str) -> Option<f64> {
        text.parse().ok().filter(|number: &f64| !number.is_nan())
    }
}

/// JavaScript has the large tables that these need already.
#[cfg(target_arch = "wasm32")]
mod host {
    use wasm_bindgen::prelude::wasm_bindgen;

    #[wasm_bindgen]
    extern "C" {
        #[wasm_bindgen(js_name = Number)]
        fn number(text: &str) -> f64;
    }

    pub fn lowercase(text: &str) -> String {
        // A call to JavaScript takes far longer than the work, and a large scenario would make one for each step.
        if text.is_ascii() {
            text.to_ascii_lowercase()
        } else {
            js_sys::JsString::from(text).to_lower_case().into()
        }
    }

    pub fn decimal(text: &str) -> Option<f64> {
        if let Ok(whole) = text.parse::<u32>() {
            return Some(whole.into());
        }
        match &*text.to_ascii_lowercase() {
            "inf" | "+inf" | "infinity" | "+infinity" => Some(f64::INFINITY),
            "-inf" | "-infinity" => Some(f64::NEG_INFINITY),
            // JavaScript would also take blanks, and other bases.
            other if other.is_empty() || other.bytes().any(|byte| !b"0123456789.e+-".contains(&byte)) => None,
            digits => Some(number(digits)).filter(|number| !number.is_nan()),
        }
    }
}
