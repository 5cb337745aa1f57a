//! The WebAssembly module. Its exports are those of `gilscope::web`.

use gilscope as _;
