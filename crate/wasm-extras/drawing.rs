//! What every picture does around its own drawing.

use gilscope::canvas::Canvas;
use wasm_bindgen::JsError;
use web_sys::HtmlCanvasElement;

/// The width and height that a canvas must be shown at to be sharp.
pub type Drawn = Result<Vec<f64>, JsError>;

/// `height` gets the canvas, since it may have to measure text.
pub fn draw_on(
    element: HtmlCanvasElement,
    width: f64,
    pixel_ratio: f64,
    height: impl FnOnce(&mut Canvas) -> f64,
    draw: impl FnOnce(&mut Canvas),
) -> Drawn {
    let mut canvas = Canvas::new(element, pixel_ratio)?;
    let height = height(&mut canvas);
    let size = canvas.reset(width, height);
    draw(&mut canvas);
    Ok(size.into())
}
