//! The `tamefit` command.

/// A fit makes many small allocations and a few large ones, and this allocator is quicker at both.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    tamefit::cli::run()
}
